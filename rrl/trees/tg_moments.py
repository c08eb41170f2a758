"""What TG sums of a node's targets, and what those sums say about chance.

The rows of an episode are alike, so the unit of chance is the episode: its rows' deviations are added up before they
are squared, as in a cluster-robust standard error.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rrl.trees.significance import bennett_bound

DRIFT = 8.0  # standard errors by which a batch shows that the target has changed
DRIFT_EPISODES = 10  # the fewest, in the batch and before it, from which a standard error is trusted


@dataclass
class Moments:
    """Sums over targets, less an origin near their mean so that an offset costs no precision."""

    count: float = 0.0
    total: float = 0.0
    squared: float = 0.0
    origin: float = 0.0
    least: float = 0.0
    greatest: float = 0.0
    by_episode: tuple[float, float, float] = (0.0, 0.0, 0.0)  # sums of their count², count * total and total²

    @staticmethod
    def of(targets: NDArray[np.float64], episodes: NDArray[np.intp]) -> Moments:
        """The moments of some rows' targets, given the episode of each row."""
        origin = float(targets[0] + (targets - targets[0]).mean())  # exact if all are equal
        offsets = targets - origin
        counts, totals = np.bincount(episodes), np.bincount(episodes, offsets)
        by_episode = float(counts @ counts), float((counts * totals).sum()), float((totals**2).sum())
        sums = float(totals.sum()), float((offsets**2).sum())
        return Moments(len(targets), *sums, origin, float(targets.min()), float(targets.max()), by_episode)

    def added(self, kept: float, other: Moments) -> Moments:
        """These, faded to the share that is kept, with the others."""
        if not kept * self.count:
            return other
        shift = other.origin - self.origin
        first, second, third = (
            kept * own + theirs for own, theirs in zip(self.by_episode, other._shifted(shift), strict=True)
        )
        return Moments(
            kept * self.count + other.count,
            kept * self.total + other.total + shift * other.count,
            kept * self.squared + other.squared + shift * (2 * other.total + shift * other.count),
            self.origin,
            min(self.least, other.least),
            max(self.greatest, other.greatest),
            (first, second, third),
        )

    def _shifted(self, shift: float) -> tuple[float, float, float]:
        """`by_episode`, had every target been greater by so much."""
        counts, products, totals = self.by_episode
        return counts, products + shift * counts, totals + shift * (2 * products + shift * counts)

    @property
    def mean(self) -> float:
        return self.origin + self.total / self.count

    @property
    def squares(self) -> float:
        """Around the mean."""
        return max(self.squared - self.total**2 / self.count, 0) if self.count else 0.0

    @property
    def episodes(self) -> float:
        """The effective number of episodes: how many of equal length would be as informative."""
        return self.count**2 / self.by_episode[0] if self.by_episode[0] else 0.0

    @property
    def design_effect(self) -> float:
        """How many rows tell as much about the mean as one independent row would."""
        if not self.squares or self.episodes <= 1.001:
            return 1.0
        between = self._shifted(-self.total / self.count)[2] * self.episodes / (self.episodes - 1)
        return max(min(between / self.squares, self.count / self.episodes), 1)

    def has_drifted(self, batch: Moments) -> bool:
        """Whether a batch's mean is too far from this one's for chance."""
        if min(self.episodes, batch.episodes) < DRIFT_EPISODES:
            return False
        before, now = (one.design_effect * one.squares / one.count for one in (self, batch))
        error = math.sqrt(before / self.count + max(before, now) / batch.count)
        return abs(batch.mean - self.mean) > DRIFT * error + 1e-13 * abs(self.mean)

    def gain(self, count: float, total: float) -> float:
        """The fall in the sum of squares from splitting off examples with this count and total."""
        rest = self.count - count
        return (
            (total - count * self.total / self.count) ** 2 * self.count / (count * rest)
            if min(count, rest) > 1e-6
            else 0
        )

    def chance_of(self, count: float, total: float) -> float:
        """At most the chance that so many independent examples have so unusual a total, however skewed they are."""
        if 2 * count > self.count:
            count, total = self.count - count, self.total - total
        excess = total - count * self.total / self.count
        variance = count * (1 - count / self.count) * self.squares / self.count
        return bennett_bound(abs(excess), variance, self.greatest - self.mean if excess > 0 else self.mean - self.least)


def likeness(episodes: NDArray[np.intp], passing: NDArray[np.intp], share: float) -> float:
    """The correlation of a test's results within an episode, from the episodes of all rows and of those that pass."""
    counts = np.bincount(episodes)
    passed = np.bincount(passing, minlength=len(counts))
    squares = len(passing) * (1 - share) ** 2 + (len(episodes) - len(passing)) * share**2
    length = float(counts @ counts) / len(episodes)
    if length == 1 or not squares:
        return 1.0
    return min(max((float(((passed - share * counts) ** 2).sum()) / squares - 1) / (length - 1), 0), 1)
