from collections.abc import Sequence
from typing import Any

class RuleSearch:
    work: float
    def __init__(self, columns: Any, states: Any, regrets: Any) -> None: ...
    def best(
        self,
        weights: Any,
        fallbacks: Any,
        sizes: Any,
        allowed: Any,
        caution: float,
        price: float,
        to_beat: float,
        width: int,
        depth: int,
        beginnings: Sequence[Sequence[int]] = ...,
    ) -> tuple[float, tuple[int, ...]] | None: ...
