"""Rows, which are actions of decisions, and the columns of numbers that go with them."""

from array import array
from itertools import compress
from typing import Any, Literal

from rrl.native.examples import Examples

type Rows = Any  # a buffer of C ints: an array or a NumPy array
type Column = Any  # a buffer of doubles


def all_rows(examples: Examples) -> array[int]:
    return array("i", range(examples.column("row_start")[-1]))


def chosen_rows(
    examples: Examples, column: Literal["qvalue", "credit", "reward"] = "qvalue"
) -> tuple[array[int], array[float]]:
    """The rows of the actions that were taken, and their Q values or another column."""
    rows, values = examples.column("chosen"), examples.column(column)
    if not examples.observations:
        return rows, values
    made = [row >= 0 for row in rows]
    return array("i", compress(rows, made)), array("d", compress(values, made))


def ones(count: int) -> array[float]:
    return array("d", [1.0]) * count
