"""What a tree is grown for.

An objective gives each row a few statistics. A split is scored from the sums of those in its two children, by one of
the measures in cext/criterion.pxd. So growth is the same code for all objectives.
"""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence

from rrl.config.induction import InductionSettings
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.criterion import Measure
from rrl.trees.builder import TreeBuilder
from rrl.trees.rows import Column, ones
from rrl.trees.significance import f_test
from rrl.trees.split_search import Criterion, NodeRows, Split, SplitSearch

DAMPING, LEAST_MASS = 50.0, 5.0  # of gradient trees
_ROUNDING = 1e-11  # values that differ by a smaller share are taken to be equal


class Objective(ABC):
    """The statistics that a row adds, what a node is worth, and a leaf's value. One object serves one tree."""

    criterion: Criterion  # what a node is worth, given its sums
    targets: Column = None  # of each row, by which numbers can be discretised
    labels: tuple[Term, ...] = ()  # if the targets are classes
    splits_by_action = False  # each kind of action gets a branch of its own before any test is sought

    @abstractmethod
    def set_statistics(self, search: SplitSearch) -> None:
        """Give the search each row's statistics."""

    def may_split(self, search: SplitSearch, rows: NodeRows) -> bool:
        """Whether a node is still impure enough to be searched."""
        return True

    def may_use(self, search: SplitSearch, rows: NodeRows, split: Split) -> bool:
        """Whether its best split is good enough."""
        return True

    @abstractmethod
    def tree(self, builder: TreeBuilder) -> Tree:
        """The tree so far, with a value in each node."""


class Variance(Objective):
    """Regression, as in TILDE-RT: a split is worth the fall in the sum of squared errors, and a leaf predicts the mean.

    In the tree, a node's sums are its number of rows and their sum of squares around its value.
    """

    def __init__(self, targets: Column, settings: InductionSettings) -> None:
        self.targets, self._settings = targets, settings
        self.criterion = Criterion(Measure.SQUARES, least_mass=settings.min_leaf)

    def set_statistics(self, search: SplitSearch) -> None:
        search.splitter.set_statistics([ones(len(self.targets)), self.targets], centre=True)

    def _moments(self, search: SplitSearch, rows: NodeRows) -> tuple[float, float]:
        return search.splitter.moments(rows.start, rows.stop, self.targets)

    def may_split(self, search: SplitSearch, rows: NodeRows) -> bool:
        mean, squares = self._moments(search, rows)
        return squares > len(rows) * max(self._settings.min_variance, (_ROUNDING * mean) ** 2)

    def may_use(self, search: SplitSearch, rows: NodeRows, split: Split) -> bool:
        level = self._settings.significance
        return level == 1 or f_test(split.gain, self._moments(search, rows)[1], len(rows)) <= level

    def tree(self, builder: TreeBuilder) -> Tree:
        moments = [self._moments(builder.search, node.rows) for node in builder.nodes]
        for node, (_, squares) in zip(builder.nodes, moments, strict=True):
            node.sums = [len(node.rows), squares]
        return builder.tree([mean for mean, _ in moments])


class Entropy(Objective):
    """Classification, as in TILDE: a split is worth its information gain or gain ratio, and a leaf names its majority.

    In the tree, a node's sums count its rows of each class.
    """

    def __init__(self, classes: Sequence[int], labels: tuple[Term, ...], settings: InductionSettings) -> None:
        self.targets, self.labels, self._purity = classes, labels, settings.purity
        measure = Measure.GAIN_RATIO if settings.heuristic == "gainratio" else Measure.ENTROPY
        self.criterion = Criterion(measure, len(labels), least_mass=settings.min_leaf)

    def set_statistics(self, search: SplitSearch) -> None:
        search.set_statistics([array("d", map(number.__eq__, self.targets)) for number in range(len(self.labels))])

    def may_split(self, search: SplitSearch, rows: NodeRows) -> bool:
        return max(search.totals(rows)) < self._purity * len(rows)

    def tree(self, builder: TreeBuilder) -> Tree:
        return builder.tree([node.sums.index(max(node.sums)) for node in builder.nodes], self.labels).simplified()


class PolicyGradient(Objective):
    """One step of gradient boosting, with each row's gradient g and curvature h.

    With G and H their sums in a node, the node is worth G² / (H + λ), and a leaf takes the damped Newton step
    G / (H + λ), times `step` and cut to -1..1. In the tree, a node's sums are H and G.
    """

    splits_by_action = True

    def __init__(self, gradients: Column, curvatures: Column, step: float, settings: InductionSettings) -> None:
        self.targets, self._curvatures, self._step = gradients, curvatures, step
        self.criterion = Criterion(Measure.SQUARES, damping=DAMPING, least_mass=max(LEAST_MASS, settings.min_leaf))

    def set_statistics(self, search: SplitSearch) -> None:
        search.set_statistics([self._curvatures, self.targets])

    def tree(self, builder: TreeBuilder) -> Tree:
        steps = [self._step * node.sums[1] / (node.sums[0] + DAMPING) for node in builder.nodes]
        return builder.tree([round(min(max(value, -1.0), 1.0), 6) for value in steps])
