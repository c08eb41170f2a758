"""Finds which optional tests are needed: those whose splits hold up on rows that they were not chosen on."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from rrl.native.examples import Examples
from rrl.trees.arrays import Floats, Ints
from rrl.trees.builder import GrowingNode, TreeBuilder
from rrl.trees.invented import Inventions
from rrl.trees.learner import TreeLearner
from rrl.trees.objectives import DAMPING, PolicyGradient

type Evidence = dict[str, tuple[float, float]]  # by a test's key: its held-out gain, and the variance of that

_LEAVES, _MOST_ROWS = 40, 120_000
_STANDARD_ERRORS, _MOST_TESTS = 1.5, 20


def trial(
    inventions: Inventions,
    tree_learner: TreeLearner,
    examples: Examples,
    rows: Ints,
    gradients: Floats,
    curvatures: Floats,
    earlier: Evidence,
) -> Evidence:
    """The evidence after one more trial tree, which may use any test, each by itself.

    It is grown on every other decision, and judged on the rest. A row's gradient has its curvature as its variance.
    """
    owners = np.asarray(examples.column("owner"))[rows]
    turn, stride = np.unique(owners, return_inverse=True)[1], len(rows) // _MOST_ROWS + 1
    kept = turn % stride == 0
    seen, gradients, curvatures = (turn // stride % 2 == 0)[kept], gradients[kept], curvatures[kept]
    settings = replace(tree_learner.settings, lookahead="none", max_leaves=_LEAVES, discretise="none")
    tree_learner = replace(tree_learner, language=inventions.unlinked, settings=settings)
    objective = PolicyGradient(gradients * seen, curvatures * seen, 1, settings)
    builder = tree_learner.start(examples, rows[kept], objective, _LEAVES)
    while builder.grow():
        pass
    builder.search.set_statistics([curvatures * ~seen, gradients * ~seen])
    evidence = dict(earlier)
    for node in builder.nodes:
        for key in filter(None, (inventions.keys[mode] for mode in node.modes)):
            sums = np.sum([evidence.get(key, (0, 0)), *_held_out(builder, node)], axis=0)
            evidence[key] = float(sums[0]), float(sums[1])
    return evidence


def _held_out(builder: TreeBuilder, node: GrowingNode) -> Iterator[tuple[float, float]]:
    """For each child: its step away from the node's value, times what the other rows say of that; and the variance."""

    def value(curvature: float, gradient: float) -> float:
        return gradient / (curvature + DAMPING)

    usual = value(*builder.search.totals(node.rows))
    for child in (builder.nodes[node.yes], builder.nodes[node.no]):
        step, (curvature, gradient) = value(*child.sums) - value(*node.sums), builder.search.totals(child.rows)
        yield step * (gradient - usual * curvature), step**2 * curvature


def needed(evidence: Mapping[str, tuple[float, float]]) -> list[str]:
    """The keys of the tests that have gained most, and more than chance would."""
    sure = [key for key, (gain, variance) in evidence.items() if gain > _STANDARD_ERRORS * variance**0.5]
    return sorted(sure, key=lambda key: -evidence[key][0])[:_MOST_TESTS]
