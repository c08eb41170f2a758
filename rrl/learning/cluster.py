"""Plays batches on the workers of a Dask scheduler."""

import pickle
import re
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from rrl.errors import InputError, RrlError
from rrl.learning import cluster_node
from rrl.learning.cluster_bundle import Bundle
from rrl.learning.worker_process import WorkerFailed
from rrl.learning.workers import Workers, ignore
from rrl.worlds.problem import Problem
from rrl.worlds.world import Batch, Played

_PATIENCE = 5  # seconds between checks that the cluster has workers
_CLOSING_SECONDS = 2


class ClusterWorkers(Workers):
    """Here `jobs` counts only the threads that grow trees."""

    def __init__(self, problem: Problem, address: str, jobs: int = 1, warn: Callable[[str], None] = ignore) -> None:
        super().__init__(problem, jobs, warn)
        self._address, self._run, self._warned = address, uuid.uuid4().hex, False
        bundle = pickle.dumps(Bundle.of(problem))
        self._client = _connect(address)
        # A task, not scattered data, so that the scheduler can make it again when a worker is lost.
        self._bundle = self._client.submit(bytes, bundle, key=f"problem-{self._run}")

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):  # idle players end by themselves, later
                self._bundle.cancel()  # and so every batch
                self._client.run(cluster_node.end_run, self._run, on_error="ignore", callback_timeout=_CLOSING_SECONDS)
        with suppress(OSError):
            self._client.close(timeout=_CLOSING_SECONDS)

    def play(self, batches: Iterable[Batch]) -> Iterator[Played]:
        waiting = deque(batches)
        try:
            futures = deque(
                self._client.submit(cluster_node.play, self._run, self._bundle, pickle.dumps(batch), pure=False)
                for batch in waiting
            )
            while waiting:
                played: Played = pickle.loads(self._result(futures.popleft()))
                waiting.popleft()
                yield played
        except (WorkerFailed, RrlError) as failure:
            # If the problem is at fault, this raises its error with our own paths.
            self.problem.world.play(waiting[0])
            raise RrlError(f"a worker of the cluster cannot play this problem: {failure}") from None
        except Exception as error:
            raise RrlError(f"the cluster at {self._address} failed: {error}") from None

    def _result(self, future: Any) -> bytes:
        while True:
            with suppress(TimeoutError):
                return bytes(future.result(timeout=_PATIENCE))
            if not self._warned and not self._client.nthreads():
                self._warned = True
                self.warn(f"the cluster has no workers; waiting for one, such as: dask worker {self._address}")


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
