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
from rrl.parallel.worker_process import send, take_pipes

if TYPE_CHECKING:
    from rrl.bias.modes import Bias
    from rrl.config.config import Config
    from rrl.problem.problem import Problem


class ProblemSpec(NamedTuple):
    """How to load a problem again in another process."""

    config: Config
    extra_clauses: str
    digest: str
    folder: Path  # relative paths start here
    import_folders: tuple[Path, ...] = ()  # of the user's Python modules
    scratch: Path | None = None  # removed if the parent dies
    draws: dict[str, str] | None = None  # of the parent's generators, if it is on another machine
    derived_bias: Bias | None = None  # which takes play to derive

    @classmethod
    def of(cls, problem: Problem) -> ProblemSpec:
        folders = tuple(problem.environment.import_folders) if problem.environment else ()
        derived = problem.language.bias if problem.language.bias.is_derived else None
        return cls(problem.config, problem.extra_clauses, problem.digest, Path.cwd(), folders, derived_bias=derived)

    def load(self) -> Problem:
        from rrl.parallel.cluster_draws import sample_draws
        from rrl.problem.problem import Problem

        os.chdir(self.folder)
        sys.path[:0] = map(str, self.import_folders)
        problem = Problem(self.config, self.extra_clauses, self.derived_bias)
        if problem.digest != self.digest:
            raise RrlError("the problem's files have changed since it was loaded")
        for name, sample in sample_draws(problem).items() if self.draws else ():
            if self.draws and self.draws[name] != sample:
                raise RrlError(f"the two machines get different random numbers from {name}")
        problem.world  # noqa: B018 (so that the worker is ready when it says so)
        return problem


def serve() -> None:
    requests, replies = take_pipes()
    try:
        spec: ProblemSpec = pickle.loads(pickle.load(requests))
    except EOFError, pickle.UnpicklingError:
        sys.exit(1)
    batches: SimpleQueue[bytes] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(requests, batches, spec.scratch), daemon=True)
    listener.start()
    try:
        problem = spec.load()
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
