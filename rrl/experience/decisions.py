"""What follows from comparing the legal actions of each decision: which are optimal, and the policy gradient."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrl.native.backup import Identities
from rrl.native.examples import Examples
from rrl.trees.arrays import Floats, Ints
from rrl.worlds.breadth import ORDINARY

_NEGLIGIBLE = 0.001  # an unchosen action of no greater probability is left out; less among very many
_ROUNDING = 1e-14  # the share of a value that may be rounding error
_TIE = 1e-11  # the share of a value that writing it in a tree may change


class Decisions:
    """The rows of some examples, grouped by decision, for sums and maxima over the legal actions of each."""

    def __init__(self, examples: Examples) -> None:
        self.owner: Ints = np.asarray(examples.column("owner"))
        self.starts: Ints = np.asarray(examples.column("row_start"))[:-1]
        self.chosen: Ints = np.asarray(examples.column("chosen"))
        self.rows: Ints = np.arange(len(self.owner), dtype=np.int32)
        self.sizes: Ints = np.diff(self.starts, append=len(self.owner))  # in rows
        self.has_choice = (self.sizes > 1) & (self.chosen >= 0)

    def total(self, values: Floats) -> Floats:
        """For each row, the sum over its decision."""
        return np.add.reduceat(values, self.starts)[self.owner]

    def greatest(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.starts)[self.owner]

    def softmax(self, scores: Floats) -> Floats:
        weights = np.exp(scores - self.greatest(scores))
        return weights / self.total(weights)

    def evenly(self, among: NDArray[np.bool_]) -> Floats:
        """By row, the probabilities of a policy that picks evenly among these rows. Each decision needs one."""
        return among / self.total(among.astype(np.float64))

    def preference_regrets(self, scores: Floats) -> Floats:
        """By how much each row is less likely than its decision's favourite, under the softmax of the scores."""
        chances = self.softmax(scores)
        return self.greatest(chances) - chances

    def best(self, values: Floats, tolerance: Floats | float = 0.0) -> NDArray[np.bool_]:
        """Whether each row's value is its decision's greatest, but for rounding and the tolerance."""
        best = self.greatest(values)
        # An offset that all values share must not widen a tie.
        tie = np.maximum(_TIE * np.minimum(np.abs(best), np.ptp(values)), _ROUNDING * np.abs(best))
        return np.asarray(best - values <= tie + tolerance)


class GradientRows(NamedTuple):
    """The rows that a gradient tree is grown on, each with its policy gradient and the curvature that damps it."""

    rows: Ints
    gradients: Floats
    curvatures: Floats

    def merged(self, examples: Examples) -> GradientRows:
        """With equal rows as one. A tree needs only their sums, and then runs its tests once for them all."""
        numbers = np.asarray(Identities().of_rows(examples, self.rows))
        firsts = np.unique(numbers, return_index=True)[1]
        return GradientRows(
            self.rows[firsts], np.bincount(numbers, self.gradients), np.bincount(numbers, self.curvatures)
        )


def gradient_rows(examples: Examples, entropy: float = 0.0) -> GradientRows:
    """One row for each legal action. A decision's gradients sum to zero, which cancels how good its position was."""
    decisions = Decisions(examples)
    credit = np.asarray(examples.column("credit"))
    known = credit[decisions.has_choice] if decisions.has_choice.any() else np.zeros(1)
    span, advantage = np.ptp(known), np.zeros_like(credit)
    if span > _ROUNDING * np.abs(known).max():
        advantage = (credit - known.mean()) / span  # first, so that no square overflows or vanishes
        advantage /= advantage[decisions.has_choice].std()
    probabilities, scores = np.asarray(examples.column("probability")), np.asarray(examples.column("score"))
    taken = decisions.rows == decisions.chosen[decisions.owner]
    gradients = advantage[decisions.owner] * (taken - probabilities)
    if entropy:
        gradients -= entropy * probabilities * (scores - decisions.total(probabilities * scores))
    negligible = _NEGLIGIBLE * np.minimum(ORDINARY / decisions.sizes, 1)
    kept = decisions.has_choice[decisions.owner] & (taken | (probabilities > negligible[decisions.owner]))
    return GradientRows(decisions.rows[kept], gradients[kept], probabilities[kept])


def optimal_actions(examples: Examples, estimates: Floats) -> NDArray[np.bool_]:
    """Whether each row is optimal, by `known_values`."""
    return Decisions(examples).best(known_values(examples, estimates))


def known_values(examples: Examples, estimates: Floats) -> Floats:
    """By row: the examples' own Q values where all of a state's actions have one, and elsewhere the estimates."""
    decisions = Decisions(examples)
    pairs = np.asarray(Identities().of_pairs(examples, decisions.rows))
    made = decisions.chosen >= 0
    seen = np.full(pairs.max() + 1, np.nan)
    seen[pairs[decisions.chosen[made]]] = np.asarray(examples.column("qvalue"))[made]
    own = seen[pairs]
    return np.where(np.isnan(decisions.total(own)), estimates, own)
