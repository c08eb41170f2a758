"""Derives a bias from what is known of a problem's actions and facts, for problems that come without one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from rrl.bias.modes import Argument, Bias, Constant, Lookahead, Mode, Threshold, Type, Variable
from rrl.logic.terms import NOT, Literal, Term, Var, arguments_of, compound, flat, is_number, signature, substitute

ANYTHING = Variable(None, old=False, new=True, hidden=True)
_MOST_JOINED = 3  # objects of one test
_VALUE, NUMBER = "Value", "Number"  # the types of sampled facts' arguments


class Action(NamedTuple):
    """A kind of action, with the type of each argument."""

    name: str  # empty if the whole action is its one argument
    types: tuple[str, ...]

    @property
    def test(self) -> str:
        return f"action_{self.name}" if self.name else "action"


class Relation(NamedTuple):
    """A test that a derived bias may offer. Its arguments are some objects, and then some values."""

    name: str
    objects: tuple[str, ...] = ()  # the type of each
    values: tuple[Argument, ...] = ()  # a constant to match, a number to compare, or ANYTHING
    discrete: bool = False  # its numbers are few and exact, so they can be matched as constants too
    varies: bool = False  # it is worth asking whether it holds of anything at all
    listed: bool = False  # it may bring in new variables alone, as one that holds of at most one object can
    negated: bool = False  # its negation is offered too
    narrows: bool = False  # it tests a type, and so is of use only on a variable of a wider one
    gaps: tuple[str, ...] = ()  # how its one number may be compared with those of the other legal actions
    given: tuple[int, ...] = ()  # the objects that must be in use, of one that is `listed`
    shape: tuple[Term, ...] | None = None  # its arguments in another order or form, with Var(n) for the nth


def derive_bias(
    types: Mapping[str, Type],
    actions: Sequence[Action],
    relations: Sequence[Relation],
    constant: Sequence[Term] = (),
    is_complete: bool = True,
) -> Bias:
    """The modes for these kinds of action, these `constant` actions, these relations, and the equality of objects.

    Unless `is_complete`, there may be other kinds of action.
    """
    of_variables = {kind for action in actions for kind in action.types}
    of_variables.update(*(one.objects for one in relations if len(one.objects) > 1 or one.listed))
    modes = _Modes(types, of_variables)
    found = [Mode((flat(("action", action)),), ()) for action in constant]
    root: tuple[Literal, ...] = ()
    lookaheads = []
    if len(actions) > 1 or not is_complete:
        found += [_mode(action.test, [_new(kind) for kind in action.types]) for action in actions]
        if len(actions) == 1 and actions[0].types:  # by itself, its test would gain nothing
            lookaheads = [Lookahead(found[-1].literals[0], None)]
    elif actions and actions[0].types:  # the only kind needs no test, so its arguments are bound in the root
        root = ((actions[0].test, *map(Var, range(len(actions[0].types)))),)
    found += [mode for relation in relations if not relation.gaps for mode in modes.of(relation)]
    found += modes.comparisons()
    found += [mode for relation in relations if relation.gaps for mode in modes.of(relation)]
    return Bias(types, tuple(found), root, actions[0].types if root else (), tuple(lookaheads))


def modes_for(bias: Bias, relation: Relation) -> Iterator[Mode]:
    """The ways to test one more relation."""
    kinds = (kind for mode in bias.modes for _, kind in mode.arguments)
    of_variables = {*bias.root_types, *(kind.type for kind in kinds if isinstance(kind, Variable) and kind.new)}
    return _Modes(bias.types, of_variables).of(relation)


def bias_from_sample(actions: Sequence[Term], facts: Iterable[Term]) -> Bias:
    """For a fixed set of actions, and facts whose arguments are values and not objects."""
    rows: dict[tuple[str | None, int], list[tuple[Term, ...]]] = {}
    for fact in facts:
        rows.setdefault(signature(fact), []).append(arguments_of(fact))
    relations = []
    for (name, _), own in rows.items():
        columns = list(zip(*own, strict=True))
        values = [Threshold(NUMBER) if all(map(is_number, column)) else Constant(_VALUE, None) for column in columns]
        discrete = not any(isinstance(value, float) for column in columns for value in column)
        relations.append(Relation(str(name), values=tuple(values), discrete=discrete))
    return derive_bias({_VALUE: Type(), NUMBER: Type(numeric=True)}, (), relations, actions)


def _old(kind: str) -> Variable:
    return Variable(kind, old=True, new=False)


def _new(kind: str) -> Variable:
    return Variable(kind, old=False, new=True)


def _mode(name: str, arguments: Sequence[Argument], *fixed: Term) -> Mode:
    places = [Var(f"#{index}") for index in range(len(arguments))]
    return Mode((compound(name, *fixed, *places),), tuple(zip(places, arguments, strict=True)))


def _shaped(relation: Relation, arguments: Sequence[Argument]) -> Mode:
    mode = _mode(relation.name, arguments)
    if relation.shape is None:
        return mode
    places = {Var(index): placeholder for index, (placeholder, _) in enumerate(mode.arguments)}
    return mode._replace(literals=(compound(relation.name, *substitute(relation.shape, places)),))


class _Modes:
    """The ways to test each relation."""

    def __init__(self, types: Mapping[str, Type], of_variables: Collection[str | None]) -> None:
        self._types, self._of_variables = types, of_variables

    def of(self, relation: Relation) -> Iterator[Mode]:
        if relation.narrows and self._widened(relation.objects[0]) == relation.objects[0]:
            return
        for objects, values in product(self._object_ways(relation), self._value_ways(relation)):
            yield _shaped(relation, [*objects, *values])
        if relation.negated:
            plain = _shaped(relation, [_old(self._widened(relation.objects[0]))])
            yield plain._replace(literals=((NOT, plain.literals[0]),))
        for gap in relation.gaps:
            yield _mode(gap, relation.values, relation.name)

    def comparisons(self) -> list[Mode]:
        widest = dict.fromkeys(self._widened(kind) for kind in self._types if kind in self._of_variables)
        return [
            _mode(name, [_old(kind), _old(kind)])
            for kind in widest
            for name in (("==", "<", "=<") if self._types[kind].numeric else ("==",))
        ]

    def _object_ways(self, relation: Relation) -> Iterator[Sequence[Argument]]:
        kinds = relation.objects
        if relation.listed:
            ways = [[_old(kind)] if at in relation.given else self._either(kind) for at, kind in enumerate(kinds)]
            if len(kinds) <= _MOST_JOINED:
                yield from product(*ways)
            else:  # one at a time is in use, since all choices together would be too many
                for anchor in range(len(kinds)):
                    yield [
                        way[0] if at == anchor or not way[-1].new else _new(kinds[at]) for at, way in enumerate(ways)
                    ]
            return
        # Some argument is always in use: a test of new variables alone would list the whole relation.
        for anchor, kind in enumerate(kinds):
            before = [[_new(earlier)] for earlier in kinds[:anchor]]
            yield from product(*before, [_old(self._widened(kind))], *map(self._either, kinds[anchor + 1 :]))
        if relation.varies or not kinds:
            yield [ANYTHING] * len(kinds)

    def _value_ways(self, relation: Relation) -> Iterator[Sequence[Argument]]:
        """All the values as constants, if they are discrete; and a threshold on each number in turn."""
        values = relation.values
        if relation.discrete or not values:
            yield [Constant(_VALUE, None) if isinstance(value, Threshold) else value for value in values]
        for chosen, value in enumerate(values):
            if isinstance(value, Threshold):
                yield [
                    ANYTHING if isinstance(one, Threshold) and at != chosen else one for at, one in enumerate(values)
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
