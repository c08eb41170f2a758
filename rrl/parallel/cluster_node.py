"""What runs on a Dask worker. Prolog serves one thread a process, so each busy thread gets a child process."""

import pickle
import shutil
import sys
import tempfile
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

from rrl.errors import RrlError
from rrl.parallel.cluster_archive import ProblemArchive
from rrl.parallel.worker_process import WorkerDied, WorkerFailed, WorkerProcess, send, take_pipes

_IDLE_SECONDS = 60  # a client that was killed never says that it is done
_TRIES = 3

_lock = threading.Lock()
_children: set[_Child] = set()
_ended: deque[str] = deque(maxlen=1000)  # runs, whose cancelled batches may still arrive
_unfit: dict[str, str] = {}  # why this machine cannot play a run


class WorkerIncompatible(Exception):
    """A worker cannot load the problem, or would get other results. The arguments are its address and the reason."""


class _Child:
    def __init__(self, run: str) -> None:
        self.run, self.process, self.loaded = run, WorkerProcess(), False
        self.folder = Path(tempfile.mkdtemp(prefix="rrl-"))
        self.idle: threading.Timer | None = None

    def play(self, archive: ProblemArchive, batch: bytes) -> bytes:
        if not self.loaded:
            try:
                self.process.ask(pickle.dumps(archive.unpack(self.folder)))
            except (WorkerFailed, RrlError, OSError) as failure:
                _unfit[self.run] = str(failure)
                raise WorkerFailed(str(failure)) from None
            self.loaded = True
        return self.process.ask(batch)

    def close(self) -> None:
        self.process.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def play(run: str, archive: bytes, batch: bytes) -> bytes:
    """The Dask task: the pickled result of a pickled batch."""
    from distributed import get_worker

    try:
        if run not in _unfit:
            return _play(run, archive, batch)
    except WorkerFailed:
        if run not in _unfit:
            raise
    raise WorkerIncompatible(get_worker().address, _unfit[run])


def serve() -> None:
    """Stand in for a Dask worker, as a `WorkerProcess` whose requests are the pickled arguments of `play`."""
    requests, replies = take_pipes()
    with suppress(EOFError, BrokenPipeError):
        while True:
            try:
                send(replies, _play(*pickle.loads(pickle.load(requests))))
            except WorkerDied:
                sys.exit(1)
            except WorkerFailed as failure:
                send(replies, str(failure))


def _play(run: str, archive: bytes, batch: bytes) -> bytes:
    for _ in range(_TRIES):
        child = _take(run)
        try:
            played = child.play(pickle.loads(archive), batch)
        except WorkerDied as death:
            cause = death
            _dismiss(child)
        except BaseException:
            _dismiss(child)
            raise
        else:
            _rest(child)
            return played
    raise cause


def end_run(run: str) -> None:
    with _lock:
        _ended.append(run)
        _unfit.pop(run, None)
        children = {child for child in _children if child.run == run}
        _children.difference_update(children)
    for child in children:
        if child.idle:
            child.idle.cancel()
            child.close()
        else:
            child.process.kill()  # the thread that is waiting for it closes it


def _take(run: str) -> _Child:
    with _lock:
        if run in _ended:
            raise WorkerFailed("the run has ended")
        child = next((child for child in _children if child.run == run and child.idle), None) or _Child(run)
        _children.add(child)
        if child.idle:
            child.idle.cancel()
        child.idle = None
    return child


def _rest(child: _Child) -> None:
    def expire() -> None:
        with _lock:
            if child.idle is not timer:
                return
            _children.discard(child)
        child.close()

    timer = threading.Timer(_IDLE_SECONDS, expire)
    timer.daemon = True
    with _lock:
        if child.run not in _ended:
            child.idle = timer
            timer.start()
            return
    _dismiss(child)


def _dismiss(child: _Child) -> None:
    with _lock:
        _children.discard(child)
    child.close()
