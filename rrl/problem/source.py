"""A knowledge base's clauses as its files spell them, whatever module they are in."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rrl.compiler.vocabulary import INTERFACE
from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.terms import Term, arguments_of, name_of, signature, subterms
from rrl.prolog.clauses import Signature
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import read_clauses

DIRECTIVE = (":-", 1)
NOT_RULES = {("initial_state", 1), ("parameter", 2), ("render", 1), ("script", 4), ("named_policy", 2)}


class SourceClause(NamedTuple):
    """A clause, with the names of its variables. A directive is all head."""

    head: Term
    body: Term
    path: Path
    line: int

    def terms(self) -> Iterator[Term]:
        """All but the head itself."""
        return subterms([*arguments_of(self.head), self.body])


class Source:
    """The clauses of each predicate, in the order of the files."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.clauses: dict[Signature, list[SourceClause]] = {}
        self.unread: list[InputError] = []  # a file may have another encoding, or operators that it does not export
        for path in knowledge.files():
            try:
                terms = read_clauses(read_text(path), path, knowledge.module)
            except InputError as error:
                self.unread.append(error)
                continue
            for line, term in terms:
                clause = SourceClause(*_parts(term), path, line)
                self.clauses.setdefault(signature(clause.head), []).append(clause)
        self._by_name: dict[str | None, list[Signature]] = {}
        for one in self.clauses:
            self._by_name.setdefault(one[0], []).append(one)

    def rules(self) -> list[SourceClause]:
        """The clauses that say how the world behaves."""
        return self.reached([*sorted(INTERFACE), DIRECTIVE], NOT_RULES)

    def reached(self, callers: Iterable[Signature], but: Collection[Signature] = ()) -> list[SourceClause]:
        """The clauses that these predicates may come to run. As by maplist, a name may be called with any arity."""
        waiting = [one for one in callers if one in self.clauses and one not in but]
        seen, found = {*waiting, *but}, []
        while waiting:
            found += (clauses := self.clauses[waiting.pop()])
            for name in dict.fromkeys(name_of(term) for clause in clauses for term in clause.terms()):
                waiting += (called := [one for one in self._by_name.get(name, ()) if one not in seen])
                seen.update(called)
        return found


def _parts(clause: Term) -> tuple[Term, Term]:
    match clause:
        case ("=>", (",", head, guard), body):
            return head, (",", guard, body)
        case (":-" | "=>", head, body):
            return head, body
    return clause, "true"
