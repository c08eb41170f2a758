"""The Q-learning update on a set of transitions, and the actions that it shows to be optimal."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rrl.experience.decisions import Decisions
from rrl.native.backup import Identities, usual_reward
from rrl.native.bellman import action_values
from rrl.native.examples import ENDED, Examples
from rrl.trees.arrays import Floats, Ints

STANDARD_ERRORS = 3  # by which chance may part two actions that are equally good


class Transitions:
    """The model of the world that some examples give: what each pair of a state and an action was seen to lead to.

    It solves the Q-learning equation of Watkins and Dayan (1992) on that model:

        Q(s, a) = mean of r + γ max Q(s', a') over the transitions (s, a, r, s'), with the max over a'
    """

    def __init__(self, examples: Examples) -> None:
        self.decisions = decisions = Decisions(examples)
        identities = Identities()
        states = np.asarray(identities.of_states(examples))
        self._pairs = np.asarray(identities.of_pairs(examples, decisions.rows))
        self._first_rows = self.distinct(decisions.rows)  # by pair, as pairs are numbered in order
        self._states = states[decisions.owner[self._first_rows]]  # by pair
        successors = np.asarray(examples.column("successor"))
        known = (decisions.chosen >= 0) & ((successors >= 0) | (successors == ENDED))
        self.taken: Ints = decisions.chosen[known]  # the rows of the actions whose outcome was seen
        self._rewards = np.asarray(examples.column("reward"))[known]
        self._next = np.where(successors[known] >= 0, states[successors[known].clip(0)], -1)
        self._visits = np.bincount(self._pairs[self.taken], minlength=len(self._states))  # by pair
        self._usual_reward = usual_reward(examples)

    def distinct(self, rows: Ints) -> Ints:
        """The first of these rows for each pair, in their order."""
        return rows[np.sort(np.unique(self._pairs[rows], return_index=True)[1])]

    def at_least(self, rows: Ints, count: int) -> Ints:
        """The first of these rows for each pair, and then the second and so on, until there are so many."""
        order = np.argsort(self._pairs[rows], kind="stable")
        repeats = np.empty(len(rows), int)
        repeats[order] = np.arange(len(rows)) - np.searchsorted(self._pairs[rows[order]], self._pairs[rows[order]])
        return rows[repeats <= np.searchsorted(np.cumsum(np.bincount(repeats)), count)]

    def repeat_chance(self, rows: Ints) -> bool:
        """Whether these rows repeat pairs in a world where a pair had two outcomes, and so repeat sampling errors."""
        pairs = self._pairs[self.taken]
        outcomes = np.unique(np.column_stack([pairs, self._rewards, self._next]), axis=0)
        return len(outcomes) > int(np.count_nonzero(self._visits)) and len(self.distinct(rows)) < len(rows)

    def pairs_of(self, rows: Ints) -> Ints:
        pairs: Ints = self._pairs[rows]
        return pairs

    def backed_up(self, estimates: Floats, discount: float) -> Floats:
        """Each row's Q value: the mean of r + discount * max Q(s', a') if its pair was tried, or else its estimate."""
        # To the solver, an untried pair pays its estimate and ends the episode.
        untried = np.flatnonzero(self._visits == 0)
        pairs = np.concatenate([self._pairs[self.taken], untried], dtype=np.int32)
        rewards = np.concatenate([self._rewards, estimates[self._first_rows[untried]]])
        successors = np.concatenate([self._next, np.full(len(untried), -1)], dtype=np.int32)
        q: Floats = np.asarray(action_values(self._states, pairs, rewards, successors, discount))[self._pairs]
        return q

    def optimal(
        self, estimates: Floats, discount: float, share: float | None, scale: Callable[[Floats], Floats]
    ) -> NDArray[np.bool_]:
        """Whether each row is as good as its decision's best, after `scale`.

        It may fall short by as much as the values may be wrong, but by no more than half of what a wasted step costs.
        If a `share` is given, it may instead fall short by that much of the best's lead over playing for ever.
        """
        q = self.backed_up(estimates, discount)
        best = self.decisions.greatest(q)
        wasted_step = np.abs(best - (self._usual_reward + discount * best))
        if share is not None:
            lead = wasted_step / (1 - discount) if discount < 1 else np.abs(best)
            return self.decisions.best(scale(q), share * lead)
        error = STANDARD_ERRORS * self.decisions.greatest(self._standard_errors(q, discount))
        if not self._visits.all():  # estimates take part, and may be as wrong as they are where they can be checked
            error += np.abs(estimates - q).max()
        return self.decisions.best(scale(q), np.minimum(error, wasted_step / 2))

    def _standard_errors(self, q: Floats, discount: float) -> Floats:
        """For each row, that of the mean over its pair's outcomes."""
        values = np.zeros(self._states.max() + 2)  # the last stands for the end of an episode
        values[self._states] = self.decisions.greatest(q)[self._first_rows]
        deviations = self._rewards + discount * values[self._next] - q[self.taken]
        lengths = np.zeros(len(self._states))
        np.hypot.at(lengths, self._pairs[self.taken], deviations)
        errors: Floats = (lengths / self._visits.clip(1))[self._pairs]
        return errors
