"""A child process that loads a problem and plays batches. Its parent asks through pipes, with pickles."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from typing import IO

# Not multiprocessing, which would import the caller's script again and start a helper process too.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from {} import serve; serve()"


class WorkerDied(Exception):
    """The process ended without an answer."""


class WorkerFailed(Exception):
    """Loading or playing raised an error, whose text this has."""


def send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In the child: its requests and its replies, out of the reach of the problem's own code."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


class WorkerProcess:
    """It runs the function `serve` of a module."""

    def __init__(self, module: str = "rrl.parallel.worker_loop") -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM.format(module), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the parent alone
        )

    def ask(self, request: bytes) -> bytes:
        """The first request is a pickled `ProblemSpec`. Each later one is a `Batch`, answered by a `Played`.

        They are bytes because any thread may ask, but only one may make terms.
        """
        assert self._process.stdin and self._process.stdout
        try:
            send(self._process.stdin, request)
            reply: bytes | str = pickle.load(self._process.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            status = self._process.wait()
            raise WorkerDied(f"signal {-status}" if status < 0 else f"status {status}") from None
        if isinstance(reply, str):
            raise WorkerFailed(reply)
        return reply

    def kill(self) -> None:
        """Safe while another thread is asking."""
        if self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)  # with whatever it has started
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for stream in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(BrokenPipeError):
                stream.close()
