"""The Q-learning update on a set of transitions, and the actions that it shows to be optimal."""

import numpy as np
from numpy.typing import NDArray

from rrl.learning.targets import Decisions, Floats, Ints
from rrl.native.backup import Identities
from rrl.native.examples import ENDED, Examples

MOST_SWEEPS = 300


class Transitions:
    """What some examples show of the world. A pair is a distinct state with one of its actions."""

    def __init__(self, examples: Examples) -> None:
        self.decisions = decisions = Decisions(examples)
        identities = Identities()
        self._states = np.asarray(identities.of_states(examples))
        self._pairs = np.asarray(identities.of_pairs(examples, decisions.rows))
        successors = np.asarray(examples.column("successor"))
        known = (decisions.chosen >= 0) & ((successors >= 0) | (successors == ENDED))
        self.taken: Ints = decisions.chosen[known]  # the rows of the actions whose outcome was seen
        self._rewards = np.asarray(examples.column("reward"))[known]
        self._next = np.where(successors[known] >= 0, self._states[successors[known].clip(0)], -1)

    def distinct(self, rows: Ints) -> Ints:
        """The first of these rows for each pair."""
        return rows[np.unique(self._pairs[rows], return_index=True)[1]]

    def backed_up(self, estimates: Floats, discount: float) -> Floats:
        """Each row's Q value: the mean of r + discount * max Q(s', a') if its pair was tried, or else its estimate."""
        tried, first, which, visits = np.unique(self._pairs[self.taken], True, True, True)
        row_states, untried = self._states[self.decisions.owner], ~np.isin(self._pairs, tried)
        estimated = np.full(self._states.max() + 2, -np.inf)  # the last stands for the end of an episode
        np.maximum.at(estimated, row_states[untried], estimates[untried])
        own_states, q = row_states[self.taken[first]], np.zeros(len(tried))
        for _ in range(MOST_SWEEPS):
            best = estimated.copy()
            np.maximum.at(best, own_states, q)
            best[best == -np.inf] = 0
            q, before = np.bincount(which, self._rewards + discount * best[self._next]) / visits, q
            if np.allclose(q, before, rtol=1e-9, atol=1e-15):
                break
        values = estimates.copy()
        values[~untried] = q[np.searchsorted(tried, self._pairs[~untried])]
        return values


def near_best(decisions: Decisions, values: Floats, tolerance: float) -> NDArray[np.bool_]:
    """Whether each row's value is within a share of its decision's greatest."""
    best = decisions.greatest(values)
    return values >= best - (tolerance + 1e-9) * np.abs(best)
