"""The candidate tests that the bias allows.

They come in families: all the candidates that use exactly some variables, which the family knows only by their types.
So a family is made and compiled once, and serves every node that has such variables.
"""

import itertools
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from rrl.bias.modes import Argument, Bias, Constant, Mode, Threshold, Variable
from rrl.errors import InputError
from rrl.logic.terms import (
    Conjunction,
    Literal,
    Term,
    Var,
    is_comparison,
    match,
    occurrences,
    signature,
    substitute,
)

HIDDEN = "_"  # the type of a variable that no later test may use
MOST_CANDIDATES = 200_000  # in one node
_TRIES = 5  # looked at for each one that is kept, at most
MOST_LINKED = 3  # variables in use that a pair found by automatic lookahead may take
SECOND_LITERAL, NEW_VARIABLE = 0.97, 0.994  # what is left of a candidate's gain for each

Types = tuple[str | None, ...]
Choice = tuple[Term, ...]  # for each argument of a mode; None is a new variable


class Candidate(NamedTuple):
    """A test that a node could use: one literal, or two by lookahead. Its gain is multiplied by `weight`."""

    literals: Conjunction  # variables are numbered: those given, then its own
    types: Types  # of all those
    modes: tuple[int, ...] = ()  # the entries of the bias that it uses
    number: Var | None = None  # the variable that still needs a threshold
    weight: float = 1.0

    def placed(self, given: Sequence[int], scope: Types) -> Candidate:
        """The candidate on these variables of a node, with its own numbered after all of the node's."""
        numbers = [*given, *range(len(scope), len(scope) + len(self.types) - len(given))]
        values = {Var(index): Var(number) for index, number in enumerate(numbers)}
        return self._replace(
            literals=substitute(self.literals, values),
            types=(*scope, *self.types[len(given) :]),
            number=self.number and values[self.number],
        )


def site(mode: Mode, placeholder: Var) -> Hashable:
    """Names the place of a constant or threshold, whose values may come from the examples."""
    return mode.literals, placeholder


class Refinements:
    """The refinement operator: lists the candidate tests that the bias allows on a node's variables.

    Candidates come in families. A family holds all those that use exactly some given variables, so it depends only on
    their types and can be compiled once.
    """

    def __init__(self, bias: Bias, lookahead: str, values: Mapping[Hashable, tuple[Term, ...]]) -> None:
        """`values` has the constants for each site, and may fix the thresholds of a site or a numeric type."""
        self.bias, self.lookahead, self.values = bias, lookahead, values
        self.family = cache(self._family)
        self.subsets = cache(self._subsets)
        self._linking = cache(self._linking_choices)
        self._may_take = cache(self._could_take)

    def _subsets(self, scope: Types) -> list[tuple[tuple[int, ...], Types]]:
        """The sets of a node's variables that some candidate uses, with their types."""
        visible = [number for number, kind in enumerate(scope) if kind != HIDDEN]
        found, total, most = [], 0, self._most_given()
        subsets: list[tuple[int, ...]] = [()]
        for given in subsets:
            types = tuple(scope[number] for number in given)
            total += len(self.family(types))
            self._must_be_few(max(total, len(subsets) // _TRIES))
            if self.family(types):
                found.append((given, types))
            later = [number for number in visible if number > max(given, default=-1)] if len(given) < most else []
            subsets += [(*given, number) for number in later if self._may_take((*types, scope[number]))]
        return found

    def _could_take(self, types: Types) -> bool:
        """False if no candidate has an argument for each. Then none has for a larger set."""
        if len(types) <= (MOST_LINKED if self.lookahead == "auto" else 1):
            return True

        def placed(types: Types, slots: Types) -> bool:
            fitting = {slot: at for at, slot in enumerate(slots) if types and self.bias.fits(types[0], slot)}
            return not types or any(placed(types[1:], slots[:at] + slots[at + 1 :]) for at in fitting.values())

        return any(placed(types, slots) for slots in self._shapes)

    @cached_property
    def _shapes(self) -> set[Types]:
        """The types of the arguments that take a variable in use, for each mode with each lookahead."""

        def slots(mode: Mode) -> Types:
            return tuple(kind.type for _, kind in mode.arguments if isinstance(kind, Variable) and kind.old)

        return {slots(mode) for mode in self.bias.modes} | {
            slots(mode) + slots(second)
            for mode in self.bias.modes
            for pattern, then in self.bias.lookaheads
            if signature(pattern) == signature(mode.literals[-1]) or type(pattern) is Var
            for second in ([then] if then else self.bias.modes)
        }

    def _most_given(self) -> int:
        """The most variables in use that one candidate takes."""

        def old(mode: Mode | None) -> int:
            modes = [mode] if mode else self.bias.modes
            counts = (sum(isinstance(kind, Variable) and kind.old for _, kind in one.arguments) for one in modes)
            return max(counts, default=0)

        ahead = [old(ahead.then) for ahead in self.bias.lookaheads if self.lookahead != "none"]
        linked = min(2 * old(None), MOST_LINKED) if self.lookahead == "auto" else 0
        return max(1, old(None) + max(ahead, default=0), linked)

    def _family(self, given: Types) -> tuple[Candidate, ...]:
        found: dict[Hashable, Candidate] = {}
        wanted = {Var(number) for number in range(len(given))}
        for count, candidate in enumerate(self._candidates(Candidate((), given))):
            self._must_be_few(max(count // _TRIES, len(found)))
            if wanted <= {*occurrences(candidate.literals), candidate.number}:
                found.setdefault(
                    (frozenset(candidate.literals), candidate.number), self._weighed(candidate, len(given))
                )
        return tuple(found.values())

    def _weighed(self, candidate: Candidate, given: int) -> Candidate:
        tests = sum(not is_comparison(literal) for literal in candidate.literals)
        fresh = sum(kind != HIDDEN for kind in candidate.types[given:])
        # The last factor only breaks ties, in favour of earlier entries.
        order = sum((mode + 1) / 1000**index for index, mode in enumerate(candidate.modes))
        return candidate._replace(
            weight=SECOND_LITERAL ** max(tests - 1, 0) * NEW_VARIABLE**fresh * (1 - 1e-10 * order)
        )

    def _candidates(self, empty: Candidate) -> Iterator[Candidate]:
        given = len(empty.types)
        for number in range(given):
            yield from self._on_variable(empty, number)
        for index, mode in enumerate(self.bias.modes):
            for first in self.extend(empty, mode, index):
                yield from self._thresholded(first, mode)
                if self.lookahead != "none":
                    yield from self._ahead(first, mode, given)

    def _ahead(self, first: Candidate, mode: Mode, given: int) -> Iterator[Candidate]:
        # An invented test stands for several already, and there are many.
        linked = self.lookahead == "auto" and not (mode.is_action() or mode.size) and given <= MOST_LINKED
        for pattern, then in self.bias.lookaheads:
            values = match(pattern, first.literals[-1])
            if values is not None and then is not None:
                for second in self.extend(first, then, None, values):
                    yield from self._thresholded(second, then)
            linked |= values is not None and then is None
        fresh = [number for number in range(given, len(first.types)) if first.types[number] != HIDDEN]
        if not linked or not fresh:
            return
        for number in fresh:
            yield from self._on_variable(first, number)
        links = {Var(number) for number in fresh}
        missing = {Var(number) for number in range(given)}.difference(occurrences(first.literals))
        for index, choice in self._linking(first.types, frozenset(links), frozenset(missing)):
            other = self.bias.modes[index]
            pair = _extended(first, other, index, choice, {})
            if pair and pair.literals[len(first.literals) :] != first.literals:
                yield from self._thresholded(pair, other)

    def _linking_choices(
        self, scope: Types, links: frozenset[Var], missing: frozenset[Var]
    ) -> list[tuple[int, Choice]]:
        """The modes, each with its arguments, that take one of the `links` and all the variables that are `missing`.

        Many first literals leave the same to be done, so this is worked out once for them all.
        """
        return [
            (index, choice)
            for index, mode in enumerate(self.bias.modes)
            if not (mode.is_action() or (mode.size and mode.has_threshold))
            for choice in self._choices(mode, scope)
            if not links.isdisjoint(choice) and missing.issubset(choice)
        ]

    def extend(
        self, base: Candidate, mode: Mode, index: int | None, preset: Mapping[Var, Term] | None = None
    ) -> Iterator[Candidate]:
        """Each way to add the mode's literals. Its thresholds are left open, on hidden variables."""
        ways = (_extended(base, mode, index, choice, preset or {}) for choice in self._choices(mode, base.types))
        return filter(None, ways)

    def _choices(self, mode: Mode, scope: Types) -> Iterator[Choice]:
        options = [self._options(mode, placeholder, kind, scope) for placeholder, kind in mode.arguments]
        self._must_be_few(math.prod(map(len, options)) // _TRIES)
        return itertools.product(*options)

    def _options(self, mode: Mode, placeholder: Var, kind: Argument, scope: Types) -> Sequence[Term]:
        """What an argument may be; None is a new variable."""
        if isinstance(kind, Constant):
            return self.values.get(site(mode, placeholder), ()) if kind.values is None else kind.values
        if isinstance(kind, Threshold):
            return [None]
        fitting = [Var(n) for n, actual in enumerate(scope) if actual != HIDDEN and self.bias.fits(actual, kind.type)]
        return [*(fitting if kind.old else ()), *([None] if kind.new else ())]

    def _thresholded(self, candidate: Candidate, mode: Mode) -> Iterator[Candidate]:
        thresholds = [(placeholder, kind) for placeholder, kind in mode.arguments if isinstance(kind, Threshold)]
        if not thresholds:
            yield candidate
        for placeholder, kind in thresholds:
            values = match(mode.literals, candidate.literals[-len(mode.literals) :])
            assert values
            listed = self.values.get(site(mode, placeholder), self.bias.types[kind.type].thresholds)
            yield from _compared(candidate, values[placeholder], listed)

    def _on_variable(self, candidate: Candidate, number: int) -> Iterator[Candidate]:
        kind = self.bias.types.get(candidate.types[number] or "")
        if kind and kind.numeric:
            yield from _compared(candidate, Var(number), self.values.get(candidate.types[number], kind.thresholds))

    def _must_be_few(self, count: int) -> None:
        if count > MOST_CANDIDATES:
            raise InputError(
                f"the bias gives a node more than {MOST_CANDIDATES:,} candidate tests; "
                "use more types, fewer +- arguments or constants, or induction.lookahead = declared",
                self.bias.path,
            )


def _extended(
    base: Candidate, mode: Mode, index: int | None, choice: Choice, preset: Mapping[Var, Term]
) -> Candidate | None:
    """None if it would compare a variable with itself."""
    values, types = dict(preset), list(base.types)
    for (placeholder, kind), value in zip(mode.arguments, choice, strict=True):
        if value is None:
            value = Var(len(types))
            types.append(kind.type if isinstance(kind, Variable) and not kind.hidden else HIDDEN)
        values[placeholder] = value
    literals = substitute(mode.literals, values)
    if any(map(_is_idle, literals)):
        return None
    return Candidate(base.literals + literals, tuple(types), base.modes if index is None else (*base.modes, index))


def _compared(candidate: Candidate, number: Var, thresholds: Sequence[float] | None) -> Iterator[Candidate]:
    if thresholds is None:
        yield candidate._replace(number=number)
    for threshold, name in itertools.product(thresholds or (), (">=", "<")):
        yield candidate._replace(literals=(*candidate.literals, (name, number, threshold)))


def _is_idle(literal: Literal) -> bool:
    return is_comparison(literal) and literal[1] == literal[2]
