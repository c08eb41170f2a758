"""Grows one small tree that imitates the scores of many."""

from collections.abc import Iterator

import numpy as np

from rrl.experience.decisions import Decisions
from rrl.logic.tree import Tree
from rrl.native.criterion import Measure
from rrl.native.examples import Examples
from rrl.trees.arrays import Floats, Ints
from rrl.trees.builder import TreeBuilder
from rrl.trees.learner import TreeLearner
from rrl.trees.objectives import Objective
from rrl.trees.split_search import Criterion, SplitSearch

SHARPNESS = 3.0
PASSES, FINAL_PASSES = 4, 20


def distil(tree_learner: TreeLearner, pool: Examples, scores: Floats, most_leaves: int) -> Iterator[Tree]:
    """The student at every size, smallest first."""
    objective = Distillation(pool, scores)
    builder = tree_learner.start(pool, objective.decisions.rows, objective, most_leaves)
    yield objective.tree(builder)
    while builder.grow():
        yield objective.tree(builder)


class Distillation(Objective):
    """Imitation of a teacher's scores: a split is worth the fall in the cross-entropy between the two softmax policies.

    A row's statistics are the probabilities that the student and the teacher give its action. The student's depend on
    all the leaves, so `tree` must be called after every split: it fits the values again, and renews the statistics.
    """

    criterion = Criterion(Measure.IMITATION)
    splits_by_action = True

    def __init__(self, pool: Examples, scores: Floats) -> None:
        self.decisions = Decisions(pool)
        self._teacher = self.decisions.softmax(SHARPNESS * scores)
        self._leaf_of: Ints = np.zeros(len(scores), dtype=np.int32)  # by row
        self._values: Floats = np.zeros(1)  # by node

    def set_statistics(self, search: SplitSearch) -> None:
        search.set_statistics([self._teacher, self._teacher])

    def tree(self, builder: TreeBuilder) -> Tree:
        known = len(self._values)
        values = np.pad(self._values, (0, len(builder.nodes) - known))
        for index, node in enumerate(builder.nodes):
            for child in (node.yes, node.no) if node.yes >= known else ():
                values[child], rows = values[index], builder.nodes[child].rows
                self._leaf_of[np.asarray(builder.search.splitter.indices(rows.start, rows.stop))] = child
        fit = _LeafFit(self.decisions, self._leaf_of, self._teacher)
        self._values = fit.improved(values, PASSES)
        tree = builder.tree(fit.improved(self._values, FINAL_PASSES).round(4).tolist())
        builder.restate([fit.probabilities(self._values), self._teacher])
        return tree


class _LeafFit:
    """Iterative scaling of the leaves' values. All that matters is how many of a decision's rows each leaf has."""

    def __init__(self, decisions: Decisions, leaf_of: Ints, teacher: Floats) -> None:
        self._owner, self._leaves = decisions.owner, np.flatnonzero(np.bincount(leaf_of))
        self._column = np.searchsorted(self._leaves, leaf_of)
        shape = len(decisions.starts), len(self._leaves)
        cells = self._owner.astype(np.int64) * shape[1] + self._column
        self._counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float64)
        self._wanted = np.bincount(self._column, teacher)

    def _weights(self, values: Floats) -> tuple[Floats, Floats]:
        """Each leaf's weight, and each decision's total. By einsum, since BLAS differs between machines."""
        weights = np.exp(np.maximum(values[self._leaves] - values[self._leaves].max(), -600))
        return weights, np.einsum("dl,l->d", self._counts, weights)

    def improved(self, values: Floats, passes: int) -> Floats:
        values = values.copy()
        for _ in range(passes):
            weights, totals = self._weights(values)
            given = weights * np.einsum("dl,d->l", self._counts, 1 / totals)
            values[self._leaves] += np.log((self._wanted + 1) / (given + 1))
        return values

    def probabilities(self, values: Floats) -> Floats:
        weights, totals = self._weights(values)
        return weights[self._column] / totals[self._owner]
