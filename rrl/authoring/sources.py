"""What the text of a problem's files says, and where."""

import re
from contextlib import suppress
from pathlib import Path

from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.terms import Literal, name_of, signature, subterms
from rrl.problem.problem import Problem
from rrl.prolog.reading import entries, read_clauses

Place = tuple[Path | None, int | None]
Signature = tuple[str | None, int]


class Sources:
    """Finds the file and line at which a problem defines a predicate, so that a finding can point there."""

    def __init__(self, problem: Problem) -> None:
        self._language = language = problem.language
        self._settings = problem.config.problem
        self._places: dict[Signature, Place] = {}
        self._mentioned: set[Signature] = set()
        for path in language.knowledge.files():
            with suppress(InputError):  # a module file may have operators of its own
                for line, clause in read_clauses(read_text(path), path, language.knowledge.module):
                    head = clause[1] if signature(clause) == (":-", 2) else clause
                    self._places.setdefault(signature(head), (path, line))
                    self._mentioned.update(map(signature, subterms(clause)))

    def may_occur(self, name: str, arity: int) -> bool:
        """Whether a state or an action might come to hold what this test looks up."""
        inner, starts = _unwrapped(name), self._settings.initial_states
        if {(name, arity), (inner, arity), (inner, arity + (inner != name))} & self._mentioned:
            return True
        arguments = r"\(" + ",".join(["[^,()]*"] * arity) + r"[()]" if arity else r"\b(?!\()"
        in_starts = starts and re.search(rf"\b{re.escape(inner)}{arguments}", read_text(starts))
        return bool(in_starts or self._settings.environment)  # an environment's facts come from Python

    def of_predicate(self, name: str | None, arity: int) -> Place:
        return self._places.get((name, arity), (self._language.knowledge.path, None))

    def tests(self) -> set[Signature]:
        """The predicates, as a bias would write them: without the example."""
        return {(name, arity - 1) for name, arity in self._places if arity}

    def of_bias_test(self, test: Literal, section: str) -> Place:
        path, inside = self._language.bias.path, False
        word = re.escape(_unwrapped(str(name_of(test))))
        for line, text in entries(read_text(path)) if path else ():
            if inside and re.search(rf"(?<![A-Za-z0-9]){word}\b", text):
                return path, line
            inside |= "".join(text.lower().split()) == f"begin({section})"
        return path, None


def _unwrapped(name: str) -> str:
    return re.sub("^(action|goal)_", "", name)
