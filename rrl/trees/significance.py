"""Whether a split explains more variance than chance would."""

import math


def f_test(gain: float, squares: float, count: float) -> float:
    """The chance of so great a fall in the sum of squares by luck, by the F-test with 1 and count - 2 degrees."""
    freedom, left = count - 2, squares - gain
    if freedom <= 0 or gain <= 0:
        return 1.0
    if left <= 1e-12 * squares:
        return 0.0
    # Wallace's transformation of Student's t to a normal deviate.
    deviate = math.sqrt(freedom * math.log1p(gain / left)) * (8 * freedom + 1) / (8 * freedom + 3)
    return math.erfc(deviate / math.sqrt(2))


def bennett_bound(excess: float, variance: float, reach: float) -> float:
    """At most the chance that a sum with this variance exceeds its mean by so much, if no term does by over `reach`.

    Unlike the F-test, it holds for skewed terms such as rare rewards (Bennett's inequality).
    """
    if min(excess, variance, reach) <= 0:
        return 1.0
    ratio = reach * excess / variance
    return math.exp(-variance / reach**2 * ((1 + ratio) * math.log1p(ratio) - ratio))
