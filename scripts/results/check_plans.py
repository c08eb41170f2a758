"""Solve a domain's test tasks and one hard task, check each plan with plado, and print the figures as JSON.

Usage: check_plans.py POLICY IPC-FOLDER DOMAIN HARD-TASK
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from plado.parser import parse_and_normalize
from plado.semantics.goal_checker import GoalChecker
from plado.semantics.successor_generator import SuccessorGenerator
from plado.semantics.task import Task

from rrl.importers.pddl.solving import Tasks
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem


def validate(domain: Path, path: Path, plan: str) -> None:
    """Preconditions are checked one by one, since listing 100,000 applicable actions at each step would take hours."""
    task = Task(*parse_and_normalize(str(domain), str(path)))
    schemas = {action.name: number for number, action in enumerate(task.actions)}
    objects = {name: number for number, name in enumerate(task.objects)}
    state, successors = task.initial_state, SuccessorGenerator(task)
    for line in (line for line in plan.splitlines() if not line.startswith(";")):
        name, *arguments = line.strip("()").split()
        binding, condition = (
            tuple(objects[argument] for argument in arguments),
            task.actions[schemas[name]].precondition,
        )
        wanted = [(atom, True) for atom in condition.atoms] + [(atom, False) for atom in condition.negated_atoms]
        if any(atom.evaluate(binding, [*state.atoms, *task.static_facts]) != truth for atom, truth in wanted):
            sys.exit(f"{path}: {line} is not applicable")
        state = successors(state, (schemas[name], binding))[0][0]
    if not GoalChecker(task)(state):
        sys.exit(f"{path}: the plan does not reach the goal")


def main() -> None:
    policy, folder, name, hard = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4])
    domain, best = folder / name / "domain.pddl", json.loads((folder / "best_costs.json").read_text())
    tasks = Tasks(Problem.load(None, file=policy), sorted((folder / name).glob("testing/*/*.pddl")))
    qualities = []
    with Workers(tasks.problem) as workers:
        for path, _, plan in tasks.solve(workers, policy):
            if plan:
                validate(domain, path, plan.text)
                qualities.append(best[path.relative_to(folder).as_posix()] / plan.cost)
    started = time.perf_counter()
    played = subprocess.run(["rrl", "play", policy, "--task", hard], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if played.returncode == 0:
        validate(domain, hard, played.stdout)
    figures = {"solved": len(qualities), "quality": statistics.fmean(qualities or [0])}
    print(json.dumps(figures | {"hard_solved": int(played.returncode == 0), "hard_seconds": seconds}))


if __name__ == "__main__":
    main()
