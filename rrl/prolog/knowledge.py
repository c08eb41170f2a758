"""A user's Prolog program, loaded into a module of its own."""

import codecs
import itertools
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from rrl.errors import InputError, place
from rrl.files import read_text, reading
from rrl.native.terms import Text
from rrl.prolog import engine

DEFAULT_INFERENCES = 50_000_000
SEEDS = 2**46  # fits the engine's inline integers

_HERE = Path(__file__).parent
_numbers = itertools.count(1)
_DECLARED_ENCODING = re.compile(rb"^\s*:-\s*encoding\(", re.MULTILINE)


class Knowledge:
    """A program that means what it would as the only one in stock SWI-Prolog, whatever else the process loads."""

    @engine.in_turn
    def __init__(
        self,
        path: Path | None,
        max_inferences: int = DEFAULT_INFERENCES,
        parameters: Mapping[str, object] = {},
        prepare: Callable[[str], None] = lambda module: None,
    ) -> None:
        """`parameters` has values for `parameter/2`, by their names in lower case. `prepare` gets the empty module."""
        self.path, self.max_inferences = path, max_inferences
        self.warnings: list[str] = []
        for name in ("loading.pl", "knowledge.pl", "lint.pl"):
            engine.use_module(_HERE / name)
        engine.library()["PL_changed_cwd"]()  # Prolog remembers the working directory, which Python may have changed
        if path:
            _check_encoding(path)
        source = ("file", str(path.absolute())) if path else ("text", Text(""))
        self._optimise, reads_not = True, False
        while True:
            self.module = f"rrl_problem{next(_numbers)}_"
            engine.call("rrl_loading", "create", self.module, max_inferences)
            if reads_not:
                engine.call("rrl_loading", "allow_not", self.module)
            prepare(self.module)
            notes = self._load(source, parameters)
            kinds = {kind for _, kind, *_ in notes}
            # Optimised arithmetic is faster, but Prolog then refuses a clause that would only go wrong if it ran.
            if "optimising" in kinds and self._optimise:
                self._optimise = False
            # The operator `not` changes how some programs read, so it is only for those that do not read without it.
            elif "syntax" in kinds and not reads_not:
                reads_not = True
            else:
                break
        self._report(notes)
        engine.call("rrl_loading", "allow_not", self.module)

    def load_text(self, text: str) -> None:
        self._report(self._load(("text", Text(text)), {}))

    def _load(self, source: tuple[str, str], parameters: Mapping[str, object]) -> Any:
        pairs = [("-", *pair) for pair in parameters.items()]
        return engine.call("rrl_loading", "load", self.module, source, pairs, self._optimise)

    def _report(self, notes: Any) -> None:
        for _, kind, file, line, message in notes:
            if kind != "warning":
                raise InputError(engine.with_plain_paths(message), self._file(file), line)
            self.warnings.append(self._located(file, line, message))

    def _file(self, name: str) -> Path | None:
        return Path(name) if Path(name).is_file() else self.path

    def _located(self, file: str, line: int, message: str) -> str:
        return place(self._file(file), line) + engine.with_plain_paths(message)

    def _call(self, name: str, *arguments: object) -> Any:
        return engine.call("rrl_knowledge", name, self.module, *arguments)

    def files(self) -> list[Path]:
        """The knowledge base, and the source files that it loads or includes. Libraries are left out."""
        return [self.path, *map(Path, engine.call("rrl_loading", "source_files", self.module))] if self.path else []

    def other_files(self) -> list[Path]:
        """The other files that loading read, such as a table that a directive opens. They need not be text."""
        sources = {path.resolve() for path in self.files()}
        opened = map(Path, engine.call("rrl_loading", "opened_files", self.module))
        return [path for path in opened if path.resolve() not in sources]

    def seed(self, seed: int) -> None:
        """Seed the draws of the scripts and pictures that are asked for from outside an episode."""
        engine.call("rrl_chance", "seed_draws", self.module, seed % SEEDS)

    def defines(self, name: str, arity: int) -> bool:
        return self._call("defined", name, arity) is not None

    def mentions(self, name: str) -> bool:
        """Whether the name occurs in a clause of a predicate with another."""
        return self._call("mentions", name) is not None

    def head_arguments(self, name: str, arity: int, position: int) -> set[tuple[str | None, int]]:
        """The names and arities of the terms that the predicate's clauses have at this position of their heads."""
        return {(found, count) for _, found, count in self._call("head_arguments", name, arity, position)}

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

    def table(self, predicate: object) -> None:
        """Table a predicate whose clauses are yet to be added."""
        self._call("add_table", predicate)

    def is_harmless(self, name: str, arity: int) -> bool:
        return self._call("harmless", name, arity) is not None

    def parameters(self) -> list[str]:
        return list(engine.call("rrl_parameters", "names", self.module))

    def whole_parameters(self) -> dict[str, tuple[int, ...]]:
        """Those that are a whole number, or a range such as 3-5, each with its one or two numbers."""
        pairs = engine.call("rrl_parameters", "whole_values", self.module)
        return {name: value[1:] if isinstance(value, tuple) else (value,) for _, name, value in pairs}

    def named_policies(self) -> dict[str, Path | None]:
        """Each name's policy file, or None for a script."""
        return {
            policy[1]: Path(policy[3]).parent / policy[2] if policy[0] == "file" else None
            for policy in self._call("named_policies")
        }

    def lint(self) -> list[str]:
        """A warning for each call of a predicate that is not defined. The libraries of the others are loaded."""
        return self._lint("undefined_calls")

    def binding_deletes(self) -> list[str]:
        """A warning for each clause that was written for a `delete/3` that binds its pattern."""
        return self._lint("binding_deletes")

    def _lint(self, name: str) -> list[str]:
        return [self._located(*note[1:]) for note in engine.call("rrl_lint", name, self.module)]


def _check_encoding(path: Path) -> None:
    """Prolog would guess at bytes that are not UTF-8, in a file that names no other encoding."""
    with reading(path):
        content = path.read_bytes()
    if not content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and not _DECLARED_ENCODING.search(content):
        read_text(path)


def is_built_in(name: str, arity: int) -> bool:
    return engine.call("rrl_knowledge", "built_in", name, arity) is not None
