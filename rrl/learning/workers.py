"""Plays batches in this process or in several. The results are the same, and in the same order."""

import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Self

from rrl.config.config import Config
from rrl.errors import RrlError
from rrl.worlds.problem import Problem
from rrl.worlds.world import Batch, Played

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

_WORTH_PROCESSES = 0.15  # seconds of play, before which starting processes would only slow things
_RETRIES = 2
_problem: Problem | None = None  # a worker's own


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, problem: Problem, jobs: int = 1) -> None:
        self.problem, self.jobs = problem, jobs
        self._pool: ProcessPoolExecutor | None = None
        self._seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._pool:
            pool, self._pool = self._pool, None
            for process in list(pool._processes.values()):  # they may be in the middle of long batches
                process.kill()
            pool.shutdown(cancel_futures=True)

    def play(self, batches: Iterable[Batch]) -> Iterator[Played]:
        waiting = deque(batches)
        while waiting and (self.jobs == 1 or len(waiting) == 1 or self._seconds < _WORTH_PROCESSES):
            started = time.perf_counter()
            played = self.problem.world.play(waiting.popleft())
            self._seconds += (time.perf_counter() - started) * max(1, len(waiting) / 4)
            yield played
        if waiting:
            yield from self._play_apart(waiting)

    def _play_apart(self, waiting: deque[Batch]) -> Iterator[Played]:
        from concurrent.futures.process import BrokenProcessPool

        for _ in range(_RETRIES + 1):
            try:
                futures = deque(self._submit(batch) for batch in waiting)
                while futures:
                    # Unpickled here, since only one thread may make terms.
                    played: Played = pickle.loads(futures.popleft().result())
                    waiting.popleft()
                    yield played
                return
            except BrokenProcessPool:
                self.close()
        raise RrlError("worker processes keep dying, perhaps for lack of memory; try --jobs 1")

    def _submit(self, batch: Batch) -> "Future[bytes]":
        if self._pool is None:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            self._pool = ProcessPoolExecutor(self.jobs, get_context("spawn"), _start_worker)
        # Processes start inside submit and inherit this mask, so Ctrl-C reaches only us.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return self._pool.submit(_play_in_worker, self.problem.config, self.problem.extra_clauses, batch)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker() -> None:
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _play_in_worker(config: Config, extra_clauses: str, batch: Batch) -> bytes:
    global _problem
    _problem = _problem or Problem(config, extra_clauses)
    return pickle.dumps(_problem.world.play(batch))
