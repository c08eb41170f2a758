"""Reads and writes example files."""

import mmap
from collections.abc import Collection, Iterator
from pathlib import Path

from rrl.errors import InputError
from rrl.files import reading
from rrl.logic.prolog_text import show
from rrl.logic.terms import is_ground
from rrl.native.examples import Examples
from rrl.native.reader import Reader
from rrl.native.terms import UnsupportedData
from rrl.native.writer import ModelWriter
from rrl.outputs import output_stream
from rrl.prolog.reading import read_clause_at

_BYTES_AT_ONCE = 1 << 22
_BYTES_WRITTEN = 1 << 18  # at once: few enough to stay in the processor's cache
_SAMPLE_BYTES = 1 << 17  # from which the room for the rest is estimated
_CUT_SHORT = "the file ends inside this model, so it may be truncated; generate it again, or delete this model"
_LACKS = {
    "qvalue": "this model has no qvalue; add one, such as qvalue(0.9).",
    "legal": "this model has no legal/1, which this target needs; use rrl generate, or --target q",
    "credit": "this model has no rrl_credit/1, which --target policy needs; use rrl generate, or --target q",
}


def write_examples(path: Path, examples: Examples, header: str) -> None:
    with output_stream(path) as stream:
        stream.write(header.encode())
        stream.writelines(model_texts(examples))


def model_texts(examples: Examples, label: int = 1) -> Iterator[bytes]:
    """The decisions as models, in pieces. The first has this label."""
    writer = ModelWriter(examples, label)
    while text := writer.next_text(_BYTES_WRITTEN):
        yield text


def read_examples(
    path: Path, module: str, needs: Collection[str], keep_legal: bool = True, may_be_empty: bool = False
) -> Examples:
    """Read by the operators of a Prolog module. Every model must have what `needs` names: qvalue, legal, credit."""
    with reading(path), path.open("rb") as stream:
        if not path.is_file() or path.stat().st_size == 0:
            raise InputError("expected a file with examples; make some with rrl generate", path)
        text = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    reader = Reader(text, keep_legal)

    def error_at(offset: int, message: str) -> InputError:
        chunks = range(0, offset, _BYTES_AT_ONCE)
        return InputError(
            message, path, 1 + sum(text[at : min(at + _BYTES_AT_ONCE, offset)].count(b"\n") for at in chunks)
        )

    try:
        _read_all(reader, text, path, module)
    except UnsupportedData as error:
        raise error_at(reader.offset, str(error)) from None
    except UnicodeDecodeError:
        raise error_at(reader.offset, "this is not UTF-8 text; save the file as UTF-8") from None
    except InputError as error:
        cut_short = reader.opened >= 0 and text.find(b"\n", reader.offset) < 0
        raise error_at(reader.offset, _CUT_SHORT if cut_short else error.message) from None
    if reader.opened >= 0:
        raise error_at(reader.opened, _CUT_SHORT)
    if not len(reader.examples) and not may_be_empty:
        raise InputError("there are no examples in it; each goes between begin(model(N)). and end(model(N)).", path)
    for need in needs:
        if after := getattr(reader, f"without_{need}"):
            raise error_at(after - 1, _LACKS[need])
    return reader.examples


def _read_all(reader: Reader, text: mmap.mmap, path: Path, module: str) -> None:
    offset = released = 0
    if len(text) > 2 * _SAMPLE_BYTES:
        reader.read(0, _SAMPLE_BYTES)
        offset = reader.offset
        reader.examples.reserve(1.05 * len(text) / max(offset, _SAMPLE_BYTES))
    while offset < len(text):
        if reader.read(offset, offset + _BYTES_AT_ONCE):
            offset = reader.offset
        else:
            offset, clause = read_clause_at(path, text, reader.offset, module)
            if clause == "end_of_file":
                return
            if not is_ground(clause) or (isinstance(clause, tuple) and clause[0] in (":-", "?-")):
                raise UnsupportedData(
                    f"{show(clause)} is not a ground fact; examples hold no variables, rules or directives"
                )
            reader.accept(clause)
        if offset - released >= _BYTES_AT_ONCE:
            text.madvise(mmap.MADV_DONTNEED)  # or the pages already read would count as memory in use
            released = offset
