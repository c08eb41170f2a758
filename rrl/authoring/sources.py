"""What the text of a problem's files says, and where."""

import re
from pathlib import Path

from rrl.files import read_text
from rrl.logic.terms import Literal, Term, name_of, subterms
from rrl.problem.problem import Problem
from rrl.problem.source import Source, SourceClause
from rrl.prolog.clauses import Signature
from rrl.prolog.reading import entries

Place = tuple[Path | None, int | None]

_SYMBOLS = re.escape("-+*/\\^<>=~:.?@#&$")


class Sources:
    """Finds the file and line at which a problem defines a predicate, so that a finding can point there."""

    def __init__(self, problem: Problem) -> None:
        self._language = language = problem.language
        self._source = Source(language.knowledge)

    def clauses_of(self, predicate: Signature) -> list[SourceClause]:
        return self._source.clauses.get(predicate, [])

    def reached(self, predicate: Signature) -> list[SourceClause]:
        return self._source.reached([predicate])

    def of_goal(self, clause: SourceClause, goal: Term) -> Place:
        """The line on which a clause has this very term, if its name can be found there; or else the clause's first."""
        name = str(name_of(goal))
        alike = [term for term in subterms(clause.body) if name_of(term) == name]
        skipped = next((index for index, term in enumerate(alike) if term is goal), 0) + (name_of(clause.head) == name)
        lines = [re.sub("%.*", "", line) for line in read_text(clause.path).splitlines()[clause.line - 1 :]]
        word = (
            rf"(?<!\w){re.escape(name)}(?!\w)"
            if name.isidentifier()
            else rf"(?<![{_SYMBOLS}]){re.escape(name)}(?![{_SYMBOLS}])"
        )
        for number, line in enumerate(lines, clause.line):
            skipped -= len(re.findall(word, line))
            if skipped < 0:
                return clause.path, number
            if line.rstrip().endswith("."):
                break
        return clause.path, clause.line

    def of_predicate(self, name: str | None, arity: int) -> Place:
        clauses = self.clauses_of((name, arity))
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
