"""Means from samples, and how sure they are."""

import math
from collections.abc import Sequence

_Z = 1.959964  # for 95% intervals
_FIRST_T = (12.706205, 4.302653, 3.182446, 2.776445)  # Student's t, by degrees of freedom


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def standard_error(values: Sequence[float]) -> float:
    """Of the mean; 0 for a single value."""
    centre = mean(values)
    return math.hypot(*(value - centre for value in values)) / math.sqrt(len(values) * max(len(values) - 1, 1))


def margin(values: Sequence[float]) -> float:
    """Half the width of the mean's 95% interval."""
    return _student(max(len(values) - 1, 1)) * standard_error(values)


def _student(freedom: int) -> float:
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    # The Cornish-Fisher expansion, within 0.1% from five degrees of freedom.
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / float(freedom**power) for power, term in enumerate(terms, 1))


def wilson(hits: int, count: int) -> list[float]:
    """The 95% interval of a rate."""
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return [0.0 if hits == 0 else centre - half, 1.0 if hits == count else centre + half]
