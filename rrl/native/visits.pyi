from array import array
from typing import Any

def expected_visits(
    row_starts: Any,
    edge_starts: Any,
    targets: Any,
    chances: Any,
    taken: Any,
    starts: Any,
    discount: float,
    horizon: int,
    negligible: float,
) -> tuple[array[float], float]: ...
