"""The bias that a .s file declares."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rrl.bias.modes import Bias, Lookahead, Mode, Variable
from rrl.errors import InputError, place
from rrl.importers.ace.constants import Constants
from rrl.importers.ace.database import KEY
from rrl.importers.ace.modes import DIFFERS_FROM, ModeReader, Types
from rrl.importers.ace.settings import Settings
from rrl.logic.terms import (
    LOOK_UP,
    Conjunction,
    Literal,
    Term,
    Var,
    conjuncts,
    match,
    name_of,
    signature,
    spell,
    substitute,
    variables,
)

_MOST_LOOKAHEADS = 20_000


class BiasReader:
    """Turns the `rmode`, `warmode`, `lookahead` and `root` lines of a .s file into a `Bias`."""

    def __init__(self, settings: Settings, constants: Constants, warn: Callable[[str], None]) -> None:
        self._settings, self._constants, self._warn = settings, constants, warn
        self._types = Types(settings)

    def bias(self) -> Bias:
        """With goals as the user writes them. In the key format, the first of the root gives the key."""
        modes = [mode for line, (term,) in self._settings.all("rmode") for mode in self._modes(term, line)]
        modes += [
            mode
            for line, (term,) in self._settings.all("warmode")
            for mode in self._modes(term, line, names_types=True)
        ]
        if not modes:
            raise self._settings.error("there are no tests to try; add some, such as rmode(colour(+-X,#[red,blue])).")
        return Bias({}, tuple(modes), *self._root(), tuple(self._lookaheads(modes)), path=self._settings.path)

    @contextmanager
    def _at(self, line: int | None) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise (error if error.path else self._settings.error(error.message, line)) from None

    def _modes(self, term: Term, line: int, after: Sequence[Term] = (), names_types: bool = False) -> list[Mode]:
        reader = ModeReader(self._types, self._constants, line, after, names_types)
        with self._at(line):
            modes = reader.modes(term)
        if reader.distinct:
            self._warn(
                f"{place(self._settings.path, line)}a \\ variable differs from the test's other variables, and is also "
                f"tried as differing from up to {DIFFERS_FROM} more that are in use"
            )
        return modes

    def _root(self) -> tuple[Conjunction, tuple[str | None, ...]]:
        target, declared = self._settings.target, self._settings.all("root")
        goals = [goal for _, (root,) in declared[-1:] for goal in conjuncts(root) if goal != "true"]
        with self._at(declared[-1].line if declared else target.line):
            if not all(map(name_of, goals)):
                raise InputError("expected tests, as in root((kind(K,C), part(K,P)))")
            own = next((goal for goal in goals if signature(goal) == signature(target.goal)), target.goal)
            values = match(target.goal, own) or {}
            keys = [values[key] for key in target.keys]
            goals = [goal for goal in goals if goal is not own]
            typing = self._types.typings([own, *goals])[0]
        if self._settings.is_typed:
            typing = {
                key: spell(kind) for key, kind in zip(keys, target.key_types, strict=True) if type(kind) is str
            } | typing
        root = (*[(KEY, *keys)] * bool(keys), *goals)
        numbered = {variable: Var(number) for number, variable in enumerate(variables(root))}
        return substitute(root, numbered), tuple(typing.get(variable) for variable in numbered)

    def _lookaheads(self, modes: Sequence[Mode]) -> list[Lookahead]:
        """A chain of lookaheads becomes one, with all their tests."""
        depth = self._settings.whole("max_lookahead", self._settings.value("max_lookahead", 1))
        steps = [*self._declared(), *self._automatic(modes)] if depth else []
        found, longest = list(steps), steps
        for level in range(1, depth):
            longest = [
                (
                    pattern,
                    first._replace(literals=first.literals + more.literals, arguments=first.arguments + more.arguments),
                )
                for pattern, first in longest
                for after, second in steps
                if (values := match(after, first.literals[-1])) is not None
                for more in [_renamed(second, f" {level}", values)]
            ]
            found += longest
            if len(found) > _MOST_LOOKAHEADS:
                raise self._settings.error("the lookaheads make too many chains; lower max_lookahead")
            if not longest:
                break
        return [Lookahead(*ahead) for ahead in found]

    def _declared(self) -> Iterator[tuple[Literal, Mode]]:
        for line, (pattern, then) in self._settings.all("lookahead"):
            if len(conjuncts(pattern)) > 1 or not name_of(pattern):
                raise self._settings.error(
                    "only one test is supported before a lookahead; make the whole an rmode", line
                )
            yield from ((pattern, mode) for mode in self._modes(then, line, [pattern]))

    def _automatic(self, modes: Sequence[Mode]) -> Iterator[tuple[Literal, Mode]]:
        """After the test, any rmode that takes one of the listed variables."""
        for line, (pattern, links) in self._settings.all("auto_lookahead"):
            if not isinstance(links, list) or not name_of(pattern) or not set(links) <= set(variables(pattern)):
                raise self._settings.error(
                    "expected a test and some of its variables: auto_lookahead(p(X,Y), [Y])", line
                )
            with self._at(line):
                typing = self._types.typings([pattern])[0]
            yield from (
                (pattern, _renamed(mode, " then", {placeholder: link}))
                for link in links
                for mode in modes
                for placeholder, argument in mode.arguments
                if isinstance(argument, Variable)
                and argument.old
                and Bias({}, ()).fits(typing.get(link), argument.type)
            )


def _renamed(mode: Mode, suffix: str, values: dict[Var, Term]) -> Mode:
    """The mode with these values, and new names for its other placeholders."""
    names = {one: Var(f"{one.name}{suffix}") for one, _ in mode.arguments if one not in values}
    arguments = tuple((names[one], argument) for one, argument in mode.arguments if one in names)
    return mode._replace(literals=substitute(mode.literals, names | values), arguments=arguments)


def with_tests(bias: Bias, has_key: bool, literal: Callable[[Term], Literal]) -> Bias:
    """The bias with a test in place of each goal."""

    def translated(mode: Mode) -> Mode:
        return mode._replace(literals=tuple(map(literal, mode.literals)))

    return bias._replace(
        root=(*((LOOK_UP, key) for key in bias.root[:has_key]), *map(literal, bias.root[has_key:])),
        modes=tuple(map(translated, bias.modes)),
        lookaheads=tuple(Lookahead(literal(first), then and translated(then)) for first, then in bias.lookaheads),
    )
