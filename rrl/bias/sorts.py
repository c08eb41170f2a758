"""Infers types from sampled facts: two arguments have one type if they hold the same objects."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from rrl.logic.terms import Term, is_number, signature

type Place = tuple[str, int, int]  # a name, an arity and the index of an argument
type Column = Mapping[int, set[Term]]  # the values of one argument, by sampled state

_ROLES = {
    "E",
    "Number",
    "Numeric",
    "From",
    "To",
    "Here",
    "There",
    "Now",
    "Then",
    "Next",
    "Old",
    "New",
    "Other",
    "Left",
    "Right",
}  # name no type
_ALIKE = 0.5  # of the range of two arguments' numbers, which they must share


@dataclass(eq=False)
class Sort:
    """An inferred type: the arguments that have it, with their values."""

    columns: dict[Place, Column] = field(default_factory=dict)
    values: set[Term] = field(default_factory=set)

    @property
    def is_numeric(self) -> bool:
        return bool(self.values) and all(map(is_number, self.values))

    @property
    def functor(self) -> tuple[str, int] | None:
        """The name and arity, if all its values are one kind of compound term, as the cells `c(X,Y)` are."""
        found = {signature(value) if type(value) is tuple else None for value in self.values}
        only = found.pop() if len(found) == 1 else None
        return only and (str(only[0]), only[1])

    def in_state(self, state: int) -> set[Term]:
        return set().union(*(column.get(state, ()) for column in self.columns.values()))


class Sorts:
    """The types of all arguments so far. Adding one may merge some."""

    def __init__(self) -> None:
        self.of: dict[Place, Sort] = {}

    def all(self) -> list[Sort]:
        return list(dict.fromkeys(self.of.values()))

    def add(self, place: Place, column: Column, is_computed: bool = False, like: Place | None = None) -> None:
        """`like` is a place that is known to have the same type.

        A number that `is_computed` by a test is most likely a count, so its range says nothing of its type.
        """
        own = Sort({place: column}, set().union(*column.values()))
        known = [self.of.get(place), like and self.of[like]]
        for other in [one for one in self.all() if one in known or _belong_together(own, one, is_computed)]:
            own = Sort(
                own.columns | other.columns if place in other.columns else other.columns | own.columns,
                other.values | own.values,
            )
        self.of |= dict.fromkeys(own.columns, own)

    def names(self, written: Mapping[Place, Iterable[str]], taken: Collection[str] = ()) -> dict[Sort, str]:
        """Each is named after the variable that is most often `written` in its places. Longer names count for more."""
        names: dict[Sort, str] = {}
        for sort in self.all():
            counts: Counter[str] = Counter()
            for variable in (variable for place in sort.columns for variable in written.get(place, ())):
                if stem := re.match("[A-Z][A-Za-z]*", variable):
                    counts[stem[0]] += min(len(stem[0]), 4)
            choices = [name for name, _ in counts.most_common() if name not in _ROLES]
            plain = "Amount" if sort.is_numeric else "Object"
            choices += [plain, *(f"{plain}_{number}" for number in range(2, len(names) + len(taken) + 2))]
            names[sort] = next(name for name in choices if name not in taken and name not in names.values())
        return names


def _belong_together(new: Sort, known: Sort, is_computed: bool) -> bool:
    if any(not is_number(value) for value in new.values & known.values):
        return True
    if new.functor and new.functor == known.functor:
        return True
    numbers = [value for value in new.values if is_number(value)]
    if not numbers or not any(map(is_number, known.values)):
        return False
    if any(_is_among(column, known) for column in new.columns.values()):
        return True
    return not is_computed and any(
        span_alike(numbers, set[Term]().union(*other.values())) or _is_among(other, new)
        for other in known.columns.values()
    )


def _is_among(column: Column, sort: Sort) -> bool:
    """Whether it has numbers, and in each state they all stand elsewhere too, as references to objects do."""
    numbers = ((state, value) for state, values in column.items() for value in values if is_number(value))
    found = (any(value in other.get(state, ()) for other in sort.columns.values()) for state, value in numbers)
    return next(found, False) and all(found)


def span_alike(numbers: Collection[float], values: Iterable[Term]) -> bool:
    """Whether their ranges mostly overlap."""
    others = list(filter(is_number, values))
    if not others:
        return False
    lows, highs = (min(numbers), min(others)), (max(numbers), max(others))
    step = all(type(bound) is int for bound in (*lows, *highs))
    return min(highs) - max(lows) + step > _ALIKE * (max(highs) - min(lows) + step)
