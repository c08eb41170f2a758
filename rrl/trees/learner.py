"""Regression, classification and gradient trees, each grown from all its rows at once."""

import math
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rrl.compiler.language import Language
from rrl.config.induction import InductionSettings
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.criterion import Measure
from rrl.native.examples import Examples
from rrl.trees.builder import Limits, TreeBuilder
from rrl.trees.rows import Column, Rows, ones
from rrl.trees.significance import f_test
from rrl.trees.split_search import Criterion, NodeRows, Split, SplitSearch
from rrl.trees.units import Units

if TYPE_CHECKING:
    from rrl.trees.tallies import Targets

DEFAULT_LEAVES = 256  # when neither the depth nor the leaves are limited
DAMPING, LEAST_MASS = 50.0, 5.0  # of gradient trees
_ROUNDING = 1e-11  # values that differ by a smaller share are taken to be equal


@dataclass(frozen=True)
class TreeLearner:
    language: Language
    settings: InductionSettings
    jobs: int = 1
    on_split: Callable[[], object] = lambda: None
    seed: int = 0  # for the examples that pruning holds out

    def search(
        self, examples: Examples, rows: Rows, targets: Column = None, labels: tuple[Term, ...] = ()
    ) -> SplitSearch:
        """Numbers can be discretised only if there are targets."""
        search = SplitSearch(self.language, examples, rows, self.jobs)
        values = search.constants(self.settings.max_constants)
        if self.settings.discretise != "none" and targets is not None:
            from rrl.trees.discretise import discretised

            values |= discretised(search, tallied(targets, labels), self.settings.max_thresholds)
        search.allow(self.settings.lookahead, values)
        return search

    def limits(self, rows: int, default_leaves: float) -> Limits:
        depth, leaves = self.settings.max_depth, self.settings.max_leaves
        least = max(self.settings.min_split, self.settings.min_split_share * rows, 2 * self.settings.min_leaf)
        return Limits(math.inf if depth is None else depth, leaves or default_leaves, lambda node: len(node) >= least)

    def _value_limits(self, rows: int) -> Limits:
        return self.limits(rows, DEFAULT_LEAVES if self.settings.max_depth is None else math.inf)

    def _grown(self, builder: TreeBuilder) -> TreeBuilder:
        while builder.grow():
            self.on_split()
        return builder

    def regression(self, examples: Examples, rows: Rows, targets: Column) -> Tree:
        """A node's sums are its examples, their sum of squares around its value, and the root of that."""
        return self.fit(examples, rows, targets)

    def classification(self, examples: Examples, rows: Rows, classes: Sequence[int], labels: tuple[Term, ...]) -> Tree:
        """A node's sums count its examples of each class."""
        return self.fit(examples, rows, classes, labels)

    def fit(self, examples: Examples, rows: Rows, targets: Column, labels: tuple[Term, ...] = ()) -> Tree:
        """A classification tree if there are labels, or else a regression tree, pruned as the settings say."""
        if labels:
            return self._pruned(examples, rows, targets, labels)
        return self.in_standard_units(
            targets, lambda tree_learner, values: tree_learner._pruned(examples, rows, values, ())
        )

    def in_standard_units(self, targets: Column, grow: Callable[[TreeLearner, Column], Tree]) -> Tree:
        """The regression tree that `grow` makes, with no part played by the targets' scale or offset."""
        units = Units.of(targets)
        settings = replace(self.settings, min_variance=self.settings.min_variance / units.size / units.size)
        return units.restored(grow(replace(self, settings=settings), units.standard(targets)))

    def _pruned(self, examples: Examples, rows: Rows, targets: Column, labels: tuple[Term, ...]) -> Tree:
        settings = self.settings

        def grow(rows: Rows, targets: Column) -> Tree:
            if labels:
                return self._class_tree(examples, rows, targets, labels)
            return self._value_tree(examples, rows, targets)

        if settings.pruning == "none":
            return grow(rows, targets)
        from rrl.trees.pruning import Pruner, validation_split

        pruner = Pruner(self.language, examples, rows, tallied(targets, labels))
        if settings.pruning == "error-based":
            tree = pruner.error_based(grow(rows, targets), settings.confidence, settings.raising)
        else:
            kept, held_out = validation_split(examples, rows, settings.validation_share, self.seed)
            grown = grow(
                array("i", [rows[at] for at in kept]), array("i" if labels else "d", [targets[at] for at in kept])
            )
            tree = pruner.reduced_error(grown, held_out)
        return tree.simplified()

    def _value_tree(self, examples: Examples, rows: Rows, targets: Column) -> Tree:
        search, settings, limits = self.search(examples, rows, targets), self.settings, self._value_limits(len(rows))

        def moments(node: NodeRows) -> tuple[float, float]:
            return search.splitter.moments(node.start, node.stop, targets)

        def may_split(node: NodeRows) -> bool:
            if not limits.may_split(node):
                return False
            mean, squares = moments(node)
            return squares > len(node) * max(settings.min_variance, (_ROUNDING * mean) ** 2)

        def may_use(node: NodeRows, split: Split) -> bool:
            return (
                settings.significance == 1 or f_test(split.gain, moments(node)[1], len(node)) <= settings.significance
            )

        search.splitter.set_statistics([ones(len(rows)), targets], centre=True)
        criterion = Criterion(Measure.SQUARES, least_mass=settings.min_leaf)
        builder = self._grown(TreeBuilder(search, criterion, limits._replace(may_split=may_split, may_use=may_use)))
        values = []
        for node in builder.nodes:
            mean, squares = moments(node.branch)
            values.append(mean)
            node.sums = [len(node.branch), squares]
        return builder.tree(values)

    def _class_tree(self, examples: Examples, rows: Rows, classes: Sequence[int], labels: tuple[Term, ...]) -> Tree:
        search = self.search(examples, rows, classes, labels)
        search.set_statistics([array("d", map(number.__eq__, classes)) for number in range(len(labels))])
        measure = Measure.GAIN_RATIO if self.settings.heuristic == "gainratio" else Measure.ENTROPY
        criterion = Criterion(measure, len(labels), least_mass=self.settings.min_leaf)
        limits = self._value_limits(len(rows))

        def may_split(node: NodeRows) -> bool:
            return limits.may_split(node) and max(search.totals(node)) < self.settings.purity * len(node)

        builder = self._grown(TreeBuilder(search, criterion, limits._replace(may_split=may_split)))
        return builder.tree([node.sums.index(max(node.sums)) for node in builder.nodes], labels).simplified()

    def gradient(
        self, examples: Examples, rows: Rows, gradients: Column, curvatures: Column, leaves: int, step: float
    ) -> Tree:
        search = self.search(examples, rows, gradients)
        search.set_statistics([curvatures, gradients])
        criterion = Criterion(Measure.SQUARES, damping=DAMPING, least_mass=max(LEAST_MASS, self.settings.min_leaf))
        builder = TreeBuilder(search, criterion, self.limits(len(rows), leaves))
        builder.split_by_action()
        self._grown(builder)
        steps = [step * node.sums[1] / (node.sums[0] + DAMPING) for node in builder.nodes]
        return builder.tree([round(min(max(value, -1.0), 1.0), 6) for value in steps])


def tallied(targets: Column, labels: tuple[Term, ...]) -> Targets:
    from rrl.trees.tallies import Classes, Numbers

    return Classes(targets, len(labels)) if labels else Numbers(Units.of(targets).standard(targets))
