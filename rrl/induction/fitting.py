"""What `rrl induce` does alike for its own example files and for ACE's."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rrl.config.induction import InductionSettings
from rrl.induction.diagnosis import explain_fit
from rrl.induction.held_out import Score, cross_validate
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.progress import Progress
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import Column, Rows

_ANY_TREE = ("max_depth", "max_leaves", "min_leaf", "lookahead", "max_constants")
_PRUNING = {"none": (), "reduced-error": ("validation_share",), "error-based": ("confidence", "raising")}


class Induced(NamedTuple):
    """A tree, and the figures that `rrl induce --json` prints."""

    tree: Tree
    summary: dict[str, Any]  # with "warning" if the tree found nothing or does not fit


def keys_read(settings: InductionSettings, *kinds: str) -> set[str]:
    """The keys that shape trees of these kinds: regression, classification, gradient or tg."""
    batch = ("min_split", "min_split_share", "discretise", *["max_thresholds"] * (settings.discretise != "none"))
    pruned = (*batch, "pruning", *_PRUNING[settings.pruning])
    own = {
        "regression": (*pruned, "min_variance", "significance"),
        "classification": (*pruned, "heuristic", "purity"),
        "gradient": batch,
        "tg": ("min_variance",),
    }
    return {f"induction.{name}" for kind in kinds for name in (*_ANY_TREE, *own[kind])}


class LeafCounter:
    """Call it after each split. It reports the growing tree's leaves as progress."""

    def __init__(self, progress: Progress, most: int | None) -> None:
        self.leaves, self._progress, self._most = 1, progress, most

    def __call__(self) -> None:
        self.leaves += 1
        self._progress(self.leaves, self._most, "leaves")


class Fit(ABC):
    """A tree that was grown from some examples, with the means to judge it."""

    tree: Tree
    size: int  # how many examples

    @abstractmethod
    def training(self) -> Score:
        """How well it fits those examples."""

    @abstractmethod
    def held_out(self, seen: list[int], unseen: list[int]) -> Score:
        """How well a tree that is grown in the same way from the `seen` ones fits the `unseen`."""

    def assessed(
        self, warning: str | None, test: tuple[Score, int] | None, dealt: Sequence[int], progress: Progress, **more: Any
    ) -> Induced:
        """The tree with its figures.

        `test` is its score on other examples, with their number. If `dealt` gives each example a fold, it is also
        cross-validated.
        """
        tree, training = self.tree, self.training()
        summary: dict[str, Any] = {
            "examples": self.size,
            "leaves": tree.leaves,
            "depth": tree.depth,
            training.measure: training.figure,
        }
        summary |= ({"warning": warning} if warning else {}) | more
        if test:
            summary |= {"test_examples": test[1], f"test_{test[0].measure}": test[0].figure}
        if dealt:
            summary |= cross_validate(dealt, self.held_out, progress)
        return Induced(tree, summary)


def why_poor(tree_learner: TreeLearner, examples: Examples, rows: Rows, targets: Column, tree: Tree) -> str | None:
    settings = tree_learner.settings
    if settings.pruning != "none" and tree.leaves == 1:
        unpruned = TreeLearner(tree_learner.language, replace(settings, pruning="none"), tree_learner.jobs)
        if unpruned.fit(examples, rows, targets, tree.labels).leaves > 1:
            return (
                "the tree is one leaf: pruning removed every test, since none did clearly better than chance. "
                "Try more examples or better tests; --set induction.pruning=none shows the tree as it was grown"
            )
    return explain_fit(tree_learner.language, examples, rows, targets, tree, settings)
