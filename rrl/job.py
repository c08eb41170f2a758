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
    """How a job warns its user, and the files that it has read so far, which its outputs must not replace."""

    warn: Callable[[str], None] = python_warning
    inputs: set[Path] = field(default_factory=set)


_current: ContextVar[Job | None] = ContextVar("job", default=None)


@contextmanager
def new_job(warn: Callable[[str], None] = python_warning) -> Iterator[None]:
    with _current.set(Job(warn)):
        yield


def current_job() -> Job:
    """Outside any job, a blank one that is not kept."""
    return _current.get() or Job()
