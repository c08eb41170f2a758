"""A knowledge base's clauses, as the compiler reads them."""

from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge


def clauses_of(knowledge: Knowledge, name: str, arity: int) -> Any:
    """`table(Rows)`, `rules(Tabled, Clauses)`, `opaque`, or None if the user has no such predicate."""
    engine.use_module(Path(__file__).with_name("clauses.pl"))
    try:
        return engine.call("rrl_clauses", "definition", knowledge.module, name, arity)
    except InputError:  # a clause is too deep for the engine, or holds a dict
        return "opaque"
