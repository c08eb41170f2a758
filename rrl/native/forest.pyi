from array import array
from collections.abc import Callable, Sequence
from typing import Any

from rrl.native.examples import Examples
from rrl.native.joins import Machine

class Forest:
    def __init__(self, machine: Machine, widen: Callable[[int, int], int]) -> None: ...
    def __len__(self) -> int: ...
    def add_test(
        self, entry: int, inputs: Sequence[int], output_count: int, numeric: bool, per_row: bool
    ) -> tuple[int, int]: ...
    def add_node(
        self, threshold: float, test: int = -1, at_most: bool = False, yes: int = 0, no: int = 0, bit: int = 0
    ) -> None: ...
    def predict(self, roots: Sequence[int], examples: Examples, rows: Any, leaves: bool) -> array[Any]: ...
