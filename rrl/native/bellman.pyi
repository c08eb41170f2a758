from array import array
from typing import Any

ENDLESS_STEPS: float

def action_values(
    states: Any, pairs: Any, rewards: Any, successors: Any, discount: float, weights: Any = None
) -> array[float]: ...
