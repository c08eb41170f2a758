"""Conditions, in a normal form: negation stands only before an atom or an `exists`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

EQUALS = "="

type Variables = tuple[tuple[str, str], ...]  # each with its type
type Conjunction = tuple[Formula, ...]
type Formula = Literal | Disjunction | Exists


class Atom(NamedTuple):
    """A predicate or a function with its arguments, which are objects or variables."""

    name: str
    arguments: tuple[str, ...]


class Literal(NamedTuple):
    """An atom or its negation."""

    atom: Atom
    positive: bool


@dataclass(frozen=True)
class Disjunction:
    """It holds if one of its branches does, and so never if it has none."""

    branches: tuple[Conjunction, ...]


@dataclass(frozen=True)
class Exists:
    """`forall` is the negation of an `exists` for a counterexample. No other quantifier has the same variables."""

    variables: Variables
    body: Conjunction
    positive: bool


FALSE: Conjunction = (Disjunction(()),)


def is_variable(term: str) -> bool:
    return term.startswith("?")


def all_of(parts: list[Conjunction]) -> Conjunction:
    return FALSE if FALSE in parts else tuple(dict.fromkeys(formula for part in parts for formula in part))


def any_of(parts: list[Conjunction]) -> Conjunction:
    if () in parts:
        return ()
    nested = (part[0].branches if len(part) == 1 and isinstance(part[0], Disjunction) else [part] for part in parts)
    branches = tuple(dict.fromkeys(branch for own in nested for branch in own))
    return branches[0] if len(branches) == 1 else (Disjunction(branches),)


def literals_in(conjunction: Conjunction, positive: bool = True) -> Iterator[Literal]:
    """At any depth. One is positive if it is under an even number of negations."""
    for formula in conjunction:
        match formula:
            case Literal(atom, sign):
                yield Literal(atom, sign == positive)
            case Disjunction(branches):
                yield from (literal for branch in branches for literal in literals_in(branch, positive))
            case Exists(_, body, sign):
                yield from literals_in(body, sign == positive)


def free_variables(formula: Formula) -> list[str]:
    match formula:
        case Literal(atom, _):
            found = list(filter(is_variable, atom.arguments))
        case Disjunction(branches):
            found = [name for branch in branches for part in branch for name in free_variables(part)]
        case Exists(variables, body, _):
            found = [name for part in body for name in free_variables(part) if name not in dict(variables)]
    return list(dict.fromkeys(found))


def alternatives(conjunction: Conjunction, most: int) -> list[tuple[Variables, Conjunction]]:
    """Up to so many conjunctions, one of which holds for some values of its further variables just if this one does."""
    found: list[tuple[Variables, Conjunction]] = [((), ())]
    for formula in conjunction:
        room = most // len(found)
        ways: list[tuple[Variables, Conjunction]] = [((), (formula,))]
        if isinstance(formula, Exists) and formula.positive:
            ways = [(formula.variables + more, body) for more, body in alternatives(formula.body, room)]
        elif isinstance(formula, Disjunction) and 0 < len(formula.branches) <= room:
            ways = [way for branch in formula.branches for way in alternatives(branch, room // len(formula.branches))]
        found = [(variables + more, body + rest) for variables, body in found for more, rest in ways]
    return found
