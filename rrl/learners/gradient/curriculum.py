"""Small starts first, and larger ones as those are solved."""

import math
from collections.abc import Sequence

from rrl.worlds.world import Outcome

FIRST_STARTS, GROWTH, SOLVED = 10, 7 / 6, 0.7


def admitted_after(admitted: int, sizes: Sequence[int], outcomes: Sequence[Outcome], elapsed: float) -> int:
    """How many of the smallest starts to sample next."""
    middle = sizes[min(admitted, len(sizes)) // 2]
    upper = [outcome.result == "win" for outcome in outcomes if outcome.size >= middle and outcome.end != "budget"]
    if upper and sum(upper) >= SOLVED * len(upper):
        admitted = math.ceil(admitted * GROWTH)
    # Some goals are never reached that often, so the second half of training lets everything in by degrees.
    return min(max(admitted, int(len(sizes) * (elapsed - 0.5) / 0.3)), len(sizes))
