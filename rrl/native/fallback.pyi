from collections.abc import Callable
from typing import Any

from rrl.native.joins import Fallback

class PrologCaller(Fallback):
    recalls: bool
    def __init__(self, asker: object, complain: Callable[[Any], object]) -> None: ...
