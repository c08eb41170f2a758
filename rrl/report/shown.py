"""What can be shown: a policy file, a named policy or a run folder."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rrl.bias.naming import Namer
from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.runs.curves import Rows
from rrl.runs.folder import RunFolder

# From the file that records a problem, or a policy's name, to the problem.
Loader = Callable[[str | Path], Problem]


class ShownPolicy(NamedTuple):
    """A policy with its problem and, if it is a run's, the run's metrics and record."""

    name: str
    problem: Problem
    tree: Tree | None  # none for a run that has not finished
    metrics: Rows = ()
    record: Mapping[str, Any] = {}
    file: Path | None = None  # that the tree was read from
    report: str = ""  # of a run that has ended

    @property
    def namer(self) -> Namer:
        return Namer(self.problem.language.bias)

    def files(self) -> list[Path]:
        """The policy's file, or all of a run's, whether or not they were read."""
        return RunFolder(Path(self.name)).taken_files() if self.record else [*filter(None, [self.file])]

    def finished_tree(self) -> Tree:
        if self.tree is None:
            raise InputError("this run has no policy yet; resume it, or see its curves with --format html", self.name)
        return self.tree


def load_shown(source: str | Path, load: Loader) -> ShownPolicy:
    folder = RunFolder(Path(source))
    if not folder.path.is_dir():
        problem = load(source)
        return ShownPolicy(str(source), problem, _tree(problem, source), file=problem.policy_path(source))
    if not folder.record.is_file():
        raise InputError(f"this folder has no {folder.record.name}; name a folder that rrl train wrote", source)
    problem = load(folder.policy if folder.policy.is_file() else folder.config)
    tree = _tree(problem, folder.policy) if folder.policy.is_file() else None
    metrics = _checked(folder.read_metrics(), folder.metrics) if folder.metrics.is_file() else ()
    report = read_text(folder.report) if folder.report.is_file() else ""
    return ShownPolicy(
        str(source), problem, tree, metrics, folder.read_record(), folder.policy if tree else None, report
    )


def _tree(problem: Problem, policy: str | Path) -> Tree:
    tree = problem.player(policy).policy.tree
    if tree is None:
        raise InputError(f"{policy} is not a tree, so there is nothing to draw; watch it with rrl play")
    return tree


def _checked(rows: Sequence[Mapping[str, str]], path: Path) -> Rows:
    for line, row in enumerate(rows, 2):
        measures = [
            text
            for name, text in row.items()
            if text and str(name).startswith(("mean_", "success_", "regret", "leaves"))
        ]
        try:
            if not all(math.isfinite(float(text)) for text in (row["decisions"], row["seconds"], *measures)):
                raise ValueError
        except KeyError, TypeError, ValueError:
            raise InputError("this row is damaged: it lacks a number; delete the row", path, line) from None
    return rows
