"""A user's Prolog program, loaded into a module of its own."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rrl.errors import InputError, place
from rrl.files import read_text
from rrl.native.terms import Text
from rrl.prolog import engine

DEFAULT_INFERENCES = 50_000_000

_HERE = Path(__file__).parent
_numbers = itertools.count(1)


class Knowledge:
    def __init__(self, path: Path | None, max_inferences: int = DEFAULT_INFERENCES) -> None:
        self.path = path
        self.module = f"rrl_problem{next(_numbers)}_"
        self.max_inferences = max_inferences
        self.warnings: list[str] = []
        engine.use_module(_HERE / "knowledge.pl")
        if path is None:
            self.load_text("")
        else:
            read_text(path)  # Prolog would guess at bytes that are not UTF-8
            self._load(("file", str(path.absolute())))

    def load_text(self, text: str) -> None:
        self._load(("text", Text(text)))

    def _load(self, source: tuple[str, str]) -> None:
        for _, kind, file, line, message in self._call("load", source, self.max_inferences):
            path = Path(file) if Path(file).is_file() else self.path
            if kind == "error":
                raise InputError(str(message), path, line)
            self.warnings.append(f"{place(path, line)}{message}")

    def _call(self, name: str, *arguments: object) -> Any:
        return engine.call("rrl_knowledge", name, self.module, *arguments)

    def files(self) -> list[Path]:
        return [self.path, *map(Path, self._call("included_files"))] if self.path else []

    def defines(self, name: str, arity: int) -> bool:
        return self._call("defined", name, arity) is not None

    def mentions(self, name: str) -> bool:
        """Whether the name occurs in a clause of a predicate with another."""
        return self._call("mentions", name) is not None

    def near_misses(self, arities: Mapping[str, int]) -> list[tuple[str, int, Path, int]]:
        """The predicates that have one of these names, where none has its arity: name, arity, file and line."""
        found = self._call("near_misses", [("/", *wanted) for wanted in arities.items()])
        return [(name, arity, Path(file), line) for _, name, arity, file, line in found]

    def refuses_lists(self, name: str, arity: int) -> bool:
        """Whether the predicate has clauses, and none takes a list as its last argument."""
        return self._call("refuses_lists", name, arity) is not None

    def has_from_library(self, name: str, arity: int) -> bool:
        return self._call("in_library", name, arity) is not None

    def add_clause(self, head: object, body: object) -> None:
        self._call("add_clause", (":-", head, body))

    def is_harmless(self, name: str, arity: int) -> bool:
        return self._call("harmless", name, arity) is not None

    def parameters(self) -> list[str]:
        return [name for name in self._call("parameters") if isinstance(name, str)]

    def set_parameter(self, name: str, value: object) -> None:
        self._call("set_parameter", name, value)

    def named_policies(self) -> dict[str, Path | None]:
        """Each name's policy file, or None for a script."""
        return {
            policy[1]: Path(policy[3]).parent / policy[2] if policy[0] == "file" else None
            for policy in self._call("named_policies")
        }

    def lint(self) -> None:
        engine.use_module(_HERE / "lint.pl")
        engine.call("rrl_lint", "lint", self.module)


def is_built_in(name: str, arity: int) -> bool:
    return engine.call("rrl_knowledge", "built_in", name, arity) is not None
