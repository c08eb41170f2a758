"""What the text of a problem's files says, and where."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.language import Language
from rrl.logic.terms import Literal, Term, name_of, signature
from rrl.prolog.reading import entries, read_clauses

Place = tuple[Path | None, int | None]
Signature = tuple[str | None, int]


class Sources:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._places: dict[Signature, Place] = {}
        self.mentioned: set[Signature] = set()  # anywhere in a clause, so a state may come to hold it
        for path in language.knowledge.files():
            with suppress(InputError):  # a module file may have operators of its own
                for line, clause in read_clauses(read_text(path), path, language.knowledge.module):
                    head = clause[1] if signature(clause) == (":-", 2) else clause
                    self._places.setdefault(signature(head), (path, line))
                    self.mentioned.update(_signatures_in(clause))

    def of_predicate(self, name: str | None, arity: int) -> Place:
        return self._places.get((name, arity), (self._language.knowledge.path, None))

    def tests(self) -> set[Signature]:
        """The predicates, as a bias would write them: without the example."""
        return {(name, arity - 1) for name, arity in self._places if arity}

    def of_bias_test(self, test: Literal, section: str) -> Place:
        path, inside = self._language.bias_path, False
        word = re.escape(re.sub("^(action|goal)_", "", str(name_of(test))))
        for line, text in entries(read_text(path)) if path else ():
            if inside and re.search(rf"(?<![A-Za-z0-9]){word}\b", text):
                return path, line
            inside |= "".join(text.lower().split()) == f"begin({section})"
        return path, None


def _signatures_in(term: Term) -> Iterator[Signature]:
    waiting = [term]
    while waiting:
        part = waiting.pop()
        if name_of(part):
            yield signature(part)
        waiting += part[1:] if isinstance(part, tuple) else part if isinstance(part, list) else []
