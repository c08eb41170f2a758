"""Makes Ctrl-C prompt. Python hears it only between its own instructions, and Prolog may keep it waiting."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STATUS, MESSAGE = 130, "rrl: interrupted"
_GRACE_SECONDS = 1.0

_last_acts: list[Callable[[], None]] = []


@contextmanager
def before_forced_exit(act: Callable[[], None]) -> Iterator[None]:
    """A forced exit runs no `finally`, but it does this."""
    _last_acts.append(act)
    try:
        yield
    finally:
        _last_acts.pop()


@contextmanager
def prompt_interrupts() -> Iterator[None]:
    """Ctrl-C raises KeyboardInterrupt, or else ends the process if it is not heard in time."""
    heard = threading.Event()

    def hear(*arguments: object) -> None:
        heard.set()
        raise KeyboardInterrupt

    def watch() -> None:
        with open(reader, "rb", buffering=0) as signals:
            while number := signals.read(1):
                if number[0] == signal.SIGINT and not heard.wait(_GRACE_SECONDS):
                    _force_exit()
                heard.clear()

    # Only the main thread may handle signals, and a script's background job is meant to ignore this one.
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        yield
        return
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    threading.Thread(target=watch, daemon=True).start()
    wakeup, handler = signal.set_wakeup_fd(writer), signal.signal(signal.SIGINT, hear)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        signal.set_wakeup_fd(wakeup)
        os.close(writer)


def _force_exit() -> None:
    try:
        for act in reversed(_last_acts):
            act()
        os.write(2, f"{MESSAGE}\n".encode())
    finally:
        os._exit(STATUS)
