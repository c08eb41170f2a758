"""Grows a tree from all its rows at once, for any objective, and prunes it."""

import math
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rrl.compiler.language import Language
from rrl.config.induction import InductionSettings
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.trees.builder import Limits, TreeBuilder
from rrl.trees.objectives import Entropy, Objective, Variance
from rrl.trees.rows import Column, Rows
from rrl.trees.split_search import SplitSearch
from rrl.trees.units import Units

if TYPE_CHECKING:
    from rrl.trees.tallies import Targets

DEFAULT_LEAVES = 256  # when neither the depth nor the leaves are limited


@dataclass(frozen=True)
class TreeLearner:
    """Top-down induction of first-order trees, as in TILDE (Blockeel and De Raedt, 1998).

    Each node takes the refinement of its query that the objective ranks best. The tree depends on the settings and the
    seed, and not on the number of threads.
    """

    language: Language
    settings: InductionSettings
    jobs: int = 1
    on_split: Callable[[], object] = lambda: None
    seed: int = 0  # for the examples that pruning holds out

    def start(self, examples: Examples, rows: Rows, objective: Objective, default_leaves: float) -> TreeBuilder:
        """A tree that is ready to grow. It may have `default_leaves`, unless the settings give another number."""
        settings, search = self.settings, SplitSearch(self.language, examples, rows, self.jobs)
        values = search.constants(settings.max_constants)
        if settings.discretise != "none" and objective.targets is not None:
            from rrl.trees.discretise import discretised

            values |= discretised(search, tallied(objective.targets, objective.labels), settings.max_thresholds)
        search.allow(settings.lookahead, values)
        objective.set_statistics(search)
        least = self.fewest_to_split(len(rows))
        limits = Limits(
            math.inf if settings.max_depth is None else settings.max_depth,
            settings.max_leaves or default_leaves,
            lambda node: len(node) >= least and objective.may_split(search, node),
            lambda node, split: objective.may_use(search, node, split),
        )
        builder = TreeBuilder(search, objective.criterion, limits)
        if objective.splits_by_action:
            builder.split_by_action()
        return builder

    def fewest_to_split(self, rows: int) -> float:
        """The rows that a node needs to be split, in a tree of so many."""
        return max(self.settings.min_split, self.settings.min_split_share * rows, 2 * self.settings.min_leaf)

    def grow(self, examples: Examples, rows: Rows, objective: Objective, default_leaves: int | None = None) -> Tree:
        """The whole tree for an objective, unpruned."""
        usual = DEFAULT_LEAVES if self.settings.max_depth is None else math.inf
        return objective.tree(self._grown(self.start(examples, rows, objective, default_leaves or usual)))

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
            objective = Entropy(targets, labels, settings) if labels else Variance(targets, settings)
            return self.grow(examples, rows, objective)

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


def tallied(targets: Column, labels: tuple[Term, ...]) -> Targets:
    from rrl.trees.tallies import Classes, Numbers

    return Classes(targets, len(labels)) if labels else Numbers(Units.of(targets).standard(targets))
