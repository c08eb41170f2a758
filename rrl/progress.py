"""How long work tells its caller where it is."""

from collections.abc import Callable

type Progress = Callable[[float, float | None, str], None]  # done, out of, and a few words


def silent(done: float, total: float | None, note: str) -> None:
    pass
