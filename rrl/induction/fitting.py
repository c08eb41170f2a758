"""What `rrl induce` does alike for its own example files and for ACE's."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from rrl.config.induction import InductionSettings
from rrl.experience.diagnosis import explain_fit
from rrl.induction.held_out import Score
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.progress import Progress
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import Column, Rows

_ANY_TREE = ("max_depth", "max_leaves", "min_leaf", "lookahead", "max_constants")
_PRUNING = {"none": (), "reduced-error": ("validation_share",), "error-based": ("confidence", "raising")}


class Induced(NamedTuple):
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


def leaf_counter(progress: Progress, most: int | None) -> Callable[[], object]:
    leaves = iter(range(2, 2**62))
    return lambda: progress(next(leaves), most, "leaves")


def summarised(tree: Tree, examples: int, fit: Score, warning: str | None) -> Induced:
    summary = {"examples": examples, "leaves": tree.leaves, "depth": tree.depth, fit.measure: fit.figure}
    return Induced(tree, summary | ({"warning": warning} if warning else {}))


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
