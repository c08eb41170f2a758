"""The definition of an invented test, as data.

Inside rrl, the name of such a test spells out its whole definition. So a tree needs nothing beside it, whether it goes
to a worker, a checkpoint or another problem. People see only the short name that it begins with.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from rrl.errors import InputError
from rrl.logic.terms import (
    NOT,
    Conjunction,
    Items,
    Literal,
    Term,
    Var,
    arguments_of,
    conjoin,
    conjuncts,
    exact,
    is_comparison,
    name_of,
    occurrences,
    rewrite,
    signature,
    spell,
    words_in,
)
from rrl.prolog.reading import read_term

ITSELF, TABLE = "$itself", "$table"  # in a body: a recursive call, and a look-up in a table of the knowledge base
AGGREGATE = "aggregate_all"
_PREFIX = "$invented "
_LONGEST = 200_000  # characters of a name, which doubles its quotes with each level of definitions


class Clause(NamedTuple):
    """The arguments of a head, and the literals of its body. As in a tree, tests are written without the example."""

    head: tuple[Term, ...]
    body: Conjunction


class Definition(NamedTuple):
    """An invented test. Its bodies have tests, comparisons, negation, `is`, and counts, minima and maxima."""

    name: str  # for people
    clauses: tuple[Clause, ...]
    tabling: str = "none"  # or "all" to end on cycles, or "min" to keep the least of its last argument

    @property
    def arity(self) -> int:
        return len(self.clauses[0].head)

    def test_name(self) -> str:
        """The name that trees call it by."""
        clauses = [Items([Items(head), Items(body)]) for head, body in map(_without_singletons, self.clauses)]
        name = f"{_PREFIX}{spell(Items([self.name, self.tabling, *clauses]))}"
        if len(name) > _LONGEST:
            raise InputError(f"the definition of {self.name} is too long; move it to the knowledge base")
        return name

    def literals(self) -> Iterator[Literal]:
        """Those of all its bodies, and those inside their negations and aggregates."""
        return _flattened(literal for clause in self.clauses for literal in clause.body)

    def with_calls(self, replace: Callable[[Literal], Term]) -> list[Clause]:
        """Its clauses, with each test and each look-up in a table replaced."""
        return [Clause(head, tuple(_replaced(literal, replace) for literal in body)) for head, body in self.clauses]

    def table_modes(self) -> list[Term]:
        """The arguments of its `table` directive, with the example's."""
        return [Var(f"_{at}") if at != self.arity - 1 else "min" for at in range(self.arity + 1)]


def is_invented(name: object) -> bool:
    return type(name) is str and name.startswith(_PREFIX)


def is_call(literal: Literal) -> bool:
    """Whether a literal of a body is a test or a look-up in a table."""
    return not is_comparison(literal) and signature(literal) not in ((NOT, 1), ("is", 2), (AGGREGATE, 3))


@cache
def definition_of(test_name: str) -> Definition:
    match exact(read_term(test_name.removeprefix(_PREFIX), None, None, "system")):
        case list([str(name), "none" | "all" | "min" as tabling, *clauses]) if re.fullmatch(r"[a-z]\w*", name, re.A):
            found = [Clause(*map(tuple, one)) for one in clauses if _is_clause(one)]
            if len(found) == len(clauses) and len({len(clause.head) for clause in found}) == 1:
                return Definition(name, tuple(found), tabling)
    raise InputError("an invented test needs a plain name, and clauses with one number of arguments")


def invented_in(terms: Iterable[Term]) -> list[str]:
    """The invented tests that these terms name, each followed by those that it needs."""
    found: dict[str, None] = {}
    for name in filter(is_invented, words_in(list(terms))):
        if name not in found:
            found |= dict.fromkeys([name, *invented_in(definition_of(name).literals())])
    return list(found)


def short_names(tests: Iterable[str], is_taken: Callable[[str, int], bool] = lambda *_: False) -> dict[str, str]:
    """A name for people for each of these invented tests. It gets a number if another test has it."""
    names: dict[str, str] = {}
    for test in tests:
        definition, number = definition_of(test), 1
        name = definition.name
        while name in names.values() or is_taken(name, definition.arity):
            name, number = f"{definition.name}_{number + 1}", number + 1
        names[test] = name
    return names


def renamed(term: Term, names: Mapping[str, str] = {}) -> Term:
    """The term with the short name of each invented test."""
    if isinstance(term, tuple):
        return tuple([renamed(part, names) for part in term])
    return (names.get(term) or definition_of(term).name) if is_invented(term) else term


def _is_clause(term: Term) -> bool:
    return isinstance(term, list) and len(term) == 2 and all(isinstance(part, list) for part in term)


def _without_singletons(clause: Clause) -> Clause:
    counts = Counter(occurrences(tuple(clause)))
    return Clause(*rewrite(tuple(clause), lambda variable: variable if counts[variable] > 1 else Var("_")))


def _flattened(literals: Iterable[Literal]) -> Iterator[Literal]:
    for literal in literals:
        yield literal
        if signature(literal) in ((NOT, 1), (AGGREGATE, 3)):
            yield from _flattened(conjuncts(literal[1 if name_of(literal) == NOT else 2]))


def _replaced(literal: Literal, replace: Callable[[Literal], Term]) -> Term:
    if signature(literal) in ((NOT, 1), (AGGREGATE, 3)):
        at, parts = 0 if name_of(literal) == NOT else 1, list(arguments_of(literal))
        parts[at] = conjoin(_replaced(inner, replace) for inner in conjuncts(parts[at]))
        return (literal[0], *parts)
    return replace(literal) if is_call(literal) else literal
