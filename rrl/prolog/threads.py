"""Python's threads take turns at Prolog's one engine and at the native code."""

import resource
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from rrl.errors import RrlError
from rrl.native import swipl

_MOVES_FREELY = 90200  # from version 9.2, an engine measures the C stack of each thread that it moves to


class EngineLock:
    """A re-entrant lock. Prolog's engine goes with it."""

    def __init__(self) -> None:
        self._lock, self._depth = threading.RLock(), 0
        self._only_thread: int | None = None
        self._shared = True

    def __enter__(self) -> None:
        if self._only_thread not in (None, threading.get_ident()):
            raise RrlError("this SWI-Prolog serves only the thread that started it; use that thread, or version 9.2")
        self._lock.acquire()
        if not self._depth and not swipl.attach():
            self._lock.release()
            raise RrlError("another thread holds Prolog; call rrl through its API, and before any use of pyswip")
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            swipl.detach()
        self._lock.release()

    def expect_one_thread(self) -> None:
        """Say, before Prolog starts, that no other thread will use it. Version 9.0 can then watch its C stack."""
        self._shared = False

    @contextmanager
    def starting(self, version: int) -> Iterator[None]:
        """Start Prolog inside this block.

        Version 9.0 notes where the first thread's C stack ends, and aborts on any stack that lies beyond. It notes
        nothing if the stack has no limit at that moment.
        """
        usual = resource.getrlimit(resource.RLIMIT_STACK)
        if version < _MOVES_FREELY:
            if self._shared and usual[1] == resource.RLIM_INFINITY:
                resource.setrlimit(resource.RLIMIT_STACK, (usual[1], usual[1]))
            else:
                self._only_thread = threading.get_ident()
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_STACK, usual)


LOCK = EngineLock()  # held by whichever thread is using Prolog or the native engine


def in_turn[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Let one thread at a time run the functions that have this decorator. They may call each other."""

    @wraps(function)
    def locked(*arguments: P.args, **options: P.kwargs) -> R:
        with LOCK:
            return function(*arguments, **options)

    return locked
