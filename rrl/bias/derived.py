"""Derives a bias from what is known of a problem's actions and facts, for problems that come without one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from rrl.bias.modes import Argument, Bias, Constant, Mode, Threshold, Type, Variable
from rrl.logic.terms import NOT, Literal, Term, Var, arguments_of, compound, flat, is_number, signature

_ANYTHING = Variable(None, old=False, new=True, hidden=True)
_VALUE, _NUMBER = "Value", "Number"  # the types of sampled facts' arguments


class Action(NamedTuple):
    """A kind of action, with the type of each argument."""

    name: str
    types: tuple[str, ...]


class Relation(NamedTuple):
    """A test that a derived bias may offer. Its arguments are some objects, and then some values."""

    name: str
    objects: tuple[str, ...] = ()  # the type of each
    values: tuple[Constant | Threshold, ...] = ()  # a constant to match, or a number to compare
    discrete: bool = False  # its numbers are few and exact, so they can be matched as constants too
    varies: bool = False  # it is worth asking whether it holds of anything at all
    single: bool = False  # it holds of at most one object, so it can name that object
    negated: bool = False  # its negation is offered too
    narrows: bool = False  # it tests a type, and so is of use only on a variable of a wider one
    relative: bool = False  # its one number is the action's, so it can be compared with the least of the legal actions


def derive_bias(
    types: Mapping[str, Type], actions: Sequence[Action], relations: Sequence[Relation], constant: Sequence[Term] = ()
) -> Bias:
    """The modes for these kinds of action, these `constant` actions, these relations, and the equality of objects."""
    modes = _Modes(types, actions, relations)
    found = [Mode((flat(("action", action)),), ()) for action in constant]
    root: tuple[Literal, ...] = ()
    if len(actions) > 1:
        found += [_mode(f"action_{name}", [_new(kind) for kind in kinds]) for name, kinds in actions]
    elif actions and actions[0].types:  # the only kind needs no test, so its arguments are bound in the root
        root = ((f"action_{actions[0].name}", *map(Var, range(len(actions[0].types)))),)
    found += [mode for relation in relations if not relation.relative for mode in modes.of(relation)]
    found += modes.equalities()
    found += [mode for relation in relations if relation.relative for mode in modes.of(relation)]
    return Bias(types, tuple(found), root, actions[0].types if root else ())


def bias_from_sample(actions: Sequence[Term], facts: Iterable[Term]) -> Bias:
    """For a fixed set of actions, and facts whose arguments are values and not objects."""
    rows: dict[tuple[str | None, int], list[tuple[Term, ...]]] = {}
    for fact in facts:
        rows.setdefault(signature(fact), []).append(arguments_of(fact))
    relations = []
    for (name, _), own in rows.items():
        columns = list(zip(*own, strict=True))
        values = [Threshold(_NUMBER) if all(map(is_number, column)) else Constant(_VALUE, None) for column in columns]
        discrete = not any(isinstance(value, float) for column in columns for value in column)
        relations.append(Relation(str(name), values=tuple(values), discrete=discrete))
    return derive_bias({_VALUE: Type(), _NUMBER: Type(numeric=True)}, (), relations, actions)


def _old(kind: str) -> Variable:
    return Variable(kind, old=True, new=False)


def _new(kind: str) -> Variable:
    return Variable(kind, old=False, new=True)


def _mode(name: str, arguments: Sequence[Argument], *fixed: Term) -> Mode:
    places = [Var(f"#{index}") for index in range(len(arguments))]
    return Mode((compound(name, *fixed, *places),), tuple(zip(places, arguments, strict=True)))


class _Modes:
    """The ways to test each relation."""

    def __init__(self, types: Mapping[str, Type], actions: Sequence[Action], relations: Sequence[Relation]) -> None:
        self._types = types
        self._of_variables = {kind for action in actions for kind in action.types}
        self._of_variables.update(*(one.objects for one in relations if len(one.objects) > 1 or one.single))

    def of(self, relation: Relation) -> Iterator[Mode]:
        if relation.narrows and self._widened(relation.objects[0]) == relation.objects[0]:
            return
        for objects, values in product(self._object_ways(relation), self._value_ways(relation)):
            yield _mode(relation.name, [*objects, *values])
        if relation.negated:
            plain = _mode(relation.name, [_old(self._widened(relation.objects[0]))])
            yield plain._replace(literals=((NOT, plain.literals[0]),))
        if relation.relative:
            yield _mode("over_least", relation.values, relation.name)

    def equalities(self) -> list[Mode]:
        widest = dict.fromkeys(self._widened(kind) for kind in self._types if kind in self._of_variables)
        return [_mode("==", [_old(kind), _old(kind)]) for kind in widest]

    def _object_ways(self, relation: Relation) -> Iterator[Sequence[Argument]]:
        kinds = relation.objects
        if relation.single:
            yield from product(self._either(kinds[0]))
            return
        # Some argument is always in use: a test of new variables alone would list the whole relation.
        for anchor, kind in enumerate(kinds):
            before = [[_new(earlier)] for earlier in kinds[:anchor]]
            yield from product(*before, [_old(self._widened(kind))], *map(self._either, kinds[anchor + 1 :]))
        if relation.varies or not kinds:
            yield [_ANYTHING] * len(kinds)

    def _value_ways(self, relation: Relation) -> Iterator[Sequence[Argument]]:
        """All the values as constants, if they are discrete; and a threshold on each number in turn."""
        values = relation.values
        if relation.discrete or not values:
            yield [Constant(_VALUE, None) if isinstance(value, Threshold) else value for value in values]
        for chosen, value in enumerate(values):
            if isinstance(value, Threshold):
                yield [
                    _ANYTHING if isinstance(one, Threshold) and at != chosen else one for at, one in enumerate(values)
                ]

    def _either(self, kind: str) -> list[Variable]:
        """A variable in use, or a new one."""
        widened = self._widened(kind)
        return [Variable(kind, old=True, new=True)] if widened == kind else [_old(widened), _new(kind)]

    def _widened(self, kind: str) -> str:
        """The widest type of a variable that may hold such an object: what is `at` a place may be a spanner."""
        widest, above = kind, self._types[kind].parent
        while above:
            widest = above if above in self._of_variables else widest
            above = self._types[above].parent
        return widest
