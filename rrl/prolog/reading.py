"""Terms from text, read by Prolog as data."""

import re
from array import array
from collections.abc import Iterator
from itertools import accumulate
from mmap import mmap
from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.native.terms import MOST_DEPTH, Text
from rrl.prolog import engine

MODES = "rrl_bias"  # the module whose operators read `+-Type`, `#Type` and `not Test`

MOST_CHARACTERS = 20_000_000  # of an entry, or of a clause that is not plain

_QUOTED = r"""\b0'.|'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_COMMENT = r"%[^\n]*|/\*.*?\*/"
_QUOTED_OR_COMMENT = rf"(?s)({_QUOTED})|{_COMMENT}"
_CLAUSE = rf"(?s)(?:{_QUOTED}|{_COMMENT}|[^.]|\.(?![\s%]))*+".encode()
_STEPS = bytes.maketrans(b"([{)]}", b"\1\1\1\377\377\377")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))


def _call(name: str, *arguments: object) -> Any:
    engine.use_module(Path(__file__).with_name("reading.pl"))
    return engine.call("rrl_reading", name, *arguments)


def with_operators(module: str, extra: str = MODES) -> str:
    """A module to read by, which has the operators of a knowledge base's `module` and those of `extra`."""
    return str(_call("with_operators", module, extra))


def _check_nesting(text: str) -> None:
    """Prolog's parser recurses on brackets, and would overflow the C stack."""
    if sum(map(text.count, "([{")) <= MOST_DEPTH:
        return
    bare, depth = _without(text, quoted=True), 0
    if max(_depths(bare, 0)) <= MOST_DEPTH:
        return
    for number, line in enumerate(bare.split("\n"), 1):
        depths = list(_depths(line, depth))
        if max(depths) > MOST_DEPTH:
            raise InputError(f"a term is nested more than {MOST_DEPTH} deep", None, number)
        depth = depths[-1]


def _depths(text: str, start: int) -> Iterator[int]:
    return accumulate(array("b", text.encode(errors="replace").translate(_STEPS, _NOT_BRACKETS)), initial=start)


def _check_length(length: int, path: Path | None = None, line: int | None = None) -> None:
    if length > MOST_CHARACTERS:
        raise InputError(f"this is longer than {MOST_CHARACTERS:,} characters; split it, or shorten it", path, line)


def _without(text: str, quoted: bool = False) -> str:
    """The text without its comments, and perhaps without what is quoted. Lines keep their numbers."""
    return re.sub(_QUOTED_OR_COMMENT, lambda found: (not quoted and found[1]) or "\n" * found[0].count("\n"), text)


def read_clauses(text: str, path: Path | None, module: str = MODES) -> list[tuple[int, Any]]:
    """Each clause of a file's text, with its line."""
    try:
        _check_nesting(text)
        return [(line, term) for _, line, term in _call("read_text", module, Text(text))]
    except InputError as error:
        raise InputError(error.message, path, error.line) from None


def read_term(text: str, path: Path | None, line: int | None, module: str = MODES) -> Any:
    """One term, with no full stop."""
    _check_length(len(text), path, line)
    try:
        clauses = read_clauses(f"{text}\n.", path, module)
    except InputError as error:
        raise InputError(error.message, path, line) from None
    if len(clauses) != 1:
        raise InputError("expected one term here; remove the full stop inside it", path, line)
    return clauses[0][1]


def read_clause_at(path: Path, content: mmap, offset: int, module: str) -> tuple[int, Any]:
    """The byte where the clause at `offset` of a file ends, and the clause."""
    extent = re.compile(_CLAUSE).match(content, offset, offset + MOST_CHARACTERS + 1)
    assert extent
    _check_length(extent.end() - offset)
    _check_nesting(extent[0].decode())
    _, end, term = _call("read_at", module, str(path), offset)
    return end, term


def entries(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a one-entry-a-line file, without comments, blank lines and closing full stops."""
    for number, line in enumerate(_without(text).split("\n"), 1):
        if entry := line.strip().removesuffix(".").strip():
            yield number, entry
