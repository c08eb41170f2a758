"""Why a predicate stays in Prolog."""

from enum import Enum, auto
from typing import NamedTuple

from rrl.logic.terms import Term


class NotNative(Exception):
    """The engine cannot be sure to answer this as Prolog would."""

    goal: Term = None  # the innermost of the problem's own goals that it is about


class Cause(Enum):
    """The kinds of obstacle."""

    GOAL = auto()  # a clause has a goal that the compiler does not take, or not with the arguments that it has there
    UNBOUND = auto()  # a clause leaves an argument unbound
    DECLARATION = auto()  # the predicate is tabled, or is more than its clauses in some other way
    SIZE = auto()  # it has too many clauses, or is too far down a chain of calls
    UNSTEADY = auto()
    SETTING = auto()  # native tests are switched off
    VALUE = auto()  # it was compiled, and the machine met something that it was not sure of


class Obstacle(NamedTuple):
    """What keeps one procedure in Prolog."""

    cause: Cause
    goal: Term = None
    clause: int | None = None  # counted from 0

    @classmethod
    def of(cls, refusal: NotNative, clause: int | None = None) -> Obstacle:
        return cls(Cause.UNBOUND if refusal.goal is None else Cause.GOAL, refusal.goal, clause)
