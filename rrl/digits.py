"""How many digits a value needs, so that neither the scale of values nor an offset hides their differences."""

import math
from collections.abc import Iterable
from itertools import pairwise

_MOST_DIGITS = 17  # enough for any float


def _text(value: float, span: float, digits: int) -> str:
    shared = math.log10(abs(value)) - math.log10(span) if 0 < span < abs(value) < math.inf else 0
    return f"{value:z.{min(digits + int(shared), _MOST_DIGITS)}g}"


def rounded(value: float, span: float, digits: int = 12) -> float:
    """So many digits, beyond the leading ones that all values within `span` of each other share."""
    return float(_text(value, span, digits))


def value_texts(values: Iterable[float]) -> dict[float, str]:
    """Each value in four digits, or in more where those would not tell it from a clearly different one."""
    ordered = sorted(set(values))
    span = ordered[-1] - ordered[0] if ordered else 0
    gaps = [math.inf, *(higher - lower for lower, higher in pairwise(ordered)), math.inf]
    # A gap that is tiny beside the span is mere detail, unless the whole parts differ.
    return {
        value: _text(value, min(span, 100 * gap) if gap >= 1 else span, 4)
        for value, gap in zip(ordered, map(min, pairwise(gaps)), strict=False)
    }
