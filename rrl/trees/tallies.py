"""Sums over sets of examples, and the errors that follow from them, for classes and for numbers alike."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import Protocol

Tally = tuple[float, ...]


def added(first: Tally, second: Tally, factor: float = 1) -> Tally:
    return tuple(one + factor * other for one, other in zip(first, second, strict=True))


class Targets(Protocol):
    """The targets of some examples, classes or numbers, with what pruning and discretisation ask of any subset."""

    def tally(self, indices: Iterable[int], weights: Sequence[float] | None = None) -> Tally:
        """The sums of these examples. There is a weight for every example, given or not."""

    def size(self, tally: Tally) -> float: ...

    def value(self, tally: Tally) -> float:
        """What a leaf of these examples predicts."""

    def node_sums(self, tally: Tally) -> tuple[float, ...]: ...

    def error(self, tally: Tally, value: float) -> float:
        """The wrong classes, or the sum of squared errors, of predicting this value."""

    def pessimistic_error(self, tally: Tally, confidence: float) -> float:
        """The error of a leaf on as many new examples, which is exceeded with a chance of `confidence`."""

    def bits(self, *parts: Tally) -> float:
        """The length of a code for the targets, given which part each example is in."""

    def model_bits(self, whole: Tally, low: Tally, high: Tally) -> float:
        """What it costs to describe two parts instead of the whole."""


class Classes:
    """A tally counts the examples of each class."""

    def __init__(self, classes: Sequence[int], count: int) -> None:
        self._classes, self._count = classes, count

    def tally(self, indices: Iterable[int], weights: Sequence[float] | None = None) -> Tally:
        counts = [0.0] * self._count
        for index in indices:
            counts[self._classes[index]] += weights[index] if weights else 1
        return tuple(counts)

    def size(self, tally: Tally) -> float:
        return sum(tally)

    def value(self, tally: Tally) -> float:
        return tally.index(max(tally))

    def node_sums(self, tally: Tally) -> tuple[float, ...]:
        return tally

    def error(self, tally: Tally, value: float) -> float:
        return sum(tally) - tally[int(value)]

    def pessimistic_error(self, tally: Tally, confidence: float) -> float:
        size, wrong = sum(tally), sum(tally) - max(tally)
        if not wrong:
            return size * (1 - float(confidence ** (1 / size))) if size else 0
        # Wilson's upper bound on a binomial rate, corrected for continuity.
        deviate, rate = NormalDist().inv_cdf(1 - confidence), (wrong + 0.5) / size
        spread = deviate * math.sqrt(rate * (1 - rate) / size + deviate**2 / (4 * size**2))
        return max(wrong, size * (rate + deviate**2 / (2 * size) + spread) / (1 + deviate**2 / size))

    def bits(self, *parts: Tally) -> float:
        return sum(count * math.log2(sum(tally) / count) for tally in parts for count in tally if count > 1e-9)

    def model_bits(self, whole: Tally, low: Tally, high: Tally) -> float:
        def present(tally: Tally) -> int:
            return sum(count > 1e-9 for count in tally)

        def table(tally: Tally) -> float:
            return present(tally) * self.bits(tally) / sum(tally)

        return math.log2(max(3 ** present(whole) - 2, 1)) - table(whole) + table(low) + table(high)


class Numbers:
    """A tally has the count, the sum and the sum of squares, around the mean of all the examples."""

    def __init__(self, values: Sequence[float]) -> None:
        self._mean = math.fsum(values) / len(values)
        self._offsets = [float(value) - self._mean for value in values]
        self._variance = math.fsum(offset * offset for offset in self._offsets) / len(values)

    def tally(self, indices: Iterable[int], weights: Sequence[float] | None = None) -> Tally:
        count = total = squared = 0.0
        for index in indices:
            weight, offset = weights[index] if weights else 1, self._offsets[index]
            count, total, squared = count + weight, total + weight * offset, squared + weight * offset * offset
        return count, total, squared

    def size(self, tally: Tally) -> float:
        return tally[0]

    def value(self, tally: Tally) -> float:
        # Adding the mean back leaves dust where the value should be 0.
        value = self._mean + tally[1] / tally[0]
        return value if abs(value) > 1e-12 * abs(self._mean) else 0.0

    def _squares(self, tally: Tally) -> float:
        return max(tally[2] - tally[1] ** 2 / tally[0], 0) if tally[0] else 0

    def node_sums(self, tally: Tally) -> tuple[float, ...]:
        return tally[0], self._squares(tally)

    def error(self, tally: Tally, value: float) -> float:
        offset = value - self._mean
        return tally[2] - 2 * offset * tally[1] + offset * offset * tally[0]

    def pessimistic_error(self, tally: Tally, confidence: float) -> float:
        size = tally[0]
        if not size:
            return 0
        # Wilson and Hilferty's quantile of chi-squared. One imagined example with the variance of all keeps a leaf
        # of one or two from looking perfect.
        ninth = 2 / (9 * size)
        quantile = size * max(1 - ninth + NormalDist().inv_cdf(confidence) * math.sqrt(ninth), 0.1) ** 3
        return (size + 1) * (self._squares(tally) + self._variance) / quantile

    def bits(self, *parts: Tally) -> float:
        """Up to a constant, under normal distributions of one variance, with the same imagined example."""
        return sum(map(self.size, parts)) / 2 * math.log2(sum(map(self._squares, parts)) + (self._variance or 1))

    def model_bits(self, whole: Tally, low: Tally, high: Tally) -> float:
        """The bits that a cut adds to the model: the cost of stating a second mean."""
        return math.log2(max(whole[0], 2)) / 2
