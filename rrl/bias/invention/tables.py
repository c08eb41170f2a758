"""Tables of the knowledge base, such as `road(a,b)`, as tests."""

from collections.abc import Sequence
from typing import NamedTuple

from rrl.bias.invention.pool import Pool
from rrl.bias.invention.sampled import SampledTest, anonymous
from rrl.logic.definitions import TABLE, Clause
from rrl.logic.terms import Term, Var, is_number

_SHARED = 0.5  # of its numbers, which an argument must have in common with a type, and the type with it


class Table(NamedTuple):
    """A predicate whose answers are ground, and the same in every state."""

    name: str
    rows: Sequence[tuple[Term, ...]]


def table_test(pool: Pool, table: Table, own: Sequence[SampledTest]) -> SampledTest | None:
    """With the arguments that hold the problem's objects, and those that hold numbers. None if it has no object."""
    columns = [set(column) for column in zip(*table.rows, strict=True)]
    types = [_type_of(column, own) for column in columns]
    kept = [index for index, column in enumerate(columns) if types[index] or all(map(is_number, column))]
    if not any(types):
        return None
    arguments = [Var("XYZW"[index]) if index in kept else anonymous() for index in range(len(columns))]
    clause = Clause(tuple(arguments[index] for index in kept), ((TABLE, (table.name, *arguments)),))
    return pool.add(table.name, [clause], [types[index] for index in kept], [])


def _type_of(column: set[Term], own: Sequence[SampledTest]) -> str | None:
    for test in own:
        for index, kind in enumerate(test.types):
            shared = column & test.values(index) if kind else set()
            if not all(map(is_number, shared)) or len(shared) > _SHARED * len(column | test.values(index)):
                return kind
    return None
