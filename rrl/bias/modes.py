"""The bias: which tests a tree may use."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from rrl.logic.terms import Conjunction, Literal, Term, Var, is_action, tests_in, without_negations


class Variable(NamedTuple):
    """An argument that takes a variable. One of no type fits any."""

    type: str | None
    old: bool
    new: bool
    hidden: bool = False  # a new variable that no other test may use


class Constant(NamedTuple):
    """An argument that takes one of these constants, or one of those seen there in the examples."""

    type: str | None
    values: tuple[Term, ...] | None


class Threshold(NamedTuple):
    """An argument whose number is compared with a threshold."""

    type: str


Argument = Variable | Constant | Threshold


class Mode(NamedTuple):
    """One entry of the bias: literals, and what each of their placeholders stands for."""

    literals: Conjunction
    arguments: tuple[tuple[Var, Argument], ...]
    line: int = 0  # which is 0 if it was derived
    most: int | None = None  # uses on one path
    size: int = 0  # of an invented test: how many rules of the grammar it took

    @property
    def is_derived(self) -> bool:
        return not self.line

    @property
    def has_threshold(self) -> bool:
        return any(isinstance(kind, Threshold) for _, kind in self.arguments)

    def is_action(self) -> bool:
        return len(self.literals) == 1 and is_action(self.literals[0])


class Lookahead(NamedTuple):
    """After a literal that matches the pattern, a node may also hold `then`, or any linked test if that is None."""

    pattern: Literal
    then: Mode | None


class Type(NamedTuple):
    """A type of the bias: its supertype, whether it holds numbers, and any thresholds that are fixed for those."""

    parent: str | None = None
    numeric: bool = False
    thresholds: tuple[float, ...] | None = None


class Bias(NamedTuple):
    """A language bias, as in TILDE: the types, the tests that a node may use, and the root tests that hold of every
    example.

    It is plain data. `Refinements` turns it into the candidate tests of a node.
    """

    types: Mapping[str, Type]
    modes: tuple[Mode, ...]
    root: Conjunction = ()  # its variables are numbered from 0
    root_types: tuple[str | None, ...] = ()
    lookaheads: tuple[Lookahead, ...] = ()
    critic: tuple[str, ...] = ()  # tests of one number
    root_labels: tuple[Var, ...] = ()  # how the file writes the root's variables
    path: Path | None = None  # of the file that messages should name
    lines: tuple[tuple[Literal, int], ...] = ()  # of the root, the patterns of lookahead and the critic
    is_derived: bool = False  # in whole or in part, from a sample, which may have missed some facts
    invents: bool = False  # learners may add invented tests

    def fits(self, actual: str | None, wanted: str | None) -> bool:
        while actual and actual != wanted and actual in self.types and self.types[actual].parent:
            actual = self.types[actual].parent
        return actual == wanted or actual is None or wanted is None

    def all_modes(self) -> list[Mode]:
        return [*self.modes, *(ahead.then for ahead in self.lookaheads if ahead.then)]

    def literals(self) -> list[Literal]:
        return [*self.root, *(literal for mode in self.all_modes() for literal in mode.literals)]

    def tests(self) -> Iterator[Literal]:
        """Every test of the problem that the bias names."""
        for literal in self.literals():
            yield from tests_in(literal)
        for name in self.critic:
            yield (name, Var(0))

    def typed_literals(self) -> Iterator[tuple[Literal, dict[Var, str | None]]]:
        """Those of the root and the modes, out of their negations, each with the types of its variables."""
        root = tuple((Var(number), Variable(kind, False, True)) for number, kind in enumerate(self.root_types))
        for mode in (Mode(self.root, root), *self.modes):
            kinds = {placeholder: kind.type for placeholder, kind in mode.arguments if isinstance(kind, Variable)}
            yield from ((literal, kinds) for literal in without_negations(mode.literals))

    def placed_tests(self) -> Iterator[tuple[Literal, int]]:
        """Every test that the file names, with its line."""
        of_modes = [(literal, mode.line) for mode in self.all_modes() for literal in mode.literals]
        for literal, line in sorted([*self.lines, *of_modes], key=lambda placed: placed[1]):
            yield from ((test, line) for test in tests_in(literal))

    def unusable(self) -> list[Mode]:
        """The modes that need a variable of a type that nothing introduces."""
        available, waiting = set(self.root_types), list(self.modes)
        while True:
            ready = [
                mode
                for mode in waiting
                if all(
                    argument.new or any(self.fits(known, argument.type) for known in available)
                    for _, argument in mode.arguments
                    if isinstance(argument, Variable)
                )
            ]
            if not ready:
                return waiting
            waiting = [mode for mode in waiting if mode not in ready]
            for mode in ready:
                arguments = (argument for _, argument in mode.arguments if isinstance(argument, Variable))
                available |= {argument.type for argument in arguments if argument.new and not argument.hidden}
