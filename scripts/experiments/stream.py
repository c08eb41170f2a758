"""TG on a stream of a million Blocks World examples: its memory, and how it takes a change of goal half way."""

import pickle
import resource
import time

from rrl.experience.evaluate import evaluate
from rrl.experience.generate import generate
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import chosen_rows
from rrl.trees.tg import Stream, Tg

PART, PARTS = 50_000, 20


def main() -> None:
    # No test of this bias sees the goal, so the tree must change with it.
    settings = {"generate.decisions": PART, "problem.max_steps": 100}
    worlds = {
        goal: Workers(Problem.load("blocks-stack.cfg", {**settings, "problem.goal": goal}))
        for goal in ("stack", "unstack")
    }
    # Each goal's examples are made once and repeated, so that the process grows only if TG does.
    played = {goal: generate(workers).examples for goal, workers in worlds.items()}
    first = worlds["stack"].problem
    tg, seconds = Tg(TreeLearner(first.language, first.config.induction), first.config.tg, Stream()), 0.0
    print("| examples | goal | optimal | leaves | undone | state, kB | process peak, MB | seconds |\n|" + "---|" * 8)
    for part in range(PARTS):
        goal = "stack" if part < PARTS // 2 else "unstack"
        rows, values = chosen_rows(played[goal])
        started = time.process_time()
        tg.learn(played[goal], rows[:PART], values[:PART])
        seconds += time.process_time() - started
        optimal = evaluate(worlds[goal], tg.tree(), episodes=200)["optimal_rate"]
        sizes = len(pickle.dumps(tg.stream)) // 1000, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
        cells = f"{tg.stream.seen:,}", goal, optimal, tg.tree().leaves, tg.stream.undone, *sizes, f"{seconds:.1f}"
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
