"""Turns a script, recorded play or any tree into the first of a sum of trees."""

import numpy as np

from rrl.errors import InputError
from rrl.experience.decisions import Decisions
from rrl.learners.gradient.distil import distil
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.trees.learner import TreeLearner
from rrl.trees.list_learner import imitating_lists
from rrl.trees.predictor import Predictor

FAITHFUL = 0.9  # how often the sum at first does as the tree would
_CLONE_LEAVES, _CLONE_ROWS, _CLONE_WORK = 64, 12_000, 4e8
_CHOSEN = 2.0  # the teacher's score for an action that was taken


def clones(tree_learner: TreeLearner, shown: Examples) -> list[Tree]:
    """Lists and a tree that imitate the choices in some examples. The closest list is first."""
    decisions = Decisions(shown)
    if not len(shown) or not decisions.has_choice.any():
        raise InputError("--from: no decision of that play had a choice of actions; give longer play, or more --steps")
    shown = shown.take(np.flatnonzero(decisions.has_choice).tolist())
    decisions = Decisions(shown)
    taken = (decisions.rows == decisions.chosen[decisions.owner]).astype(np.float64)
    *_, tree = distil(tree_learner, shown, _CHOSEN * taken, _CLONE_LEAVES)
    return [*reversed(imitating_lists(tree_learner, shown, 1 - taken, _CLONE_ROWS, _CLONE_WORK)), tree.simplified()]


def as_preferences(tree: Tree, predictor: Predictor, own_play: Examples) -> Tree:
    """The tree with its values scaled, so that their softmax mostly takes its best actions but tries the others."""
    scale = 1.0
    if len(own_play):
        decisions = Decisions(own_play)
        values = np.asarray(predictor.values([tree], own_play, decisions.rows))
        gaps = decisions.greatest(values) - values
        scale = 0.25 / (gaps.max() or 1)
        while decisions.softmax(-scale * gaps)[gaps == 0].sum() < FAITHFUL * len(own_play):
            scale *= 1.2
    top = max(node.value for node in tree.nodes if not node.test)
    return Tree(tree.root, tuple(node._replace(value=float(scale * (node.value - top))) for node in tree.nodes))
