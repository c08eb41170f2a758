"""Thresholds for numbers, chosen before growth by Fayyad and Irani's recursive splitting."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate

from rrl.logic.terms import Term, is_number
from rrl.trees.split_search import SplitSearch
from rrl.trees.tallies import Targets, added
from rrl.trees.tg_values import sampled_numbers

Sample = set[tuple[int, float]]  # the index of an example, and one of its numbers


def entropy_cuts(sample: Sample, targets: Targets, most: int, stop_early: bool = True) -> tuple[float, ...]:
    """Best first, the cuts that shorten the description of the targets. Without `stop_early`, all that gain anything.

    An example's weight is shared among its numbers. The first cut is always made, since a number that says little by
    itself may say much below another test.
    """
    counts = Counter(index for index, _ in sample)
    weights = [1 / (counts[index] or 1) for index in range(max(counts, default=-1) + 1)]
    holders = defaultdict(list)
    for index, number in sorted(sample):
        holders[number].append(index)
    numbers = sorted(holders)
    below = list(
        accumulate((targets.tally(holders[one], weights) for one in numbers), added, initial=targets.tally(()))
    )
    queue: list[tuple[float, int, int, int]] = []

    def search(start: int, stop: int, forced: bool = False) -> None:
        if stop - start < 2:
            return
        whole = added(below[stop], below[start], -1)
        parts = {
            at: (added(below[at], below[start], -1), added(below[stop], below[at], -1)) for at in range(start + 1, stop)
        }
        at = min(parts, key=lambda at: targets.bits(*parts[at]))
        saved = targets.bits(whole) - targets.bits(*parts[at])
        cost = math.log2(max(targets.size(whole) - 1, 1)) + targets.model_bits(whole, *parts[at])
        if forced or saved > max(cost * stop_early, 1e-9):
            heapq.heappush(queue, (-saved, start, at, stop))

    search(0, len(numbers), forced=True)
    cuts: list[float] = []
    while queue and len(cuts) < most:
        _, start, at, stop = heapq.heappop(queue)
        cuts.append(_between(numbers[at - 1], numbers[at]))
        search(start, at)
        search(at, stop)
    return tuple(sorted(cuts))


def equal_frequency_cuts(sample: Sample, most: int) -> tuple[float, ...]:
    """Cuts into intervals that hold about as many numbers each."""
    counts = Counter(number for _, number in sample)
    numbers = sorted(counts)
    below = list(accumulate(counts[number] for number in numbers))
    shares = (len(sample) * part / (most + 1) for part in range(1, most + 1)) if len(numbers) > 1 else ()
    places = {min(range(1, len(numbers)), key=lambda at: abs(below[at - 1] - share)) for share in shares}
    return tuple(_between(numbers[at - 1], numbers[at]) for at in sorted(places))


def _between(low: float, high: float) -> float:
    middle = float(f"{(low + high) / 2:.12g}")
    return middle if low < middle < high else high


def numbers_in(indices: Sequence[int], terms: Sequence[Term]) -> Sample:
    return {
        (index, term) for index, term in zip(indices, terms, strict=True) if is_number(term) and math.isfinite(term)
    }


def discretised(search: SplitSearch, targets: Targets, most: int) -> dict[Hashable, tuple[Term, ...]]:
    """Thresholds for each `#Type` argument and numeric type for which the bias lists none."""
    samples: dict[Hashable, Sample] = defaultdict(set)
    for key, found in sampled_numbers(search):
        samples[key] |= numbers_in(*found)
    return {key: entropy_cuts(sample, targets, most) for key, sample in samples.items()}
