"""Plays batches in this process and in others. The results are the same, and in the same order."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Self

from rrl.parallel.worker_loop import ProblemSpec
from rrl.parallel.worker_process import WorkerDied, WorkerFailed, WorkerProcess
from rrl.problem.problem import Problem
from rrl.worlds.world import Batch, Played

_LIVES = 3  # deaths in a row, after which a worker is not replaced


def ignore(warning: str) -> None:
    """For callers who want no warnings."""


class _Job:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.result: bytes | Played | Exception | None = None


class Workers:
    """Plays batches on `jobs` cores, and gives the results in order. They are the same for any number of jobs.

    This process is one of the jobs: it plays whenever the next result is not in, so it never waits for a worker to
    start. A worker that dies is replaced, and its batch is played again.
    """

    def __init__(self, problem: Problem, jobs: int = 1, warn: Callable[[str], None] = ignore) -> None:
        self.problem, self.jobs, self.warn = problem, jobs, warn
        self._changed = threading.Condition()  # guards all below, and tells of each result
        self._waiting: deque[_Job] = deque()
        self._drivers: list[threading.Thread] = []
        self._processes: set[WorkerProcess] = set()
        self._closed = False
        self._spec = pickle.dumps(ProblemSpec.of(problem)) if jobs > 1 else b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for process in self._processes:  # they may be in the middle of long batches
                process.kill()
            self._changed.notify_all()
        for driver in self._drivers:
            driver.join()
        self._drivers, self._closed = [], False

    def play(self, batches: Iterable[Batch]) -> Iterator[Played]:
        jobs = deque(map(_Job, batches))
        with self._changed:
            self._waiting.extend(jobs)
            self._changed.notify_all()
        try:
            while len(self._drivers) < min(self.jobs, len(jobs)) - 1:
                driver = threading.Thread(target=self._drive, daemon=True)
                driver.start()
                self._drivers.append(driver)
            while jobs:
                yield self._finish(jobs[0])
                jobs.popleft()
        finally:
            unwanted = set(jobs)
            with self._changed:
                self._waiting = deque(job for job in self._waiting if job not in unwanted)

    def _finish(self, job: _Job) -> Played:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: job.result is not None or self._waiting)
                if job.result is not None:
                    break
                own = self._waiting.popleft()
            try:
                own.result = self.problem.world.play(own.batch)
            except Exception as error:
                own.result = error  # raised in its turn, so that the first error is the same for any `jobs`
        if isinstance(job.result, WorkerFailed):
            return self.problem.world.play(job.batch)  # which raises the error itself, not just its text
        if isinstance(job.result, Exception):
            raise job.result
        played: Played = pickle.loads(job.result) if isinstance(job.result, bytes) else job.result
        return played

    def _drive(self) -> None:
        """Keep one worker process busy, from a thread of its own."""
        deaths = 0
        while deaths < _LIVES:
            try:
                with self._process() as process:
                    process.ask(self._spec)
                    while self._serve(process):
                        deaths = 0
                return
            except WorkerDied as cause:
                if self._closed:
                    return
                deaths += 1
                remedy = "starting another" if deaths < _LIVES else "going on without it"
                self.warn(f"a worker process died ({cause}); nothing is lost, {remedy}")
            except (WorkerFailed, OSError) as cause:
                self.warn(f"going on without a worker process that cannot start: {cause}")
                return

    @contextmanager
    def _process(self) -> Iterator[WorkerProcess]:
        with closing(WorkerProcess()) as process:
            with self._changed:
                self._processes.add(process)
                if self._closed:
                    process.kill()
            try:
                yield process
            finally:
                with self._changed:
                    self._processes.remove(process)

    def _serve(self, process: WorkerProcess) -> bool:
        """Have the process play the next batch. False if there will be no more."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._waiting)
            if self._closed:
                return False
            job = self._waiting.popleft()
        try:
            job.result = process.ask(pickle.dumps(job.batch))
        except WorkerFailed as failure:
            job.result = failure
        finally:
            with self._changed:
                if job.result is None:
                    self._waiting.appendleft(job)
                self._changed.notify_all()
        return True
