"""The kinds of leaf: what one predicts, and how that is written and read."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rrl.digits import value_texts
from rrl.errors import InputError
from rrl.logic.prolog_text import show
from rrl.logic.terms import Term, is_any_number, spell
from rrl.native.terms import Rational

P_LABELS = ("nonoptimal", "optimal")  # the classes of a P tree


class Leaf(ABC):
    """The kind of all the leaves of a tree. A node stores one float, its value; this says what that stands for.

    `value(term(x))` is always `x`, so a policy file reads back as it was written.
    """

    measure: ClassVar[str]  # of how well it predicts

    @property
    def labels(self) -> tuple[Term, ...]:
        """The classes that it tells apart, if any."""
        return ()

    @property
    @abstractmethod
    def head(self) -> str:
        """The name of the rules in a policy file."""

    @abstractmethod
    def term(self, value: float) -> Term:
        """The first argument of such a rule."""

    @abstractmethod
    def value(self, term: Term) -> float:
        """The value that a rule's first argument stands for. One that does not fit is an InputError."""

    @abstractmethod
    def texts(self, values: Collection[float]) -> dict[float, str]:
        """Each of a tree's values, for a person to read."""

    @abstractmethod
    def span(self, values: Collection[float]) -> tuple[float, float]:
        """The two ends of the scale on which a drawing shades these values."""

    @abstractmethod
    def total(self, predictions: Iterable[tuple[float, float]]) -> float:
        """What `measure` is computed from, given pairs of a predicted and a true value."""


@dataclass(frozen=True)
class NumberLeaf(Leaf):
    """A leaf of a regression tree: a Q value, or a preference for the action."""

    measure = "rmse"

    @property
    def head(self) -> str:
        return "q"

    def term(self, value: float) -> Term:
        return float(value)

    def value(self, term: Term) -> float:
        if not (is_any_number(term) and abs(term.fraction() if type(term) is Rational else term) <= sys.float_info.max):
            raise InputError(f"the value of a rule must be a number, not {show(term)}")
        return float(term)

    def texts(self, values: Collection[float]) -> dict[float, str]:
        return value_texts(values)

    def span(self, values: Collection[float]) -> tuple[float, float]:
        return min(values), max(values)

    def total(self, predictions: Iterable[tuple[float, float]]) -> float:
        """The root of the summed squared errors, which cannot overflow as the sum can."""
        return math.hypot(*(predicted - true for predicted, true in predictions))


@dataclass(frozen=True)
class ClassLeaf(Leaf):
    """A leaf of a classification tree. Its value is the place of its class among the `classes`."""

    classes: tuple[Term, ...]
    measure = "accuracy"

    @property
    def labels(self) -> tuple[Term, ...]:
        return self.classes

    @property
    def head(self) -> str:
        return "p" if self.classes == P_LABELS else "class"

    def term(self, value: float) -> Term:
        return self.classes[int(value)]

    def value(self, term: Term) -> float:
        if term not in self.classes:
            known = " or ".join(map(spell, reversed(self.classes)))
            raise InputError(f"the value of a {self.head} rule must be {known}, not {show(term)}")
        return float(self.classes.index(term))

    def texts(self, values: Collection[float]) -> dict[float, str]:
        return {value: spell(self.term(value)) for value in values}

    def span(self, values: Collection[float]) -> tuple[float, float]:
        return 0, len(self.classes) - 1

    def total(self, predictions: Iterable[tuple[float, float]]) -> float:
        """How many are right."""
        return sum(1 for predicted, true in predictions if predicted == true)


def leaf_of_rules(head: str, terms: Sequence[Term]) -> Leaf:
    """The kind of leaf in a policy file whose rules have this name and these first arguments."""
    return NumberLeaf() if head == "q" else ClassLeaf(P_LABELS if head == "p" else tuple(dict.fromkeys(terms)))
