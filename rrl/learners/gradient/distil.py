"""Grows one small tree that imitates the scores of many."""

from collections.abc import Iterator

import numpy as np

from rrl.experience.decisions import Decisions, Floats, Ints
from rrl.logic.tree import Tree
from rrl.native.criterion import Measure
from rrl.native.examples import Examples
from rrl.trees.builder import TreeBuilder
from rrl.trees.learner import TreeLearner
from rrl.trees.split_search import Criterion

SHARPNESS = 3.0
PASSES, FINAL_PASSES = 4, 20


def distil(tree_learner: TreeLearner, pool: Examples, scores: Floats, most_leaves: int) -> Iterator[Tree]:
    """The student at every size, smallest first."""
    decisions = Decisions(pool)
    teacher = decisions.softmax(SHARPNESS * scores)
    search = tree_learner.search(pool, decisions.rows)
    search.set_statistics([teacher, teacher])
    builder = TreeBuilder(search, Criterion(Measure.IMITATION), tree_learner.limits(len(teacher), most_leaves))
    builder.split_by_action()
    leaf_of: Ints = np.zeros(len(teacher), dtype=np.int32)
    values: Floats = np.zeros(1)
    while True:
        known = len(values)
        values = np.pad(values, (0, len(builder.nodes) - known))
        for index, node in enumerate(builder.nodes):
            for child in (node.yes, node.no) if node.yes >= known else ():
                values[child] = values[index]
                branch = builder.nodes[child].branch
                leaf_of[np.asarray(search.splitter.indices(branch.start, branch.stop))] = child
        fit = _LeafFit(decisions, leaf_of, teacher)
        values = fit.improved(values, PASSES)
        yield builder.tree(fit.improved(values, FINAL_PASSES).round(4).tolist())
        builder.restate([fit.probabilities(values), teacher])
        if not builder.grow():
            return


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
