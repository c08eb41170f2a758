"""Regression, classification and gradient trees, each grown from all its rows at once."""

import math
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rrl.config.induction import InductionSettings
from rrl.logic.language import Language
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.criterion import Measure
from rrl.native.examples import Examples
from rrl.trees.builder import Builder, Limits
from rrl.trees.growth import Branch, Criterion, Growth, Split
from rrl.trees.rows import Column, Rows, ones
from rrl.trees.significance import f_test

DEFAULT_LEAVES = 256  # when neither the depth nor the leaves are limited
DAMPING, LEAST_MASS = 50.0, 5.0  # of gradient trees


@dataclass(frozen=True)
class Grower:
    language: Language
    settings: InductionSettings
    jobs: int = 1
    on_split: Callable[[], object] = lambda: None

    def growth(self, examples: Examples, rows: Rows) -> Growth:
        growth = Growth(self.language, examples, rows, self.jobs)
        growth.allow(self.settings.lookahead, growth.constants(self.settings.max_constants))
        return growth

    def limits(self, rows: int, default_leaves: float) -> Limits:
        depth, leaves = self.settings.max_depth, self.settings.max_leaves
        least = max(self.settings.min_split, self.settings.min_split_share * rows, 2 * self.settings.min_leaf)
        return Limits(math.inf if depth is None else depth, leaves or default_leaves, lambda node: len(node) >= least)

    def _value_limits(self, rows: int) -> Limits:
        return self.limits(rows, DEFAULT_LEAVES if self.settings.max_depth is None else math.inf)

    def _grown(self, builder: Builder) -> Builder:
        while builder.grow():
            self.on_split()
        return builder

    def regression(self, examples: Examples, rows: Rows, targets: Column) -> Tree:
        """A node's sums are its examples and their sum of squares around its value."""
        growth, settings, limits = self.growth(examples, rows), self.settings, self._value_limits(len(rows))

        def moments(node: Branch) -> tuple[float, float]:
            return growth.splitter.moments(node.start, node.stop, targets)

        def may_split(node: Branch) -> bool:
            if not limits.may_split(node):
                return False
            mean, squares = moments(node)
            return squares > len(node) * max(settings.min_variance, (1e-9 * mean) ** 2)

        def may_use(node: Branch, split: Split) -> bool:
            return (
                settings.significance == 1 or f_test(split.gain, moments(node)[1], len(node)) <= settings.significance
            )

        growth.splitter.set_statistics([ones(len(rows)), targets], centre=True)
        criterion = Criterion(Measure.SQUARES, least_mass=settings.min_leaf)
        builder = self._grown(Builder(growth, criterion, limits._replace(may_split=may_split, may_use=may_use)))
        values = []
        for bud in builder.buds:
            mean, squares = moments(bud.branch)
            values.append(float(f"{mean:.12g}"))
            bud.sums = [len(bud.branch), squares]
        return builder.tree(values)

    def classification(self, examples: Examples, rows: Rows, classes: Sequence[int], labels: tuple[Term, ...]) -> Tree:
        """A node's sums count its examples of each class."""
        growth = self.growth(examples, rows)
        growth.set_statistics([array("d", map(number.__eq__, classes)) for number in range(len(labels))])
        measure = Measure.GAIN_RATIO if self.settings.heuristic == "gainratio" else Measure.ENTROPY
        criterion = Criterion(measure, len(labels), least_mass=self.settings.min_leaf)
        limits = self._value_limits(len(rows))

        def may_split(node: Branch) -> bool:
            return limits.may_split(node) and max(growth.totals(node)) < len(node)

        builder = self._grown(Builder(growth, criterion, limits._replace(may_split=may_split)))
        return builder.tree([bud.sums.index(max(bud.sums)) for bud in builder.buds], labels).simplified()

    def gradient(
        self, examples: Examples, rows: Rows, gradients: Column, curvatures: Column, leaves: int, step: float
    ) -> Tree:
        growth = self.growth(examples, rows)
        growth.set_statistics([curvatures, gradients])
        criterion = Criterion(Measure.SQUARES, damping=DAMPING, least_mass=max(LEAST_MASS, self.settings.min_leaf))
        builder = Builder(growth, criterion, self.limits(len(rows), leaves))
        builder.split_by_action()
        self._grown(builder)
        steps = [step * bud.sums[1] / (bud.sums[0] + DAMPING) for bud in builder.buds]
        return builder.tree([round(min(max(value, -1.0), 1.0), 6) for value in steps])
