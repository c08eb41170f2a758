"""Learns priority lists on a sample of some decisions."""

import numpy as np
from numpy.typing import NDArray

from rrl.compiler.language import Language
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.trees.arrays import Floats, Ints
from rrl.trees.features import feature_tables
from rrl.trees.learner import TreeLearner
from rrl.trees.list_fit import ListFit
from rrl.trees.list_search import PRICES, ListSearch

DEFAULT_RULES = 32
_FEATURE_SHARE = 10  # a test on a row takes about so much of a search's work


class ListSample:
    """Some decisions, drawn by weight from those in which the choice matters, and the fit of lists to them."""

    def __init__(
        self,
        tree_learner: TreeLearner,
        examples: Examples,
        regrets: Floats,
        weights: Floats,
        most_rows: int,
        feature_work: float,
        wider: Language | None = None,
    ) -> None:
        """`regrets` is by row. `weights` is by decision, and must be positive for one that has a regret."""
        owners, settings = np.asarray(examples.column("owner")), tree_learner.settings
        chances = _inclusion_chances(weights * (np.bincount(owners, regrets) > 0), np.bincount(owners), most_rows)
        # Systematic sampling, in an order that does not follow the examples'.
        order = np.random.default_rng(tree_learner.seed % 2**64).permutation(len(weights))
        drawn = np.diff(np.floor(np.cumsum(chances[order]) + 0.5), prepend=0) > 0
        self.decisions = np.sort(order[drawn | (chances[order] == 1)])
        self.rows: Ints = np.flatnonzero(np.isin(owners, self.decisions)).astype(np.int32)
        states = np.searchsorted(self.decisions, owners[self.rows]).astype(np.int32)
        language, most_rules = tree_learner.language, (settings.max_leaves or DEFAULT_RULES + 1) - 1
        tables = feature_tables(
            language, examples, self.rows, settings.max_constants, feature_work, tree_learner.jobs, wider
        )
        own = weights[self.decisions] / chances[self.decisions]
        self.fit = ListFit(language.bias.root, tables, states, regrets[self.rows], own, most_rules)


def imitating_lists(
    tree_learner: TreeLearner,
    examples: Examples,
    regrets: Floats,
    most_rows: int,
    work: float,
    weights: Floats | None = None,
    wider: Language | None = None,
) -> list[Tree]:
    """Lists of falling regret and growing size; none if no choice matters. By default all decisions count alike."""
    weights = np.ones(len(examples)) if weights is None else weights
    if not (regrets * weights[np.asarray(examples.column("owner"))]).any():
        return []
    sample = ListSample(tree_learner, examples, regrets, weights, most_rows, work / _FEATURE_SHARE, wider)
    search = ListSearch(sample.fit, None, tree_learner.seed)
    return list(dict.fromkeys(best.tree for best in search.run(work, PRICES[1:-1])))


def _inclusion_chances(weights: Floats, rows: NDArray[np.intp], most_rows: int) -> Floats:
    """In proportion to the weights as far as that is below 1, so that about so many rows are drawn."""
    if rows[weights > 0].sum() <= most_rows:
        return (weights > 0).astype(np.float64)
    shares, low, high = weights / weights.max(), -20.0, 300.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if (np.minimum(shares * 2**middle, 1) * rows).sum() > most_rows else (middle, high)
    chances: Floats = np.minimum(shares * 2**high, 1)
    chances[weights.argmax()] = 1
    return chances
