"""Terms in Python: an atom is a str, a compound is a tuple (name, *arguments), and a list is a list."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from rrl.native.terms import Empty, Items, Rational, Var, WholeFloat, spell

__all__ = ["Items", "Var", "spell"]

type Term = Any
type Literal = Any  # a test without its example, a comparison, or the negation of some
type Conjunction = tuple[Literal, ...]

NOT = "\\+"
ARITHMETIC_COMPARISONS = ("<", "=<", ">", ">=", "=:=", "=\\=")
COMPARISONS = (*ARITHMETIC_COMPARISONS, "=", "\\=", "==", "\\==")
GAPS = {"over_least": "min", "under_greatest": "max"}
LOOK_UP = "in_example"
LIBRARY_MEMBER = "lists:member"  # for where the problem has taken the plain name


def compound(name: str, *arguments: Term) -> Term:
    return (name, *arguments) if arguments else name


def name_of(term: Term) -> str | None:
    if isinstance(term, tuple):
        return str(term[0])
    return term if type(term) is str else None


def arguments_of(term: Term) -> tuple[Term, ...]:
    return term[1:] if isinstance(term, tuple) else ()


def signature(term: Term) -> tuple[str | None, int]:
    return name_of(term), len(arguments_of(term))


def is_comparison(literal: Literal) -> bool:
    return isinstance(literal, tuple) and len(literal) == 3 and literal[0] in COMPARISONS


def is_action(literal: Literal) -> bool:
    return str(name_of(literal)).startswith("action_")


def is_number(term: Term) -> bool:
    return isinstance(term, int | float)


def is_any_number(term: Term) -> bool:
    """Rationals too, which Python cannot compute with as they are."""
    return isinstance(term, int | float | Rational)


def exact(term: Term) -> Term:
    """The term in a form that Python compares as Prolog does: 1.0 is not 1, and -0.0 is not 0.0."""
    if isinstance(term, tuple):
        return tuple([exact(part) for part in term])
    if isinstance(term, list):
        return Items(map(exact, term))
    return WholeFloat(term) if type(term) is float and term.is_integer() else term


def is_fact(term: Term) -> bool:
    return name_of(term) is not None or type(term) is Empty


def occurrences(term: Term) -> Iterator[Var]:
    if type(term) is Var:
        yield term
    elif isinstance(term, tuple | list):
        for part in term:
            if type(part) is Var:  # most parts are leaves, which are not worth a call
                yield part
            elif type(part) is not str:
                yield from occurrences(part)


def subterms(term: Term) -> Iterator[Term]:
    """The term and all those inside it."""
    waiting = [term]
    while waiting:
        yield (part := waiting.pop())
        waiting += reversed(part if isinstance(part, list) else arguments_of(part))


def variables(term: Term) -> list[Var]:
    """The distinct variables of a term or a sequence of terms, in order."""
    return list(dict.fromkeys(occurrences(term)))


def is_ground(term: Term) -> bool:
    return next(occurrences(term), None) is None


def rewrite(term: Term, replace: Callable[[Var], Term]) -> Term:
    if type(term) is Var:
        return replace(term)
    if isinstance(term, tuple):
        return tuple([part if type(part) is str else rewrite(part, replace) for part in term])
    return Items([rewrite(part, replace) for part in term]) if isinstance(term, list) else term


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    return rewrite(term, lambda variable: values.get(variable, variable))


def match(pattern: Term, term: Term, values: dict[Var, Term] | None = None) -> dict[Var, Term] | None:
    """The values of the pattern's variables that make it the term."""
    values = {} if values is None else values
    if type(pattern) is Var:
        return values if values.setdefault(pattern, term) == term else None
    if isinstance(pattern, tuple) and isinstance(term, tuple) and len(pattern) == len(term):
        return values if all(match(*pair, values) is not None for pair in zip(pattern, term, strict=True)) else None
    return values if pattern == term else None


def conjuncts(body: Term) -> list[Term]:
    goals = []
    while signature(body) == (",", 2):
        goals += conjuncts(body[1])
        body = body[2]
    return [*goals, body]


def conjoin(goals: Iterable[Term]) -> Term:
    *others, body = list(goals) or ["true"]
    for goal in reversed(others):
        body = (",", goal, body)
    return body


def is_negation(goal: Term) -> bool:
    return signature(goal) in ((NOT, 1), ("not", 1))


def without_negations(goals: Iterable[Term]) -> Iterator[Term]:
    """The goals, with each negation replaced by those inside it."""
    for goal in goals:
        yield from without_negations(conjuncts(goal[1])) if is_negation(goal) else [goal]


def flat(literal: Literal) -> Literal:
    """`action(move(X,Y))` as `action_move(X,Y)`, and likewise for `goal`."""
    if signature(literal) in (("action", 1), ("goal", 1)) and name_of(literal[1]):
        return compound(f"{literal[0]}_{name_of(literal[1])}", *arguments_of(literal[1]))
    return literal


def tests_in(literal: Literal) -> Iterator[Literal]:
    """The problem's own tests that a literal calls."""
    name, arity = signature(literal)
    if (name, arity) == (NOT, 1):
        for inner in conjuncts(literal[1]):
            yield from tests_in(inner)
    elif name in GAPS and arity == 2:
        yield (literal[1], literal[2])
    elif not is_comparison(literal) and (name, arity) != (LOOK_UP, 1):
        yield literal


def words_in(term: Term) -> Iterator[str]:
    """The atoms and strings of a term, and the names of its compounds."""
    if isinstance(term, str):
        yield str(term)
    elif isinstance(term, tuple | list):
        for part in term:
            yield from words_in(part)
