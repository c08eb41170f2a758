"""Training with tests as people write them, against the same tests bent to suit the engine."""

import shutil
import sys
from pathlib import Path

from timing import ROOT, RRL, Run, report, run

_TESTS = Path(__file__).with_name("styles")
_STEPS = 5000
_PROBLEMS = {
    "hanoi": ("parameters.discs=4", "parameters.start=random"),
    "nim3": ("parameters.most=15",),
    "pancakes": ("parameters.pancakes=5",),
    "taxi": (),
}


def train(folder: Path, name: str, style: str) -> tuple[Run, str]:
    """The run, and its policy."""
    problem = folder / f"{name}-{style}"
    shutil.copytree(ROOT / "problems/textbook" / name, problem, dirs_exist_ok=True)
    with (problem / "problem.pl").open("a") as knowledge:
        knowledge.write((_TESTS / f"{name}-{style}.pl").read_text())
    shutil.copy(_TESTS / f"{name}.bias", problem / "problem.bias")
    settings = [word for setting in _PROBLEMS[name] for word in ("--set", setting)]
    options = "--algorithm", "gradient", "--steps", _STEPS, "--jobs", 1, "--out", "run", "--overwrite"
    done = run(*RRL, "train", "--config", "problem.cfg", *settings, *options, cwd=problem)
    return done, (problem / "run/policy.pl").read_text()


def plain_prolog(folder: Path) -> None:
    for name in _PROBLEMS:
        (plain, policy), (bent, other) = (train(folder, name, style) for style in ("plain", "bent"))
        if _rules(policy) != _rules(other):
            sys.exit(f"the two ways to write the tests of {name} gave different policies")
        figures = f"{plain.cpu:.2f} against {bent.cpu:.2f} CPU s"
        report(f"`train` with plain tests against bent ones, {name}", figures, plain.cpu / bent.cpu, "1.3× at most")


def _rules(policy: str) -> list[str]:
    """Comments hold the problem's hash."""
    return [line for line in policy.splitlines() if not line.startswith("%")]
