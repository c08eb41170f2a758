"""The two kinds of failure that users see without a traceback, and the kind of warning."""

from collections.abc import Iterable
from os import PathLike


class RrlError(Exception):
    """A failure that is not the input's fault. Commands exit with 1."""


class InputError(RrlError):
    """Bad input, with its file and line where they are known. Commands exit with 2."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(message, path, line)
        self.message, self.path, self.line = message, path, line

    def __str__(self) -> str:
        return f"{place(self.path, self.line)}{self.message}"


class RrlWarning(UserWarning):
    """What a command would print as a warning."""


def place(path: str | PathLike[str] | None, line: int | None) -> str:
    """The `file:line: ` that starts a message."""
    if not path:
        return ""
    return f"{path}:{line}: " if line else f"{path}: "


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else all of them."""
    from difflib import get_close_matches

    choices = sorted(set(known))
    nearest = get_close_matches(name, choices, n=1)
    if nearest:
        return f"; did you mean {nearest[0]}?"
    return f"; choose from {', '.join(choices)}" if choices else ""
