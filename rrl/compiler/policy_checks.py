"""What a policy may compute besides its tests. It is data from anyone, so nothing in it may have effects."""

from rrl.compiler.functions import PLAIN_FUNCTIONS
from rrl.errors import InputError
from rrl.logic.definitions import AGGREGATE, ITSELF, Definition, is_call
from rrl.logic.prolog_text import show
from rrl.logic.terms import (
    ARITHMETIC_COMPARISONS,
    GAPS,
    LOOK_UP,
    Term,
    Var,
    arguments_of,
    is_any_number,
    is_fact,
    name_of,
    signature,
)

NOT_TESTS = (None, "!", ";", "->", "*->", ":", *GAPS)


def check_arithmetic(expression: Term) -> None:
    """Only the plain functions are allowed, since a power or a shift could take for ever."""
    waiting = [expression]
    while waiting:
        part = waiting.pop()
        if not (is_any_number(part) or type(part) is Var or signature(part) in PLAIN_FUNCTIONS):
            raise InputError(f"{show(part)} is not a number or plain arithmetic")
        waiting += arguments_of(part)


def check_definition(definition: Definition, arity: int) -> None:
    """Refuse an invented test that goes beyond the grammar, or that has another number of arguments."""
    if arity != definition.arity or (definition.tabling == "min" and not arity):
        raise InputError(f"the invented test {definition.name} takes {definition.arity} arguments and the example")
    for literal in definition.literals():
        name, count = signature(literal)
        if (name, count) == (AGGREGATE, 3):
            fold = literal[1]
            if fold != "count" and not (signature(fold) in (("min", 1), ("max", 1)) and type(fold[1]) is Var):
                raise InputError(f"in {definition.name}, {AGGREGATE} may take only count, min(N) or max(N)")
        elif count == 2 and name in ("is", *ARITHMETIC_COMPARISONS):
            for side in literal[1:]:
                check_arithmetic(side)
        elif is_call(literal) and (
            name in NOT_TESTS or (name == ITSELF and count != arity) or (name == LOOK_UP and not _is_look_up(literal))
        ):
            raise InputError(f"{show(literal)} cannot stand in the invented test {definition.name}")


def _is_look_up(literal: Term) -> bool:
    return name_of(literal) == LOOK_UP and len(arguments_of(literal)) == 1 and is_fact(literal[1])
