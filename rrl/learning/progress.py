"""How long work tells its caller where it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float, float | None, str], None]  # done, out of, and a few words


def silent(done: float, total: float | None, note: str) -> None:
    pass
