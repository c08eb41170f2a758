"""The arithmetic that the machine does."""

import math
from collections.abc import Collection

from rrl.native.program import Operator

PLAIN_FUNCTIONS: dict[tuple[str | None, int], Operator] = {
    ("+", 2): Operator.ADD,
    ("-", 2): Operator.SUBTRACT,
    ("*", 2): Operator.MULTIPLY,
    ("/", 2): Operator.DIVIDE,
    ("//", 2): Operator.QUOTIENT,
    ("mod", 2): Operator.MODULO,
    ("min", 2): Operator.MINIMUM,
    ("max", 2): Operator.MAXIMUM,
    # Those of one argument are given -1 as a second, which only - and \ use.
    ("-", 1): Operator.MULTIPLY,
    ("abs", 1): Operator.ABSOLUTE,
}
ALL_FUNCTIONS: dict[tuple[str | None, int], Operator] = {
    **PLAIN_FUNCTIONS,
    ("rem", 2): Operator.REMAINDER,
    ("div", 2): Operator.FLOORED_QUOTIENT,
    ("gcd", 2): Operator.COMMON_DIVISOR,
    ("/\\", 2): Operator.BIT_AND,
    ("\\/", 2): Operator.BIT_OR,
    ("xor", 2): Operator.BIT_XOR,
    ("<<", 2): Operator.SHIFT_LEFT,
    (">>", 2): Operator.SHIFT_RIGHT,
    ("**", 2): Operator.POWER,
    ("^", 2): Operator.WHOLE_POWER,
    ("atan2", 2): Operator.ANGLE,
    ("\\", 1): Operator.BIT_XOR,
    ("sign", 1): Operator.SIGN,
    ("msb", 1): Operator.HIGHEST_BIT,
    ("lsb", 1): Operator.LOWEST_BIT,
    ("popcount", 1): Operator.BIT_COUNT,
    ("truncate", 1): Operator.TRUNCATE,
    ("floor", 1): Operator.FLOOR,
    ("ceiling", 1): Operator.CEILING,
    ("round", 1): Operator.ROUND,
    ("integer", 1): Operator.ROUND,
    ("float", 1): Operator.TO_FLOAT,
    ("sqrt", 1): Operator.SQUARE_ROOT,
    ("exp", 1): Operator.EXPONENTIAL,
    ("log", 1): Operator.LOGARITHM,
    ("sin", 1): Operator.SINE,
    ("cos", 1): Operator.COSINE,
}
CONSTANTS = {"pi": math.pi, "e": math.e}
ORDERS = {"<": Operator.LESS, "=<": Operator.AT_MOST, "=:=": Operator.EQUAL, "=\\=": Operator.UNEQUAL}

_POWERS = {Operator.POWER, Operator.WHOLE_POWER}
_INEXACT = {Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE, Operator.SQUARE_ROOT, *_POWERS}
_INEXACT |= {Operator.EXPONENTIAL, Operator.LOGARITHM, Operator.SINE, Operator.COSINE, Operator.ANGLE}


def sure_operators(changed_flags: Collection[str]) -> frozenset[Operator]:
    """Those that the machine computes as Prolog does. It leaves every infinite or undefined result to Prolog anyway."""
    unsure = set()
    if "prefer_rationals" in changed_flags or "iso" in changed_flags:
        unsure |= {Operator.DIVIDE, *_POWERS}
    if "float_rounding" in changed_flags or "float_underflow" in changed_flags:
        unsure |= _INEXACT
    return frozenset(Operator) - unsure
