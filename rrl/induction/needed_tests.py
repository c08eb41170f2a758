"""Which invented tests the trees of `rrl induce` may use."""

from dataclasses import replace

import numpy as np

from rrl.experience.decisions import gradient_rows
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import chosen_rows
from rrl.trees.trial_trees import needed, trial


def with_needed_tests(problem: Problem, tree_learner: TreeLearner, examples: Examples) -> TreeLearner:
    """Those that explain the Q values, or the credit of one action against the others, as far as the file has those."""
    inventions, keys = problem.inventions, []
    if not inventions:
        return replace(tree_learner, language=inventions.admitting(()))
    rows, values = map(np.asarray, chosen_rows(examples))
    if np.isfinite(values).all() and np.ptp(values):
        values = (values - values.mean()) / np.ptp(values)
        keys += needed(trial(inventions, tree_learner, examples, rows, values / values.std(), np.ones(len(rows)), {}))
    if np.isfinite(examples.column("credit")).all() and (by_row := gradient_rows(examples)).gradients.any():
        keys += needed(trial(inventions, tree_learner, examples, *by_row, {}))
    return replace(tree_learner, language=inventions.admitting(keys))
