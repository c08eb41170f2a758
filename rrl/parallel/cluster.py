"""Plays batches on the workers of a Dask scheduler."""

import itertools
import pickle
import re
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from rrl.errors import InputError, RrlError
from rrl.parallel import cluster_node
from rrl.parallel.cluster_archive import ProblemArchive
from rrl.parallel.worker_process import WorkerDied, WorkerFailed, WorkerProcess
from rrl.parallel.workers import Workers, ignore
from rrl.problem.problem import Problem
from rrl.worlds.world import Batch, Played

_PATIENCE = 2  # seconds between checks that the cluster has workers
_CLOSING_SECONDS = 2


@dataclass
class _Task:
    batch: Batch
    future: Any = None
    workers: frozenset[str] | None = None  # the only ones that may play it


class ClusterWorkers(Workers):
    """Plays batches on a Dask cluster, with the same results as locally. `jobs` counts only the threads that grow
    trees.

    Dask cannot tell a batch that kills workers from one that was unlucky in them. So a batch whose workers are all lost
    is played on this machine, by a process that stands in for a worker, and only its death is an error.
    """

    def __init__(self, problem: Problem, address: str, jobs: int = 1, warn: Callable[[str], None] = ignore) -> None:
        super().__init__(problem, jobs, warn)
        self._address, self._run, self._warn_once = address, uuid.uuid4().hex, cache(warn)
        self._files = pickle.dumps(ProblemArchive.of(problem))
        self._refused: set[str] = set()
        self._stand_in: WorkerProcess | None = None
        self._had_workers = self._has_played = self._is_alone = False
        self._client = _connect(address)
        self._send_files()

    def _send_files(self) -> None:
        def arrived(_: object) -> None:
            self._had_workers = True

        # A task, not scattered data, so that the scheduler can make it again when a worker is lost.
        self._archive = self._client.submit(bytes, self._files, key=f"problem-{uuid.uuid4().hex}")
        self._archive.add_done_callback(arrived)

    def close(self) -> None:
        if self._stand_in:
            self._stand_in.close()
        if self._client.status == "running":
            with suppress(OSError):  # idle players end by themselves, later
                self._archive.cancel()  # and so every batch
                self._client.run(cluster_node.end_run, self._run, on_error="ignore", callback_timeout=_CLOSING_SECONDS)
        with suppress(OSError):
            self._client.close(timeout=_CLOSING_SECONDS)

    def play(self, batches: Iterable[Batch]) -> Iterator[Played]:
        tasks = deque(map(_Task, batches))
        try:
            self._submit(tasks)
            while tasks:
                played: Played = pickle.loads(self._first_result(tasks))
                tasks.popleft()
                yield played
        except WorkerFailed as failure:
            # If the problem is at fault, this raises its error with our own paths.
            self.problem.world.play(tasks[0].batch)
            raise RrlError(f"a worker of the cluster cannot play this problem: {failure}") from None
        except RrlError:
            raise
        except Exception as error:
            raise RrlError(f"the cluster at {self._address} failed: {error}") from None

    def _fit_workers(self) -> frozenset[str]:
        return frozenset(self._client.nthreads()) - self._refused

    def _submit(self, tasks: Iterable[_Task]) -> None:
        """Submit those that are new, that have failed, or that are bound to other workers than there are now."""
        if self._archive.status == "error":
            self._send_files()
        workers = self._fit_workers() if self._refused else None
        for task in tasks:
            status = task.future.status if task.future else "error"
            if status == "error" or (status != "finished" and task.workers != workers):
                arguments = self._run, self._archive, pickle.dumps(task.batch)
                task.future = self._client.submit(
                    cluster_node.play, *arguments, pure=False, workers=list(workers) if workers else None
                )
                task.workers = workers

    def _first_result(self, tasks: deque[_Task]) -> bytes:
        from distributed import KilledWorker

        while True:
            if self._is_alone:
                if not self._fit_workers():
                    return self._play_here(tasks[0].batch)
                self._is_alone = False
                self._submit(tasks)
            try:
                result = bytes(tasks[0].future.result(timeout=_PATIENCE))
                self._has_played = True
                return result
            except KilledWorker, WorkerDied:
                self._submit(itertools.islice(tasks, 1, None))
                return self._play_here(tasks[0].batch)
            except cluster_node.WorkerIncompatible as unfit:
                worker, reason = unfit.args
                self._refused.add(worker)
                if not self._has_played and not self._fit_workers():
                    raise WorkerFailed(reason) from None
                self._warn_once(f"going on without the worker {worker}: {reason}")
            except TimeoutError:
                pass
            if self._fit_workers():
                self._submit(tasks)
            else:
                self._is_alone = self._had_workers
                meanwhile = "playing here until there is" if self._is_alone else "waiting for"
                self._warn_once(f"the cluster has no workers; {meanwhile} one, such as: dask worker {self._address}")

    def _play_here(self, batch: Batch) -> bytes:
        self._stand_in = self._stand_in or WorkerProcess(cluster_node.__name__)
        try:
            return self._stand_in.ask(pickle.dumps((self._run, self._files, pickle.dumps(batch))))
        except WorkerDied:
            raise RrlError(
                "a batch of episodes kills each process that plays it, on this machine too; "
                "the problem's code may crash, or need too much memory"
            ) from None


def _connect(address: str) -> Any:
    # For an in-process address, Dask would look up its own by way of a public one.
    if not re.fullmatch(r"((tcp|tls)://)?[^/]+:\d{1,5}", address):
        raise InputError(f"--cluster {address}: expected an address such as tcp://HOST:8786")
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--cluster needs Dask; run: pip install 'dask[distributed]'") from None
    try:
        return Client(address, set_as_default=False, direct_to_workers=False)  # type: ignore[no-untyped-call]
    except OSError:
        raise RrlError(f"no Dask scheduler answers at {address}; start one with: dask scheduler") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"--cluster {address}: {error}") from None
