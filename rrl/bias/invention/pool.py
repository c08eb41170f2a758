"""The tests that have been invented so far, without those that are constant or equal to a simpler one."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from math import prod
from typing import Protocol

from rrl.bias.derived import Relation, modes_for
from rrl.bias.invention.sampled import Answers, SampledTest, joined
from rrl.bias.modes import Bias, Mode, Threshold
from rrl.logic.definitions import Clause, Definition
from rrl.logic.terms import GAPS, Conjunction, Literal, Term, Var, compound, name_of

_MOST_TRIED = 48  # for one rule of the grammar
_SHORTHAND = 5  # added to the size of a test that only joins two, so that it counts for more than they do


class Sample(Protocol):
    """Some decisions of random play, on which tests are tried."""

    @property
    def actions(self) -> Sequence[Term]:
        """The one taken in each."""

    def answers(self, query: Conjunction, arity: int, later: bool = False) -> Answers | None:
        """The values of its numbered variables in each decision, or in the next. None if it cannot be run."""

    def is_free(self, name: str, arity: int) -> bool:
        """Whether an invented test may have this name."""


class Pool:
    """Holds the problem's own tests and the invented ones, and says how a bias may use the latter."""

    def __init__(self, bias: Bias, sample: Sample, tests: Sequence[SampledTest], number: str) -> None:
        """`number` is the type for thresholds."""
        self.sample, self._bias, self._number = sample, bias, Threshold(number)
        self.modes: list[Mode] = []
        self._known = {test.answers: test for test in reversed(tests)}
        self._names: set[str] = set()
        self._helpers: dict[str, str] = {}  # by the name that each would have if none were taken

    def match(self, first: str | None, second: str | None) -> bool:
        """Whether arguments of these types may hold the same object."""
        return bool(first and second) and (self._bias.fits(first, second) or self._bias.fits(second, first))

    def helper(self, name: str, clauses: Sequence[Clause], tabling: str = "none") -> Callable[..., Literal]:
        """A test that only other definitions call."""
        definition = Definition(name, tuple(clauses), tabling)
        key = definition.test_name()
        if key not in self._helpers:
            self._names.add(name := self._unused(name, definition.arity))
            self._helpers[key] = definition._replace(name=name).test_name()
        test = self._helpers[key]
        return lambda *arguments: compound(test, *arguments)

    def add(
        self,
        name: str,
        clauses: Sequence[Clause],
        types: Sequence[str | None],
        parts: Sequence[SampledTest],
        tabling: str = "none",
        domain: SampledTest | None = None,
        is_shorthand: bool = False,
    ) -> SampledTest | None:
        """The new test, or a simpler one with the same answers; or None if it says nothing.

        It is built from the `parts`. An argument without a type is a number. One with a `domain` needs its first
        argument, and is tried on those objects. A rule can spell out one that `is_shorthand`, which reads better.
        """
        name = self._unused(name, len(types))
        template = compound(Definition(name, tuple(clauses), tabling).test_name(), *map(Var, range(len(types))))
        answers = self.sample.answers((domain(Var(0)), template) if domain else (template,), len(types))
        if answers is None or _says_nothing(answers, types):
            return None
        if answers not in self._known:
            size = 1 + max((part.size for part in parts), default=-1)
            is_fixed, of_action = all(part.is_fixed for part in parts), any(part.of_action for part in parts)
            test = SampledTest(name, template, tuple(types), answers, size, is_fixed, of_action)
            self._known[answers] = test
            self._names.add(name)
            for mode in modes_for(self._bias, self._relation(test)):
                is_spelt_out = is_shorthand and name_of(mode.literals[0]) not in GAPS
                self.modes.append(mode._replace(size=size + _SHORTHAND * is_spelt_out))
        return self._known[answers]

    def _unused(self, name: str, arity: int) -> str:
        # A test named action_… or goal_… would be taken for one that looks an action or a goal up.
        stem = joined(name).removeprefix("action_").replace("goal_", "wanted_", joined(name).startswith("goal_"))
        names = (joined(stem, number) if number > 1 else joined(stem) for number in range(1, len(self._names) + 99))
        return next(one for one in names if one not in self._names and self.sample.is_free(one, arity))

    def _relation(self, test: SampledTest) -> Relation:
        objects = tuple(filter(None, test.types))
        values = (self._number,) * (test.arity - len(objects))
        order = sorted(range(test.arity), key=lambda index: not test.types[index])
        return Relation(
            test.template[0] if test.arity else test.template,
            objects,
            values,
            varies=bool(objects) and not values and any(test.answers) and not all(test.answers),
            listed=test.is_single and not values,
            negated=len(objects) == test.arity == 1,
            gaps=tuple(GAPS) if test.of_action and test.arity == len(values) == 1 else (),
            shape=tuple(Var(order.index(index)) for index in range(test.arity)),
        )


def tried[T](candidates: Iterable[T | None]) -> list[T]:
    """Run one rule of the grammar, as far as it may go. Returns the distinct tests that it gave."""
    return list(dict.fromkeys(filter(None, islice(candidates, _MOST_TRIED))))


def _says_nothing(answers: Answers, types: Sequence[str | None]) -> bool:
    """Whether it never holds, always gives one number, or holds of all its objects in every combination."""
    if not any(answers) or (not any(types) and len(set(answers)) == 1):
        return True
    if not all(types):
        return any(types) and len({row[-1] for own in set(answers) for row in own}) == 1 and not types[-1]
    return len(types) > 1 and all(
        len(own) == prod(map(len, map(set, zip(*own, strict=True)))) > 1 for own in set(answers)
    )
