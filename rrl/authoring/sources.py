"""What the text of a problem's files says, and where."""

import re
from pathlib import Path

from rrl.files import read_text
from rrl.logic.terms import Literal, name_of
from rrl.problem.problem import Problem
from rrl.problem.source import Source
from rrl.prolog.reading import entries

Place = tuple[Path | None, int | None]


class Sources:
    """Finds the file and line at which a problem defines a predicate, so that a finding can point there."""

    def __init__(self, problem: Problem) -> None:
        self._language = language = problem.language
        self._clauses = Source(language.knowledge).clauses

    def of_predicate(self, name: str | None, arity: int) -> Place:
        clauses = self._clauses.get((name, arity))
        return (clauses[0].path, clauses[0].line) if clauses else (self._language.knowledge.path, None)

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
