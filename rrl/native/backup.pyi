from array import array
from typing import Any

from rrl.native.examples import Examples

class Identities:
    def of_states(self, examples: Examples) -> array[int]: ...
    def of_pairs(self, examples: Examples, rows: Any) -> array[int]: ...

def back_up(examples: Examples, discount: float, priors: Any = None) -> None: ...
