"""The slots of one clause or query: which variables are bound, and the operations that match and compute on them."""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from rrl.logic.terms import Term, Var, is_any_number, is_ground, signature
from rrl.native.joins import MOST_ARGUMENTS
from rrl.native.program import Code, Operator, Program

type Step = Callable[[int], int]  # emits operations that continue at the given one, and returns the first

FUNCTIONS: dict[tuple[str | None, int], Operator] = {
    ("+", 2): Operator.ADD,
    ("-", 2): Operator.SUBTRACT,
    ("*", 2): Operator.MULTIPLY,
    ("/", 2): Operator.DIVIDE,
    ("//", 2): Operator.QUOTIENT,
    ("mod", 2): Operator.MODULO,
    ("min", 2): Operator.MINIMUM,
    ("max", 2): Operator.MAXIMUM,
    ("abs", 1): Operator.ABSOLUTE,
    ("-", 1): Operator.MULTIPLY,
}
ORDERS = {"<": Operator.LESS, "=<": Operator.AT_MOST, "=:=": Operator.EQUAL, "=\\=": Operator.UNEQUAL}
_fresh = itertools.count()


class NotNative(Exception):
    """The engine cannot be sure to answer this as Prolog would."""


class Need(IntEnum):
    """What the caller needs of a goal's solutions: just the set, or also their order or their repeats."""

    SET = 0
    ORDER = 1
    REPEATS = 2


def fresh_variable() -> Var:
    return Var(f"_G{next(_fresh)}")


def link(steps: Sequence[Step], end: int) -> int:
    for step in reversed(steps):
        end = step(end)
    return end


def sure_operators(changed_flags: Collection[str]) -> frozenset[Operator]:
    """Those that the machine computes as Prolog does. It leaves every infinite or undefined result to Prolog anyway."""
    unsure = set()
    if "prefer_rationals" in changed_flags or "iso" in changed_flags:
        unsure |= {Operator.DIVIDE}
    if "float_rounding" in changed_flags or "float_underflow" in changed_flags:
        unsure |= {Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE}
    return frozenset(Operator) - unsure


class Frame:
    """One clause or query, as far as it has been compiled."""

    def __init__(
        self, program: Program, operators: Collection[Operator], slots: dict[Var, int], example: Var | None, size: int
    ) -> None:
        self.program, self.operators, self.slots, self.example = program, operators, slots, example
        self.size = max(size, len(slots))
        self.bound = set(slots)
        self.doubtful: set[Var] = set()  # bound on only some of the ways here
        self.legal: set[Var] = set()  # those that stand for the list of legal actions
        self.unused: set[Var] = set()  # those that occur once, and so need no slot

    def slot(self, variable: Var) -> Var:
        if variable not in self.slots:
            self.slots[variable] = self.size
            self.size += 1
        return Var(self.slots[variable])

    def bind(self, variable: Var) -> Var:
        self.bound.add(variable)
        return self.slot(variable)

    def is_known(self, term: Term) -> bool:
        """Whether the term is a constant or a bound variable."""
        if type(term) is not Var:
            return is_ground(term)
        if term == self.example or term in self.doubtful or term in self.legal:
            raise NotNative
        return term in self.bound

    def operand(self, term: Term) -> Term:
        if not self.is_known(term):
            raise NotNative
        return self.slot(term) if type(term) is Var else term

    def step(self, code: Code, **fields: Any) -> Step:
        return lambda following: self.program.add(code, following, **fields)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is bound inside is undone after."""
        before = set(self.bound), set(self.doubtful), set(self.legal)
        try:
            yield
        finally:
            self.bound, self.doubtful, self.legal = before

    def unify(self, left: Term, right: Term) -> list[Step]:
        if not self.is_known(left):
            left, right = right, left
        if not self.is_known(left):
            if isinstance(left, tuple) and signature(left) == signature(right):
                return [step for pair in zip(left[1:], right[1:], strict=True) for step in self.unify(*pair)]
            raise NotNative
        known = self.operand(left)
        if self.is_known(right):
            return [self.step(Code.SAME, operands=[known, self.operand(right)])]
        if type(right) is Var:
            return [self.step(Code.SET, target=self.bind(right).name, operands=[known])]
        if not isinstance(right, tuple) or right[0] == "[|]":
            raise NotNative
        return self.scan(Code.UNPACK, right[1:], Need.REPEATS, target=len(right) - 1, operands=[known, right[0]])

    def scan(self, code: Code, patterns: Sequence[Term], need: Need, **fields: Any) -> list[Step]:
        """Match tuples against patterns."""
        if len(patterns) > MOST_ARGUMENTS:
            raise NotNative
        checks = [(at, self.operand(pattern)) for at, pattern in enumerate(patterns) if self.is_known(pattern)]
        outputs, later = [], []
        for at, pattern in enumerate(patterns):
            if any(at == checked for checked, _ in checks) or (type(pattern) is Var and pattern in self.unused):
                continue
            holder = pattern if type(pattern) is Var and pattern not in self.bound else fresh_variable()
            outputs.append((at, self.bind(holder)))
            if holder is not pattern:
                later.append((holder, pattern))
        first = self.step(code, checks=checks, outputs=outputs, once=not outputs and need < Need.REPEATS, **fields)
        return [first, *(step for pair in later for step in self.unify(*pair))]

    def evaluate(self, expression: Term) -> tuple[list[Step], Term]:
        if is_any_number(expression) or type(expression) is Var:
            self.operand(expression)  # raises if it is unbound
            return [], expression
        if FUNCTIONS.get(signature(expression)) not in self.operators:
            raise NotNative
        steps, left = self.evaluate(expression[1])
        # With one argument, a minus multiplies by -1, and abs ignores it.
        more, right = self.evaluate(expression[2] if len(expression) > 2 else -1)
        operands, result = [self.operand(left), self.operand(right)], fresh_variable()
        operator = FUNCTIONS[expression[0], len(expression) - 1]
        compute = self.step(Code.COMPUTE, other=operator, target=self.bind(result).name, operands=operands)
        return [*steps, *more, compute], result

    def comparison(self, name: str, left: Term, right: Term) -> list[Step]:
        if name not in ORDERS:
            return self.comparison("<" if name == ">" else "=<", right, left)
        (steps, left), (more, right) = self.evaluate(left), self.evaluate(right)
        operands = [self.operand(left), self.operand(right)]
        return [*steps, *more, self.step(Code.COMPARE, other=ORDERS[name], operands=operands)]

    def between(self, low: Term, high: Term, number: Term) -> list[Step]:
        operands = [self.operand(low), self.operand(high)]
        if type(number) is Var and not self.is_known(number):
            return [self.step(Code.BETWEEN, target=self.bind(number).name, operands=operands)]
        return [self.step(Code.BETWEEN, operands=[*operands, self.operand(number)])]
