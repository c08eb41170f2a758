"""What runs inside a worker process."""

import os
import pickle
import shutil
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, NamedTuple

from rrl.errors import RrlError
from rrl.learning.worker_process import send

if TYPE_CHECKING:
    from rrl.config.config import Config
    from rrl.worlds.problem import Problem


class Recipe(NamedTuple):
    """How to load a problem again in another process."""

    config: Config
    extra_clauses: str
    digest: str
    folder: Path  # relative paths start here
    scratch: Path | None = None  # removed if the parent dies

    @classmethod
    def of(cls, problem: Problem) -> Recipe:
        return cls(problem.config, problem.extra_clauses, problem.digest, Path.cwd())

    def load(self) -> Problem:
        from rrl.worlds.problem import Problem

        os.chdir(self.folder)
        problem = Problem(self.config, self.extra_clauses)
        if problem.digest != self.digest:
            raise RrlError("the problem's files have changed since it was loaded")
        problem.world  # noqa: B018 (so that the worker is ready when it says so)
        return problem


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The problem's own code must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        recipe: Recipe = pickle.loads(pickle.load(requests))
    except EOFError, pickle.UnpicklingError:
        sys.exit(1)
    batches: SimpleQueue[bytes] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(requests, batches, recipe.scratch), daemon=True)
    listener.start()
    try:
        problem = recipe.load()
    except Exception as error:
        _reply(replies, _text_of(error))
    else:
        _reply(replies, b"")
        while True:
            _reply(replies, _play(problem, batches.get()))
    listener.join()


def _play(problem: Problem, batch: bytes) -> bytes | str:
    try:
        return pickle.dumps(problem.world.play(pickle.loads(batch)), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        return _text_of(error)


def _text_of(error: Exception) -> str:
    return str(error) or type(error).__name__


def _reply(replies: IO[bytes], reply: bytes | str) -> None:
    with suppress(BrokenPipeError):  # the listener is about to notice too
        send(replies, reply)


def _listen(requests: IO[bytes], batches: SimpleQueue[bytes], scratch: Path | None) -> None:
    """The pipe closes when the parent dies, and then this ends the process, even in the middle of a batch."""
    try:
        while True:
            batches.put(pickle.load(requests))
    finally:
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(os.getpid(), signal.SIGKILL)
