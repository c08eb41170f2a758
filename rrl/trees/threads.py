"""Threads that share a pass over a node's rows."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from rrl.compiler.compiler import Compiler
from rrl.native.joins import Machine, NeedsProlog

_PIECES_A_THREAD = 4


class RowThreads:
    """Runs a pass over a range of rows in several threads, each with a machine of its own.

    Only the calling thread can ask Prolog. So once a pass needs Prolog, it and all later ones run there alone.
    """

    def __init__(self, compiler: Compiler, jobs: int) -> None:
        self._own, self._jobs = compiler.machine, jobs
        self._needs_prolog = False
        if jobs > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._threads = ThreadPoolExecutor(jobs)
            self._idle = [Machine(compiler.program) for _ in range(jobs)]

    def share[T](self, work: Callable[[Machine, int, int], T], start: int, stop: int, least: int) -> list[T]:
        """Run the work on pieces of a range, each of at least `least` rows."""
        pieces = min(self._jobs * _PIECES_A_THREAD, (stop - start) // least)
        if self._jobs > 1 and pieces > 1 and not self._needs_prolog:
            cuts = [start + (stop - start) * piece // pieces for piece in range(pieces + 1)]
            futures = [self._threads.submit(self._run, work, first, end) for first, end in pairwise(cuts)]
            errors = [future.exception() for future in futures]
            self._needs_prolog = any(isinstance(error, NeedsProlog) for error in errors)
            if not self._needs_prolog:
                return [future.result() for future in futures]
        return [work(self._own, start, stop)]

    def _run[T](self, work: Callable[[Machine, int, int], T], start: int, stop: int) -> T:
        machine = self._idle.pop()
        try:
            return work(machine, start, stop)
        finally:
            self._idle.append(machine)


threads_for = lru_cache(maxsize=4)(RowThreads)
