"""Describes the actions, facts and tests that were seen in a sample, as what a bias is derived from."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rrl.bias.derived import ANYTHING, NUMBER, Action, Relation, derive_bias
from rrl.bias.modes import Argument, Bias, Constant, Threshold, Type
from rrl.bias.sorts import Column, Place, Sort, Sorts
from rrl.logic.terms import GAPS, LOOK_UP, Term, Var, compound, is_number, spell

type Rows = Mapping[int, Sequence[tuple[Term, ...]]]  # by sampled state

_NO_STATE = -1
_PART = "="  # the name in the place of a compound term's argument
_IN_USE, _WIDEST = 4, 200  # variables of a numeric type, and the most tests that they may give rise to


class Observed(NamedTuple):
    """A kind of action, a kind of fact or a test, with its arguments in each sampled state."""

    name: str  # as a bias has it, such as action_move
    arity: int
    rows: Rows
    is_test: bool = False
    given: Mapping[int, Place] = {}  # the arguments that a test needs, each with another place of its type
    reads_action: bool = False
    is_hidden: bool = False  # a fact whose name would call something else
    named: Sequence[set[Term]] = ()  # by argument: values that the rules name, which play may not have shown

    def place(self, index: int) -> Place:
        return self.name, self.arity, index

    def column(self, index: int) -> Column:
        seen = {state: {row[index] for row in rows} for state, rows in self.rows.items()}
        return seen | ({_NO_STATE: self.named[index]} if self.named else {})

    def computes(self, index: int) -> bool:
        """Whether it is a test's last argument, and follows from the others."""
        is_function = all(len({row[:-1] for row in rows}) == len(rows) for rows in self.rows.values())
        return self.is_test and index == self.arity - 1 and is_function

    def values(self, index: int) -> set[Term]:
        return set().union(*self.column(index).values())


class Observations:
    """All that a sample shows of a problem, with the types that follow from it."""

    def __init__(self, actions: Sequence[Observed], facts: Sequence[Observed]) -> None:
        self.sorts, self._actions = Sorts(), actions
        self._relations: dict[tuple[str, int], Observed] = {}
        for action in actions:
            self._add_types(action)
        for fact in facts:
            self.add(fact)
        for sort in self.sorts.all():
            name, arity = sort.functor or ("", 0)
            states = {state for column in sort.columns.values() for state in column} if arity else ()
            rows = {state: [value[1:] for value in sort.in_state(state)] for state in states}
            self._add_types(Observed(_PART + name, arity, rows))

    def add(self, relation: Observed) -> None:
        """A test takes the place of the fact of its name."""
        self._relations[relation.name, relation.arity] = relation
        self._add_types(relation)

    def _add_types(self, relation: Observed) -> None:
        for index in range(relation.arity):
            if index in relation.given:
                self.sorts.add(relation.place(index), {}, like=relation.given[index])
            else:
                self.sorts.add(relation.place(index), relation.column(index), relation.computes(index))

    def bias(
        self, names: Mapping[Sort, str], constants: Collection[Term], most_constants: int, is_complete: bool
    ) -> Bias:
        """`constants` are the terms that the rules name. If `is_complete`, there is no other kind of action."""
        describer = _Describer(self.sorts, names, self._actions, list(self._relations.values()))
        for sort in self.sorts.all():
            # A lone argument that has both numbers and other values cannot take a threshold.
            is_mixed = len(sort.columns) == 1 and not sort.is_numeric
            own = {value for value in sort.values if value in constants or (is_mixed and is_number(value))}
            describer.constants[sort] = own if len(own) <= most_constants else set()
        actions = [Action(one.name.partition("_")[2], describer.types(one)) for one in self._actions]
        relations = list(describer.relations())
        types = {name: Type(numeric=sort.is_numeric) for sort, name in names.items()} | {NUMBER: Type(numeric=True)}
        bias = derive_bias(types, actions, relations, is_complete=is_complete)
        unusable = bias.unusable()
        bias = bias._replace(modes=tuple(mode for mode in bias.modes if mode not in unusable))
        used = {*bias.root_types, *(kind.type for mode in bias.modes for _, kind in mode.arguments)}
        return bias._replace(types={name: kind for name, kind in types.items() if name in used})


class _Describer:
    """Decides for each argument whether it takes variables, constants or a threshold."""

    def __init__(
        self, sorts: Sorts, names: Mapping[Sort, str], actions: Sequence[Observed], relations: Sequence[Observed]
    ) -> None:
        self._sorts, self._names, self._relations = sorts, names, relations
        self.constants: dict[Sort, set[Term]] = {}
        self._of_actions = {sorts.of[one.place(index)] for one in actions for index in range(one.arity)}

    def types(self, relation: Observed) -> tuple[str, ...]:
        return tuple(self._names[self._sorts.of[relation.place(index)]] for index in range(relation.arity))

    def relations(self) -> Iterator[Relation]:
        for relation in self._relations:
            yield from self._forms(relation)
        for sort in (sort for sort in self._sorts.all() if sort in self._of_actions):
            if sort.functor and (parts := self._parts(sort)):
                shape = (Var(0), (sort.functor[0], *map(Var, range(1, len(parts) + 1))))
                objects = tuple(self._names[one] for one in (sort, *parts))
                yield Relation("=", objects, listed=True, given=(0,), shape=shape)
            if constants := self.constants[sort]:
                yield Relation("=", (self._names[sort],), (_one_of(constants),), True, listed=True, given=(0,))

    def _parts(self, sort: Sort) -> list[Sort]:
        """The types of its values' arguments, if they are compound terms with some that can be compared."""
        name, arity = sort.functor or ("", 0)
        parts = [self._sorts.of.get((_PART + name, arity, index)) for index in range(arity)]
        known = [part for part in parts if part]
        return known if len(known) == arity and any(part.is_numeric for part in known) else []

    def _takes_variables(self, sort: Sort) -> bool:
        if sort.is_numeric:  # which are shared only where that leaves the bias narrow
            counts: dict[tuple[str, int], int] = defaultdict(int)
            for name, arity, _ in sort.columns:
                counts[name, arity] += 1
            is_shared = len(sort.columns) > 1 or any(name.startswith(_PART) for name, _ in counts)
            return is_shared and sum((_IN_USE + 1) ** count for count in counts.values()) <= _WIDEST
        return len(sort.columns) > 1 or sort.values != self.constants[sort]

    def _threshold(self, sort: Sort) -> Threshold:
        return Threshold(self._names[sort] if self._takes_variables(sort) else NUMBER)

    def _forms(self, relation: Observed) -> Iterable[Relation]:
        """With variables, with constants, with thresholds, and with compound terms taken apart."""
        sorts = [self._sorts.of[relation.place(index)] for index in range(relation.arity)]
        free = [index for index in range(relation.arity) if index not in relation.given]
        named = {index: self.constants[sorts[index]] & relation.values(index) for index in free}
        fixed: dict[int, Argument] = {index: _one_of(named[index]) for index in free if named[index]}
        numbers = {index: self._threshold(sorts[index]) for index in free if sorts[index].is_numeric}
        values = {index: one for index, one in (fixed | numbers).items() if not self._takes_variables(sorts[index])}
        forms = [values, *(values | {index: one} for index, one in fixed.items()), values | fixed, values | numbers]
        if not any(relation.rows.values()):
            yield self._relation(relation, sorts, dict.fromkeys(free, ANYTHING))
            yield from [self._relation(relation, sorts, dict.fromkeys(free, ANYTHING) | fixed)] if fixed else []
            return
        is_constant = len({frozenset(rows) for rows in relation.rows.values()}) == 1
        for form in {frozenset(form.items()): form for form in forms}.values():
            if not (is_constant and len(form) == relation.arity):
                yield self._relation(relation, sorts, form)
        if not relation.is_test and any(map(self._parts, sorts)):
            yield self._relation(relation, sorts, values, apart=True)

    def _relation(
        self, relation: Observed, sorts: Sequence[Sort], values: Mapping[int, Argument], apart: bool = False
    ) -> Relation:
        """The arguments in `values` take those, and the others take variables."""
        objects: list[Sort] = []
        shape: dict[int, Term] = {}
        for index, sort in enumerate(sorts):
            if index not in values:
                parts = self._parts(sort) if apart else []
                places = [Var(len(objects) + offset) for offset in range(len(parts) or 1)]
                shape[index] = (sort.functor[0], *places) if parts and sort.functor else places[0]
                objects += parts or [sort]
        shape |= {index: Var(len(objects) + offset) for offset, index in enumerate(values)}
        arguments, name = tuple(shape[index] for index in range(relation.arity)), relation.name
        is_plain = re.fullmatch(r"(?!action_)\w+", name) and name not in ("not", "include", *GAPS)
        if relation.is_hidden or not (relation.is_test or is_plain):
            arguments, name = (compound(name, *arguments),), LOOK_UP
        has_threshold = any(isinstance(one, Threshold) for one in values.values())
        return Relation(
            name,
            tuple(self._names[sort] for sort in objects),
            tuple(values.values()),
            discrete=not has_threshold,
            listed=True,
            negated=relation.arity == len(objects) == 1 and any(len(rows) > 1 for rows in relation.rows.values()),
            gaps=tuple(GAPS) if has_threshold and relation.arity == 1 and relation.reads_action else (),
            given=tuple(shape[index].name for index in relation.given),
            shape=arguments,
        )


def _one_of(constants: Iterable[Term]) -> Constant:
    return Constant(None, tuple(sorted(constants, key=spell)))
