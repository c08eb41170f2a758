"""Reading users' files, and writing files whole or not at all."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rrl.errors import InputError, RrlError
from rrl.job import current_job


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Note the file as an input of the job, and report it as bad input if it cannot be read."""
    current_job().inputs.add(path.absolute())
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", path, line) from None


def read_text(path: Path, errors: str = "strict") -> str:
    with reading(path):
        return path.read_text(encoding="utf-8-sig", errors=errors)


@contextmanager
def replacing(path: Path, finish: Callable[[Path, Path], None] | None = None) -> Iterator[BinaryIO]:
    """A stream whose bytes replace the file only if the block ends well. Results go through rrl.outputs instead.

    `finish` is called with the draft and the file, just before the one replaces the other.
    """
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            # Renaming would replace the device or pipe itself.
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            with draft.open("wb") as stream:
                if target.is_file():  # a private file stays private
                    draft.chmod(stat.S_IMODE(target.stat().st_mode) | stat.S_IRUSR | stat.S_IWUSR)
                yield stream
            if finish:
                finish(draft, target)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError) as error:
        raise InputError(f"cannot write it: {error.strerror}; name a file in a folder that exists", path) from None
    except OSError as error:
        raise RrlError(f"{path}: cannot write it: {error.strerror}; any earlier file is as it was") from None


def write_whole(path: Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
