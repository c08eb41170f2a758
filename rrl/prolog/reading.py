"""Terms from text, read by Prolog as data."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.native.terms import Text
from rrl.prolog import engine

MODES = "rrl_bias"  # the module whose operators read `+-Type`, `#Type` and `not Test`

_QUOTED_OR_COMMENT = re.compile(r"""(0'.|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")|%[^\n]*|/\*.*?\*/""", re.DOTALL)


def _call(name: str, *arguments: object) -> Any:
    engine.use_module(Path(__file__).with_name("reading.pl"))
    return engine.call("rrl_reading", name, *arguments)


def read_clauses(text: str, path: Path | None, module: str = MODES) -> list[tuple[int, Any]]:
    """Each clause of a file's text, with its line."""
    try:
        return [(line, term) for _, line, term in _call("read_text", module, Text(text))]
    except InputError as error:
        raise InputError(error.message, path, error.line) from None


def read_term(text: str, path: Path | None, line: int | None, module: str = MODES) -> Any:
    """One term, with no full stop."""
    try:
        clauses = read_clauses(f"{text}\n.", path, module)
    except InputError as error:
        raise InputError(error.message, path, line) from None
    if len(clauses) != 1:
        raise InputError("expected one term here; remove the full stop inside it", path, line)
    return clauses[0][1]


def read_clause_at(path: Path, offset: int, module: str) -> tuple[int, Any]:
    """The byte where the clause at `offset` ends, and the clause."""
    _, end, term = _call("read_at", module, str(path), offset)
    return end, term


def entries(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a one-entry-a-line file, without comments, blank lines and closing full stops."""
    bare = _QUOTED_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    for number, line in enumerate(bare.split("\n"), 1):
        if entry := line.strip().removesuffix(".").strip():
            yield number, entry
