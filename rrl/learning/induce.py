"""Learns one tree from a fixed set of examples."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from rrl.config.origin import read_origin
from rrl.errors import InputError
from rrl.learning.progress import Progress, silent
from rrl.logic.example_file import read_examples
from rrl.logic.tree import P_LABELS, Tree
from rrl.native.examples import Examples
from rrl.trees.batch import Grower
from rrl.trees.rows import all_rows, chosen_rows
from rrl.worlds.problem import Problem

READS = frozenset({"problem", "parameters", "teams", "induction"})
NEEDS = {"q": ("qvalue",), "p": ("qvalue", "legal"), "policy": ("legal", "credit")}
POLICY_LEAVES = 32


class Induced(NamedTuple):
    tree: Tree
    summary: dict[str, Any]


def chosen_method(problem: Problem, algorithm: str | None, target: str | None) -> tuple[str, str]:
    """The algorithm and the target: as given, or else as the config says."""
    settings = problem.config.induction
    algorithm = algorithm or settings.algorithm
    # With teams, Q trees learn which positions are good rather than which actions, and turn passive.
    target = target or settings.target or ("policy" if problem.has_teams and algorithm == "batch" else "q")
    if (algorithm, target) == ("tg", "policy"):
        raise InputError("--algorithm tg serves the targets q and p, not policy")
    return algorithm, target


def load_examples(
    problem: Problem, file: Path, algorithm: str | None, target: str | None, warn: Callable[[str], None]
) -> Examples:
    _, target = chosen_method(problem, algorithm, target)
    needs = NEEDS[target]
    examples = read_examples(file, problem.knowledge.module, needs, "legal" in needs or problem.language.reads_legal())
    origin = read_origin(file)
    if origin and origin.examples and len(examples) < origin.examples:
        warn(f"{file}: it has {len(examples):,} of the {origin.examples:,} examples written, so it may be truncated")
    return examples


def induce(
    problem: Problem,
    examples: Examples,
    algorithm: str | None = None,
    target: str | None = None,
    jobs: int = 1,
    progress: Progress = silent,
) -> Induced:
    settings, (algorithm, target) = problem.config.induction, chosen_method(problem, algorithm, target)
    leaves = iter(range(2, 2**62))
    grower = Grower(problem.language, settings, jobs, lambda: progress(next(leaves), settings.max_leaves, "leaves"))
    rows, values = chosen_rows(examples)
    if not rows:
        raise InputError("there are no examples to learn from")
    if target == "policy":
        tree, fit = _policy_tree(grower, examples)
    else:
        tree = grower.regression(examples, rows, values)
        fit = {"rmse": math.sqrt(sum(node.sums[1] for node in tree.nodes if not node.test) / len(rows))}
        tree = tree._replace(estimates_q=True)
    if target == "p":
        tree, fit = _p_tree(problem, grower, examples, tree)
    summary = {"examples": len(rows), "leaves": tree.leaves, "depth": tree.depth, **fit}
    return Induced(tree, {**summary, "target": target, "algorithm": algorithm})


def _policy_tree(grower: Grower, examples: Examples) -> tuple[Tree, dict[str, float]]:
    from rrl.learning.targets import gradient_rows

    rows, gradients, curvatures = gradient_rows(examples)
    if not len(rows):
        raise InputError("no example has more than one legal action, so there is no policy to learn")
    tree = grower.gradient(examples, rows, gradients, curvatures, POLICY_LEAVES, step=2.0)
    explained = sum(node.sums[1] ** 2 / node.sums[0] for node in tree.nodes if not node.test and node.sums[0])
    squares = float((gradients**2 / curvatures.clip(1e-9)).sum())
    return tree, {"rmse": math.sqrt(max(squares - explained, 0) / curvatures.sum())}


def _p_tree(problem: Problem, grower: Grower, examples: Examples, q_tree: Tree) -> tuple[Tree, dict[str, float]]:
    import numpy as np

    from rrl.learning.targets import optimal_actions

    rows = all_rows(examples)
    optimal = optimal_actions(examples, np.asarray(problem.predictor.values([q_tree], examples, rows)))
    tree = grower.classification(examples, rows, optimal.astype(int).tolist(), P_LABELS)
    return tree, {"accuracy": sum(node.sums[int(node.value)] for node in tree.nodes if not node.test) / len(rows)}
