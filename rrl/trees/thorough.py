"""Trees that go on growing where no single test gains anything."""

from dataclasses import dataclass

import numpy as np

from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.criterion import Measure
from rrl.native.examples import Examples
from rrl.trees.builder import TreeBuilder
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import Column, Rows
from rrl.trees.split_search import NodeRows, Split


@dataclass(frozen=True)
class ThoroughTreeLearner(TreeLearner):
    """Splits a leaf whose targets differ by its most even test, so that the tests below can gain.

    With one example for each state and action, gains are often exactly 0: where two actions are each right in half of
    the states, neither the action nor the state says anything alone.
    """

    def fit(self, examples: Examples, rows: Rows, targets: Column, labels: tuple[Term, ...] = ()) -> Tree:
        return super().fit(examples, rows, targets, labels).simplified()

    def _grown(self, builder: TreeBuilder) -> TreeBuilder:
        super()._grown(builder)
        for index, node in enumerate(builder.nodes):  # the list grows
            if node.test or not builder._has_room(node) or not builder.limits.may_split(node.rows):
                continue
            split = _most_even(builder, node.rows)
            if split and builder.limits.may_use(node.rows, split):
                builder._split(index, split)
                super()._grown(builder)
        return builder


def _most_even(builder: TreeBuilder, rows: NodeRows) -> Split | None:
    search, criterion = builder.search, builder.criterion
    spent, best, most = rows.scope.spent(search.language.bias.modes), None, criterion.least_mass - 0.5
    for results in search.pack_results(rows):
        assert results.sums
        allowed = np.asarray(results.pack.weights(results.retired, spent)[0]) > 0
        sums = np.reshape(results.sums.as_array(), (-1, criterion.width))[: len(allowed)]
        passing = sums[:, 0] if criterion.measure == Measure.SQUARES else sums.sum(axis=1)
        smaller = np.minimum(passing, len(rows) - passing) * allowed
        if smaller.max(initial=0) > most:
            index, most = int(smaller.argmax()), smaller.max()
            best = Split(results.pack.candidate(index, False, rows.scope.types), stored=results.stored, choice=(index,))
    return best
