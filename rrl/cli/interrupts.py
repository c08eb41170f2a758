"""Ends a command in good order, and promptly, on Ctrl-C, on `kill` and when its terminal closes.

Python hears a signal only between its own instructions, and Prolog may keep it waiting.
"""

import os
import signal
import termios
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STATUS, MESSAGE = 130, "rrl: interrupted"
_GRACE_SECONDS = 1.0
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_last_acts: list[Callable[[], None]] = []


@contextmanager
def before_forced_exit(act: Callable[[], None]) -> Iterator[None]:
    """A forced exit runs no `finally`, but it does this."""
    _last_acts.append(act)
    try:
        yield
    finally:
        _last_acts.pop()


class Terminated(KeyboardInterrupt):
    """SIGTERM or SIGHUP has come. It unwinds the command as Ctrl-C does."""

    def __init__(self, number: int) -> None:
        self.signal = number


@contextmanager
def prompt_interrupts() -> Iterator[None]:
    """Each of the signals raises KeyboardInterrupt, or else ends the process if it is not heard in time."""
    heard, ending = threading.Event(), threading.Event()

    def hear(number: int, frame: object) -> None:
        heard.set()
        if number == signal.SIGINT:
            raise KeyboardInterrupt
        if not ending.is_set():  # a closing terminal and its shell send one each
            ending.set()
            raise Terminated(number)

    def watch() -> None:
        with open(reader, "rb", buffering=0) as signals:
            while number := signals.read(1):
                if number[0] in handlers and not ending.is_set() and not heard.wait(_GRACE_SECONDS):
                    _force_exit(number[0])
                heard.clear()

    if threading.current_thread() is not threading.main_thread():  # only that may handle signals
        yield
        return
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    # A script's background job, or one under nohup, is meant to ignore some.
    wanted = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    wakeup, handlers = signal.set_wakeup_fd(writer), {number: signal.signal(number, hear) for number in wanted}
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except OSError, termios.error:
        if not ending.is_set():
            raise
        raise Terminated(signal.SIGHUP) from None  # a terminal that has gone cannot be put back as it was
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(wakeup)
        os.close(writer)


def end_by(number: int) -> None:
    """Let the signal end the process after all, so that the parent sees why it ended."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _force_exit(number: int) -> None:
    try:
        for act in reversed(_last_acts):
            act()
        os.write(2, f"{MESSAGE}\n".encode())
    finally:
        os._exit(128 + number)
