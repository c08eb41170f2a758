"""A knowledge base's clauses, as the compiler reads them."""

from collections.abc import Iterable
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge

type Signature = tuple[str | None, int]


class Steadiness(StrEnum):
    """What a goal's answers depend on, besides its arguments."""

    STEADY = auto()  # nothing
    CHANGING = auto()  # dynamic predicates, global variables or the like, which the world changes between decisions
    UNKNOWN = auto()  # a goal that is only known when it runs
    ACTING = auto()  # what it or another test changes; or it calls something that is not known to have no effect
    RANDOM = auto()  # chance, or the time


def _call(file: str, name: str, knowledge: Knowledge, *arguments: object) -> Any:
    engine.use_module(Path(__file__).with_name(f"{file}.pl"))
    return engine.call(f"rrl_{file}", name, knowledge.module, *arguments)


def _indicators(signatures: Iterable[Signature]) -> list[object]:
    return [("/", *one) for one in signatures]


def clauses_of(knowledge: Knowledge, name: str, arity: int) -> Any:
    """`table(Rows)`, `rules(Tabled, Clauses)`, `opaque`, or None if the user has no such predicate.

    Tabled is `true`, `false`, or `least` for a table that keeps the least third argument.
    """
    try:
        return _call("clauses", "definition", knowledge, name, arity)
    except InputError:  # a clause is too deep for the engine, or holds a dict
        return "opaque"


def clauses_in(path: Path) -> Any:
    """The `Head-Body` pairs of one of rrl's own files. Unlike other reading, it leaves the active problem as it is."""
    engine.use_module(Path(__file__).with_name("clauses.pl"))
    return engine.call("rrl_clauses", "clauses_in", str(path))


def is_standard(knowledge: Knowledge, name: str, arity: int) -> bool:
    """False if the problem defines the predicate, or takes it from an unusual library."""
    return _call("clauses", "standard", knowledge, name, arity) is not None


def is_table(knowledge: Knowledge, name: str, arity: int) -> bool:
    """Whether the user's predicate is only ground facts."""
    definition = clauses_of(knowledge, name, arity)
    return isinstance(definition, tuple) and definition[0] == "table"


def has_clause_for(knowledge: Knowledge, wrapper: str, name: str, arity: int) -> bool:
    """Whether a clause has a head such as `action(move(X,Y,E))`."""
    return _call("clauses", "has_clause_for", knowledge, wrapper, name, arity) is not None


def changed_flags(knowledge: Knowledge) -> set[str]:
    """The flags of arithmetic that do not have their default."""
    return set(_call("clauses", "changed_flags", knowledge))


def operators(knowledge: Knowledge) -> set[str]:
    return set(_call("clauses", "operators", knowledge))


def printing_names() -> set[str]:
    """Of the built-in predicates whose only effect is to print."""
    engine.use_module(Path(__file__).with_name("library_effects.pl"))
    return set(engine.call("rrl_library_effects", "printing_names"))


def own_predicates(knowledge: Knowledge) -> set[Signature]:
    return {one[1:] for one in _call("clauses", "own_predicates", knowledge)}


def data_terms(knowledge: Knowledge, supplied: Iterable[Signature]) -> set[Signature]:
    """Of the terms that the user's clauses hold as data, and so may put in a state or an action."""
    return {one[1:] for one in _call("clauses", "data_terms", knowledge, _indicators(supplied))}


def survey(knowledge: Knowledge, hooks: Iterable[Signature], tests: Iterable[Signature]) -> bool:
    """Find what these predicates change, before any `steadiness`. True if examples must hold part of the database."""
    return bool(_call("effects", "survey", knowledge, _indicators(hooks), _indicators(tests)) == "true")


def remembers(knowledge: Knowledge, hooks: Iterable[Signature]) -> bool:
    """Whether these predicates keep part of the world's state in Prolog's database."""
    return _call("effects", "remembers", knowledge, _indicators(hooks)) is not None


def steadiness(knowledge: Knowledge, goal: object) -> Steadiness:
    return Steadiness(_call("effects", "steadiness", knowledge, goal))
