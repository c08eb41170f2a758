"""An example file that grows as episodes are played."""

import fcntl
import os
from pathlib import Path

from rrl.config.origin import read_origin, without_origin
from rrl.errors import InputError
from rrl.files import replacing
from rrl.logic.example_file import model_texts, read_examples
from rrl.native.backup import back_up
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.problem.problem_hash import CODE


class Recording:
    """Adds decisions to the end of a file, whose earlier text stays as it is.

    Each decision is on the disk at once, with its own reward as its Q value. It gets its full value when its episode
    ends, and `close` backs the values up over all the new episodes together.
    """

    def __init__(self, problem: Problem, path: Path) -> None:
        self._problem, self._path = problem, path
        if path.exists() and not path.is_file():
            raise InputError("a recording needs an ordinary file; give another", path)
        problem.protect(path)
        try:
            self._file = open(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+b")  # noqa: SIM115 (see `close`)
        except OSError as error:
            raise InputError(f"cannot write it: {error.strerror}; give another file", path) from None
        try:
            earlier = self._read_earlier()
        except BaseException:
            self._file.close()
            raise
        self._earlier_count, self._earlier_end = len(earlier), self._file.tell()
        last_episode = max(earlier.column("episode"), default=0)
        self._finished = Examples(last_episode)  # the new episodes that are over
        self._finished_end, self._noted = self._earlier_end, 0  # where their text ends; the decisions written since

    def _read_earlier(self) -> Examples:
        """Lock the file, read what it has, and go to its end."""
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another game is being recorded in it; give another file", self._path) from None
        if not self._file.seek(0, os.SEEK_END):
            self._file.write(self._header(0))
            self._file.flush()
            return Examples()
        origin = read_origin(self._path)
        changes = self._problem.changes_since(self._path, origin) if origin else []
        if origin is None or origin.examples is None or any(CODE in part for part in changes):
            raise InputError("it is not a recording of this problem; give another file", self._path)
        earlier = read_examples(self._path, self._problem.knowledge.module, ("qvalue", "legal"), may_be_empty=True)
        self._file.seek(-1, os.SEEK_END)
        if self._file.read(1) != b"\n":
            self._file.write(b"\n")
        return earlier

    def note(self, episode: Examples) -> None:
        """Write the newest decisions of the episode under way."""
        newest = Examples(self._finished.episodes)
        newest.extend(episode.take(range(self._noted, len(episode))))
        newest.set_column("qvalue", newest.column("reward"))
        self._write(newest, self._count() + self._noted)
        self._noted = len(episode)

    def add(self, episode: Examples) -> None:
        """Write an episode that is over, in place of what `note` wrote of it."""
        valued, before = Examples(self._finished.episodes), self._count()
        valued.extend(episode)
        back_up(valued, self._problem.config.learning.discount)
        self._finished.extend(episode)
        self._file.seek(self._finished_end)
        self._write(valued, before)
        self._file.truncate()
        self._finished_end, self._noted = self._file.tell(), 0

    def close(self) -> int:
        """Write the file with its final values and count. Returns how many examples it has."""
        with self._file:
            back_up(self._finished, self._problem.config.learning.discount)
            self._file.seek(0)
            earlier = without_origin(self._file.read(self._earlier_end))
            with replacing(self._path) as stream:
                stream.writelines([self._header(self._count()), earlier])
                stream.writelines(model_texts(self._finished, self._earlier_count + 1))
        return self._count()

    def _count(self) -> int:
        return self._earlier_count + len(self._finished) - self._finished.observations

    def _header(self, count: int) -> bytes:
        return self._problem.origin(self._path, repeatable=False, examples=count).encode()

    def _write(self, examples: Examples, before: int) -> None:
        self._file.writelines(model_texts(examples, before + 1))
        self._file.flush()
