"""One rmode or warmode, or the second part of a lookahead, as entries of the bias. Its goals keep the user's names."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from rrl.bias.modes import Argument, Constant, Mode, Variable
from rrl.errors import InputError
from rrl.importers.ace.constants import Constants
from rrl.importers.ace.settings import Settings
from rrl.logic.terms import (
    NOT,
    Items,
    Term,
    Var,
    arguments_of,
    compound,
    conjoin,
    conjuncts,
    is_comparison,
    is_ground,
    is_negation,
    is_number,
    name_of,
    occurrences,
    signature,
    spell,
    substitute,
    variables,
    without_negations,
)

DIFFERS_FROM = 2  # the most variables in use, besides its own arguments, that a `\X` is told apart from

Typing = dict[Var, str]

_MARKS = {"+": (True, False), "-": (False, True), "+-": (True, True), "-+": (True, True), "\\": (False, True)}


class Types:
    """The types that a .s file declares for each predicate's arguments."""

    def __init__(self, settings: Settings) -> None:
        declared = [pattern for _, (pattern,) in settings.all("type") if settings.is_typed]
        names = {spell(kind): None for pattern in declared for kind in arguments_of(pattern) if is_ground(kind)}
        self._options: dict[tuple[str | None, int], list[list[str | None]]] = {}
        for pattern in declared:
            kinds = list(arguments_of(pattern))
            shared = [one for one in variables(kinds) if kinds.count(one) > 1 and names]
            for choice in itertools.product(names, repeat=len(shared)):
                chosen = dict(zip(shared, choice, strict=True))
                option = [spell(kind) if is_ground(kind) else chosen.get(kind) for kind in kinds]
                self._options.setdefault(signature(pattern), []).append(option)

    def typings(self, goals: Sequence[Term]) -> list[Typing]:
        """Each way to type the goals' variables. One that is left out fits any type."""
        found: list[Typing] = [{}]
        for goal in without_negations(goals):
            options = self._options.get(signature(goal))
            if options:
                extended = (_typed(typing, goal, option) for typing in found for option in options)
                found = [typing for typing in extended if typing is not None]
        if not found:
            raise InputError("a variable here has two types; correct it, or the type declarations")
        return found


def _typed(typing: Typing, goal: Term, kinds: Sequence[str | None]) -> Typing | None:
    typing = dict(typing)
    for argument, kind in zip(arguments_of(goal), kinds, strict=True):
        if type(argument) is Var and kind and typing.setdefault(argument, kind) != kind:
            return None
    return typing


class ModeReader:
    """Turns one of ACE's mode declarations into rrl's modes."""

    def __init__(
        self, types: Types, constants: Constants, line: int, after: Sequence[Term] = (), names_types: bool = False
    ) -> None:
        """The variables of the goals in `after` are bound already. A warmode `names_types` after its marks."""
        self._names_types = names_types
        self._types, self._constants, self._line, self._after = types, constants, line, after
        self._given = set(occurrences(list(after)))
        self._arguments: dict[Var, Argument] = {}
        self._numbers = itertools.count()
        self.distinct: list[Var] = []

    def modes(self, term: Term) -> list[Mode]:
        most = None
        if signature(term) == (":", 2):
            _, most, term = term
            if type(most) is not int or most < 0:
                raise InputError(f"expected a whole number before the colon, not {spell(most)}")
        settings: list[dict[Var, Term]] = [{}]
        if signature(term) == ("#", 2):
            settings, term = self._generate(term[1]), term[2]
        goals = [self._goal(goal, negated=False) for goal in conjuncts(term)]
        for placeholder, argument in self._arguments.items():
            if isinstance(argument, Constant) and argument.values is None:
                self._arguments[placeholder] = Constant(None, self._constants.seen(*_source(goals, placeholder)))
        found = (
            mode._replace(literals=substitute(mode.literals, values), most=most)
            for typing in self._types.typings([*self._after, *goals])
            for mode in self._variants(tuple(goals), typing)
            for values in settings
        )
        return [] if most == 0 else list(dict.fromkeys(found))

    def _generate(self, generator: Term) -> list[dict[Var, Term]]:
        """Values that go together each need an entry of their own."""
        names, values = self._constants.generated(generator)
        if len(names) == 1:
            self._arguments[names[0]] = Constant(None, tuple(value for (value,) in values))
            return [{}]
        self._given |= set(names)
        return [dict(zip(names, together, strict=True)) for together in values]

    def _goal(self, goal: Term, negated: bool) -> Term:
        if is_negation(goal):
            return (NOT, conjoin(self._goal(inner, negated=True) for inner in conjuncts(goal[1])))
        if name_of(goal) in (None, "#", *_MARKS):
            raise InputError(f"expected a test, such as colour(+X,-C), not {spell(goal)}")
        return compound(str(name_of(goal)), *(self._argument(part, negated) for part in arguments_of(goal)))

    def _argument(self, term: Term, negated: bool) -> Term:
        name, arity = signature(term)
        inner = term[1] if arity == 1 else None
        if type(term) is Var:
            return self._placeholder(term, Variable(None, False, True, negated))
        if name == "#" and arity <= 1:
            return self._placeholder(None, Constant(None, tuple(inner) if isinstance(inner, list) else None))
        if name in _MARKS and arity <= 1 and not is_number(inner):
            kind = spell(inner) if self._names_types and type(inner) is str else None
            placeholder = self._placeholder(inner, Variable(kind, *_MARKS[name], negated))
            self.distinct += [placeholder] * (name == "\\" and not negated)
            return placeholder
        if isinstance(term, list):
            return Items([self._argument(part, negated) for part in term])
        return (name, *(self._argument(part, negated) for part in term[1:])) if arity else term

    def _placeholder(self, written: Term, argument: Argument) -> Var:
        """A variable's first occurrence says what it is."""
        placeholder = written if type(written) is Var else Var(f"#{next(self._numbers)}")
        if placeholder not in self._given:
            self._arguments.setdefault(placeholder, argument)
        return placeholder

    def _variants(self, goals: tuple[Term, ...], typing: Typing) -> Iterator[Mode]:
        typing = typing | {
            one: argument.type
            for one, argument in self._arguments.items()
            if isinstance(argument, Variable) and argument.type
        }
        arguments = {
            placeholder: argument._replace(type=typing.get(placeholder)) if isinstance(argument, Variable) else argument
            for placeholder, argument in self._arguments.items()
        }
        named = [one for one in variables(goals) if not isinstance(arguments.get(one), Constant)]
        outer = [one for one in named if one in self._given or not getattr(arguments[one], "hidden", False)]
        for one in self.distinct:
            alike = [other for other in outer if other != one and typing.get(other) == typing.get(one)]
            goals += tuple(("\\=", one, other) for other in alike)
        for extra in range(1 + DIFFERS_FROM * bool(self.distinct)):
            others = {(one, Var(f"{one.name} not {at}")): None for one in self.distinct for at in range(extra)}
            added = {other: Variable(typing.get(one), True, False) for one, other in others}
            yield Mode((*goals, *(("\\=", *pair) for pair in others)), tuple((arguments | added).items()), self._line)


def _source(goals: Collection[Term], placeholder: Var) -> tuple[Var, Term]:
    """The variable and goal that give the values of a bare `#`. A comparison takes those of its other side."""
    for variable in (
        placeholder,
        *(other for goal in goals if is_comparison(goal) and placeholder in goal for other in goal[1:]),
    ):
        for goal in without_negations(goals):
            if type(variable) is Var and not is_comparison(goal) and variable in occurrences(goal):
                return variable, goal
    raise InputError("no test here gives values for #; list them, as in #[1,2,3]")
