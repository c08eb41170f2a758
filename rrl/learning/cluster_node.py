"""What runs on a Dask worker. Prolog serves one thread a process, so each busy thread gets a child process."""

import pickle
import shutil
import tempfile
import threading
from collections import deque
from pathlib import Path

from rrl.learning.cluster_bundle import Bundle
from rrl.learning.worker_process import WorkerDied, WorkerFailed, WorkerProcess

_IDLE_SECONDS = 60  # a client that was killed never says that it is done
_TRIES = 3

_lock = threading.Lock()
_players: set[_Player] = set()
_ended: deque[str] = deque(maxlen=1000)  # runs, whose cancelled batches may still arrive


class _Player:
    def __init__(self, run: str) -> None:
        self.run, self.process, self.loaded = run, WorkerProcess(), False
        self.folder = Path(tempfile.mkdtemp(prefix="rrl-"))
        self.idle: threading.Timer | None = None

    def play(self, bundle: Bundle, batch: bytes) -> bytes:
        if not self.loaded:
            self.process.ask(pickle.dumps(bundle.unpack(self.folder)))
            self.loaded = True
        return self.process.ask(batch)

    def close(self) -> None:
        self.process.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def play(run: str, bundle: bytes, batch: bytes) -> bytes:
    """The pickled result of a pickled batch."""
    for _ in range(_TRIES):
        player = _take(run)
        try:
            played = player.play(pickle.loads(bundle), batch)
        except WorkerDied as death:
            cause = death
            _dismiss(player)
        except BaseException:
            _dismiss(player)
            raise
        else:
            _rest(player)
            return played
    raise WorkerFailed(f"its processes keep dying ({cause}), perhaps for lack of memory")


def end_run(run: str) -> None:
    with _lock:
        _ended.append(run)
        players = {player for player in _players if player.run == run}
        _players.difference_update(players)
    for player in players:
        if player.idle:
            player.idle.cancel()
            player.close()
        else:
            player.process.kill()  # the thread that is waiting for it closes it


def _take(run: str) -> _Player:
    with _lock:
        if run in _ended:
            raise WorkerFailed("the run has ended")
        player = next((player for player in _players if player.run == run and player.idle), None) or _Player(run)
        _players.add(player)
        if player.idle:
            player.idle.cancel()
        player.idle = None
    return player


def _rest(player: _Player) -> None:
    def expire() -> None:
        with _lock:
            if player.idle is not timer:
                return
            _players.discard(player)
        player.close()

    timer = threading.Timer(_IDLE_SECONDS, expire)
    timer.daemon = True
    with _lock:
        if player.run not in _ended:
            player.idle = timer
            timer.start()
            return
    _dismiss(player)


def _dismiss(player: _Player) -> None:
    with _lock:
        _players.discard(player)
    player.close()
