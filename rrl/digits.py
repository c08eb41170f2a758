"""How many digits a value needs, so that neither the scale of values nor an offset hides their differences."""

import math
from collections.abc import Collection

_MOST_DIGITS = 17  # enough for any float


def _text(value: float, span: float, digits: int) -> str:
    shared = math.log10(abs(value)) - math.log10(span) if 0 < span < abs(value) < math.inf else 0
    return f"{value:.{min(digits + int(shared), _MOST_DIGITS)}g}"


def rounded(value: float, span: float, digits: int = 12) -> float:
    """So many digits, beyond the leading ones that all values within `span` of each other share."""
    return float(_text(value, span, digits))


def shown(value: float, others: Collection[float]) -> str:
    """Four digits, or more where those would not tell the value from a clearly different one among `others`."""
    gap = min((abs(value - other) for other in others if other != value), default=0)
    span = max(others, default=0) - min(others, default=0)
    # A gap that is tiny beside the span is mere detail, unless the whole parts differ.
    return _text(value, min(span, 100 * gap) if gap >= 1 else span, 4)
