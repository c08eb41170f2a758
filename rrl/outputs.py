"""Writes a command's results so that nothing of the user's is lost.

An output never replaces an input. It replaces another file silently only if that file has an intact checksum: rrl
puts one in each file that it can make again. Any other file is kept under a new name.
"""

import filecmp
import itertools
import mmap
import re
import stat
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rrl.errors import InputError
from rrl.files import replacing, write_whole
from rrl.job import current_job

# A writer puts this in a comment or in the `% rrl` line, and the digits are filled in once the rest is written.
CHECKSUM_KEY, BLANK_CHECKSUM = "checksum", "00000000"
CHECKSUM_MARK = f'"{CHECKSUM_KEY}": "{BLANK_CHECKSUM}"'
_CHECKSUM = re.compile(rf'"{CHECKSUM_KEY}": "([0-9a-f]{{8}})"'.encode())


def refuse_replacing(output: Path, inputs: Iterable[Path | None] = (), what: str = "one of its own inputs") -> None:
    """Refuse an output that is among `inputs`, or that the running command has read."""
    if not output.is_file():
        return
    for paths, name in ((inputs, what), (current_job().inputs, "a file that this command reads")):
        if any(path and path.exists() and output.samefile(path) for path in paths):
            raise InputError(f"the output would replace {name}; give another file", output)


@contextmanager
def output_stream(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file if the block ends well."""
    refuse_replacing(path)

    def finish(draft: Path, target: Path) -> None:
        if draft.stat().st_size:
            with draft.open("r+b") as stream, mmap.mmap(stream.fileno(), 0) as content:
                _fill_checksum(content)
        if target.is_file() and not (is_replaceable(target) or filecmp.cmp(draft, target, shallow=False)):
            keep_aside(target if path.is_symlink() else path)

    with replacing(path, finish) as stream:
        yield stream


def write_output(path: Path, content: str | bytes) -> None:
    with output_stream(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def with_checksum(text: str) -> str:
    """The text with its blank checksum filled in, for a result that is printed."""
    content = bytearray(text.encode())
    _fill_checksum(content)
    return content.decode()


def is_replaceable(path: Path) -> bool:
    """Whether nothing goes with the file: it is empty, or just as rrl wrote it and not made read-only."""
    status = path.stat()
    if not status.st_size:
        return True
    if not status.st_mode & stat.S_IWUSR:
        return False
    return bool(checksum_holds(path))


def checksum_holds(path: Path) -> bool | None:
    """Whether a file that is not empty is as rrl wrote it; None if it has no checksum."""
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        span = _checksum_span(content)
        return span and content[span[0] : span[1]] == _checksum(content, *span)


def keep_aside(path: Path) -> None:
    """Rename `NAME.pl` to the first free one of `NAME.kept-1.pl`, `NAME.kept-2.pl` and so on, and say so."""
    names = (path.with_stem(f"{path.stem}.kept-{number}") for number in itertools.count(1))
    kept = path.rename(next(name for name in names if not name.exists(follow_symlinks=False)))
    current_job().warn(f"{path} held something that rrl may not be able to make again, so that is kept as {kept}")


def _fill_checksum(content: bytearray | mmap.mmap) -> None:
    span = _checksum_span(content)
    if span and content[span[0] : span[1]] == BLANK_CHECKSUM.encode():
        content[span[0] : span[1]] = _checksum(content, *span)


def _checksum_span(content: bytearray | mmap.mmap) -> tuple[int, int] | None:
    found = _CHECKSUM.search(content)
    return found.span(1) if found else None


def _checksum(content: bytearray | mmap.mmap, start: int, end: int) -> bytes:
    """The CRC-32 of all but the checksum's own digits."""
    with memoryview(content) as view:
        return b"%08x" % zlib.crc32(view[end:], zlib.crc32(view[:start]))


def write_folder(folder: Path, contents: Mapping[str, str]) -> None:
    """Write files, by their names, into a new or empty folder."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError("this folder is not empty; name a new or empty one", folder)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot use it as a folder: {error.strerror}; name a new or empty one", folder) from None
    for name, text in contents.items():
        write_whole(folder / name, text)
