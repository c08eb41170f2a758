"""A test together with its answers on a sample of decisions, and the views that the grammar takes of it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations, count

from rrl.logic.terms import LOOK_UP, Literal, Term, Var, is_number, name_of, rewrite, signature, spell

type Row = tuple[Term, ...]
type Answers = tuple[frozenset[Row], ...]  # by sampled decision

UNUSED = Var("_")
_MOST_VALUES = 4  # of an argument that is tried with each as a constant
_anonymous = count()


@dataclass(frozen=True, eq=False)
class SampledTest:
    """A test of the bias, an invented one, or a view of either with some arguments left out or fixed.

    In description logic, one with a single argument is a concept, and one with two is a role.
    """

    name: str  # from which the names of invented tests are made
    template: Literal  # with Var(n) for the nth argument
    types: tuple[str | None, ...]  # None for an argument that takes no variable
    answers: Answers
    size: int = 0  # rules of the grammar that it took
    is_fixed: bool = False  # no action changes it
    of_action: bool = False  # it depends on the action

    def __call__(self, *arguments: Term) -> Literal:
        return rewrite(self.template, lambda one: anonymous() if one == UNUSED else arguments[one.name])

    @property
    def arity(self) -> int:
        return len(self.types)

    @property
    def predicate(self) -> str | None:
        """The name of the test or fact that it is a view of."""
        return name_of(self.template[1] if signature(self.template) == (LOOK_UP, 1) else self.template)

    @cached_property
    def is_single(self) -> bool:
        """Whether it never has more than one answer."""
        return all(len(own) <= 1 for own in self.answers)

    @cached_property
    def is_function(self) -> bool:
        """Whether its first argument decides the others."""
        return all(len({row[0] for row in own}) == len(own) for own in set(self.answers))

    @cached_property
    def _columns(self) -> list[set[Term]]:
        return [set(column) for column in zip(*set().union(*set(self.answers)), strict=True)] or [set()] * self.arity

    def values(self, index: int) -> set[Term]:
        return self._columns[index]

    def is_numeric(self, index: int) -> bool:
        return bool(self.values(index)) and all(map(is_number, self.values(index)))

    def view(self, *kept: int) -> SampledTest:
        """With only these arguments, in this order."""
        if kept == tuple(range(self.arity)):
            return self
        places = {Var(index): Var(at) for at, index in enumerate(kept)}
        return replace(
            self,
            name=self._view_name(kept),
            template=rewrite(self.template, lambda one: places.get(one, UNUSED)),
            types=tuple(self.types[index] for index in kept),
            answers=self._mapped(lambda rows: (tuple([row[index] for index in kept]) for row in rows)),
        )

    def _view_name(self, kept: Sequence[int]) -> str:
        if len(kept) > 1:
            return f"{self.name}_inverse" if kept[0] > kept[1] else self.name
        kind = self.types[kept[0]]
        return joined(self.name, kind if kind and self.types.count(kind) == 1 else kept[0] + 1)

    def pairs(self) -> Iterator[SampledTest]:
        """A view for each two arguments that take variables."""
        typed = [index for index, kind in enumerate(self.types) if kind]
        return (self.view(*pair) for pair in combinations(typed, 2))

    def cases(self) -> Iterator[SampledTest]:
        """A view for each value of an argument that has a few, as `status(M,dead)` is of `status(M,S)`."""
        for index in range(self.arity if self.arity > 1 else 0):
            values, others = self.values(index), [at for at in range(self.arity) if at != index]
            if not self.types[index] and 1 < len(values) <= _MOST_VALUES and not any(map(is_number, values)):
                for value in sorted(values, key=spell):
                    yield replace(self._with_constant(index, value).view(*others), name=joined(self.name, spell(value)))

    def _with_constant(self, index: int, value: Term) -> SampledTest:
        template = rewrite(self.template, lambda one: value if one == Var(index) else one)
        return replace(self, template=template, answers=self._mapped(partial(filter, lambda row: row[index] == value)))

    def _mapped(self, change: Callable[[Iterable[Row]], Iterable[Row]]) -> Answers:
        """Once for each distinct set of rows, since a table has the same in every decision."""
        changed = {rows: frozenset(change(rows)) for rows in set(self.answers)}
        return tuple(map(changed.__getitem__, self.answers))

    def unpacked(self) -> SampledTest:
        """With each argument whose values are all like `c(X,Y)` replaced by their parts."""
        parts: dict[Var, Term] = {UNUSED: UNUSED}
        types: list[str | None] = []
        for index, kind in enumerate(self.types):
            shapes = {signature(value) if type(value) is tuple else (None, 0) for value in self.values(index)}
            name, arity = shapes.pop() if len(shapes) == 1 else (None, 0)
            parts[Var(index)] = (name, *map(Var, range(len(types), len(types) + arity))) if name else Var(len(types))
            types += [None] * arity if name else [kind]
        opened = [type(parts[Var(index)]) is tuple for index in range(self.arity)]
        if not any(opened):
            return self

        def flat(row: tuple[Term, ...]) -> tuple[Term, ...]:
            return tuple(part for at, value in enumerate(row) for part in (value[1:] if opened[at] else [value]))

        answers = self._mapped(partial(map, flat))
        return replace(self, template=rewrite(self.template, parts.__getitem__), types=tuple(types), answers=answers)


def anonymous() -> Var:
    return Var(f"_{next(_anonymous)}")


def joined(*words: object) -> str:
    """A name that Prolog reads without quotes."""
    name = re.sub(r"[^a-z0-9]+", "_", "_".join(map(str, words)).lower()).strip("_")
    return name if re.match("[a-z]", name) else f"test_{name}"
