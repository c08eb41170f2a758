"""Problems of one step, whose start shows what a knowledge base's `answer/1` gives."""

from collections.abc import Mapping
from pathlib import Path

from harness import CONFIG, swipl, write_files

from rrl.problem.problem import Problem
from rrl.worlds.world import CALLER, Batch

BIAS = "begin(tests)\naction(say(_))\nend(tests)\n"
RULES = """
initial_state([shown(Text)]) :- answer(Answer), format(atom(Text), '~q', [Answer]).
pre([shown(Text)], say(Text)).
delta(_, _, [done]).
goal([done]).
"""


def write_world(folder: Path, knowledge: str, others: Mapping[str, str | bytes] = {}, rules: str = RULES) -> Path:
    write_files(folder, {"world.cfg": CONFIG, "world.bias": BIAS, "world.pl": f"{knowledge}\n{rules}", **others})
    return folder / "world.cfg"


def stock_answer(folder: Path) -> str:
    [line] = swipl("-g", "initialize, initial_state([shown(Text)]), writeln(Text)", "world.pl", cwd=folder)
    return line


def answer(problem: Problem, seed: int = 0) -> str:
    """In an episode that Prolog plays by itself."""
    [outcome] = problem.world.play(Batch(seed, episodes=1, trace=True)).outcomes
    return outcome.trace[0][1]


def paused_answer(problem: Problem, seed: int = 0) -> str:
    episode = problem.world.reset(Batch(seed, CALLER))
    episode.close()
    return episode.decision.facts[0][1]
