"""The job in hand: one command, or one call of the Python API."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from rrl.errors import RrlWarning


def python_warning(message: str) -> None:
    """Issue an RrlWarning, at the line that called rrl."""
    warnings.warn(message, RrlWarning, skip_file_prefixes=(str(Path(__file__).parent),))


@dataclass(frozen=True)
class Job:
    """What one command or call needs besides its arguments: how to talk to its user, and what it must not replace."""

    warn: Callable[[str], None] = python_warning
    tell: Callable[[str], None] = lambda news: None  # such as which problem was loaded
    is_command: bool = False  # then all its calls of the API are one job, and each of its settings must have an effect
    settings: set[str] = field(default_factory=set)  # the keys that a command was given
    inputs: set[Path] = field(default_factory=set)  # the files that it has read so far
    figures: dict[str, object] = field(default_factory=dict)  # that a command prints, but a function does not return


_current: ContextVar[Job | None] = ContextVar("job", default=None)


@contextmanager
def running(job: Job) -> Iterator[None]:
    with _current.set(job):
        yield


def current_job() -> Job:
    """Outside any job, a blank one that is not kept."""
    return _current.get() or Job()
