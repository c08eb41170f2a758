"""A tree's error on examples that it has not seen."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from rrl.errors import InputError
from rrl.experience.estimates import standard_error
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.progress import Progress
from rrl.trees.predictor import Predictor
from rrl.trees.rows import Column, Rows


class Score(NamedTuple):
    """A tree's accuracy or error on some rows, in a form that can be pooled over folds."""

    measure: str  # accuracy or rmse
    total: float  # right answers, or the root of the summed squared errors, which cannot overflow as the sum can
    weight: float

    @property
    def figure(self) -> float:
        if not self.weight:
            return 0.0
        return self.total / (math.sqrt(self.weight) if self.measure == "rmse" else self.weight)


def score(predictor: Predictor, tree: Tree, examples: Examples, rows: Rows, targets: Column) -> Score:
    pairs = zip(predictor.values([tree], examples, rows), targets, strict=True)
    return Score(tree.leaf.measure, tree.leaf.total(pairs), len(rows))


def training_score(tree: Tree) -> Score:
    """Of a batch tree, from the sums in its leaves."""
    leaves = [node for node in tree.nodes if not node.test]
    if tree.labels:
        return Score("accuracy", sum(node.sums[int(node.value)] for node in leaves), tree.nodes[0].examples)
    return Score("rmse", math.hypot(*(node.sums[2] for node in leaves)), tree.nodes[0].examples)


def deal(groups: Sequence[Hashable], folds: int, seed: int, strata: Sequence[int] | None = None) -> list[int]:
    """A fold for each example. A group stays together, and each stratum is spread evenly."""
    import random  # only here, to keep it out of a plain run's start-up

    stratum_of = dict(zip(groups, strata or [0] * len(groups), strict=True))
    if folds > len(stratum_of):
        raise InputError(f"--folds {folds} needs as many examples, and there are {len(stratum_of)}; use fewer folds")
    order = list(stratum_of)
    random.Random(seed).shuffle(order)
    fold_of = {group: place % folds for place, group in enumerate(sorted(order, key=stratum_of.__getitem__))}
    return [fold_of[group] for group in groups]


def cross_validate(
    dealt: Sequence[int], trial: Callable[[list[int], list[int]], Score], progress: Progress
) -> dict[str, Any]:
    """`trial` learns from the first examples and scores the second. The figure pools all the held-out examples."""
    scores, folds = [], max(dealt) + 1
    for fold in range(folds):
        progress(fold, folds, "folds")
        seen, unseen = ([at for at, own in enumerate(dealt) if (own == fold) == held] for held in (False, True))
        scores.append(trial(seen, unseen))
    measure, totals = scores[0].measure, [one.total for one in scores]
    pooled = Score(
        measure, math.hypot(*totals) if measure == "rmse" else sum(totals), sum(one.weight for one in scores)
    )
    figures = [one.figure for one in scores]
    return {
        "folds": len(scores),
        f"cv_{pooled.measure}": pooled.figure,
        "cv_standard_error": standard_error(figures),
        "cv_folds": figures,
    }
