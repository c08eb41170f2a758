"""The slots of one clause or query: which variables are bound, and the operations that match and compute on them."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntFlag
from typing import Any

from rrl.compiler.functions import ALL_FUNCTIONS, CONSTANTS, ORDERS
from rrl.compiler.obstacles import NotNative
from rrl.logic.terms import Items, Term, Var, is_any_number, is_ground, occurrences, signature, substitute
from rrl.native.joins import MOST_ARGUMENTS
from rrl.native.program import Code, Operator, Primitive, Program

type Step = Callable[[int], int]  # emits operations that continue at the given one, and returns the first

_PAIR = ("[|]", 2)
_fresh = itertools.count()


class Need(IntFlag):
    """What the caller needs of a goal's solutions: just the set, or also their order, their repeats, or both."""

    SET = 0
    ORDER = 1
    REPEATS = 2
    SEQUENCE = 3


def fresh_variable() -> Var:
    return Var(f"_G{next(_fresh)}")


def link(steps: Sequence[Step], end: int) -> int:
    for step in reversed(steps):
        end = step(end)
    return end


class Frame:
    """One clause or query, as far as it has been compiled.

    The machine holds only ground terms. So unifying a free variable emits nothing: the variable becomes an alias of the
    other side, which is built when something needs it whole. Terms must be resolved before they are given to a method,
    but for `unify`.
    """

    def __init__(
        self, program: Program, operators: Collection[Operator], slots: dict[Var, int], example: Var | None, size: int
    ) -> None:
        self.program, self.operators, self.slots, self.example = program, operators, slots, example
        self.size = max(size, len(slots))
        self.bound = set(slots)
        self.aliases: dict[Var, Term] = {}  # no alias occurs in these terms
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

    def resolve(self, term: Term) -> Term:
        return substitute(term, self.aliases) if self.aliases else term

    def is_known(self, term: Term) -> bool:
        """Whether the term is a constant or a bound variable."""
        if type(term) is not Var:
            return is_ground(term)
        if term == self.example or term in self.doubtful or term in self.legal:
            raise NotNative
        return term in self.bound

    def is_free(self, term: Term) -> bool:
        return type(term) is Var and term != self.example and term not in self.legal and not self.is_known(term)

    def is_whole(self, term: Term) -> bool:
        """Whether the machine can build the term now."""
        return all(variable in self.bound or variable in self.legal for variable in occurrences(term))

    def operand(self, term: Term) -> Term:
        if not self.is_known(term):
            raise NotNative
        return self.slot(term) if type(term) is Var else term

    def step(self, code: Code, **fields: Any) -> Step:
        return lambda following: self.program.add(code, following, **fields)

    def never(self, following: int) -> int:
        """The step that fails. What comes after it need not be compiled."""
        return self.program.add(Code.FAIL)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is bound inside is undone after."""
        before = set(self.bound), dict(self.aliases), set(self.doubtful), set(self.legal)
        try:
            yield
        finally:
            self.bound, self.aliases, self.doubtful, self.legal = before

    def values(self, terms: Iterable[Term]) -> tuple[list[Step], list[Term]]:
        """The steps that build whole terms, and the operands that then hold them."""
        steps, operands = [], []
        for term in terms:
            if type(term) is Var and term in self.legal:
                action = fresh_variable()
                building, term = self.gather(self.scan(Code.LEGAL, [action], Need.SEQUENCE), action)
                steps += building
            elif type(term) is not Var and not is_ground(term):
                name, *parts = (None, *term) if isinstance(term, list) else term
                building, arguments = self.values(parts)
                if signature(term) == _PAIR:
                    step, term = self.making(Code.APPLY, other=Primitive.PREPEND, operands=arguments)
                else:
                    step, term = self.making(Code.BUILD, operands=[name, *arguments])
                steps += [*building, step]
            operands.append(self.operand(term))
        return steps, operands

    def making(self, code: Code, **fields: Any) -> tuple[Step, Var]:
        """A step that puts a value in a new variable."""
        result = fresh_variable()
        return self.step(code, target=self.bind(result).name, **fields), result

    def gather(self, solutions: list[Step], template: Term) -> tuple[list[Step], Var]:
        """Steps that list the template for each solution, and the variable to bind to that list."""
        if self.never not in solutions:
            building, operands = self.values([self.resolve(template)])
            solutions = [*solutions, *building, self.step(Code.COLLECT, operands=operands)]
        result = fresh_variable()
        slot = self.bind(result).name
        return [lambda after: self.program.add(Code.GATHER, after, link(solutions, after), slot)], result

    def apply(self, primitive: Primitive, left: Term, right: Term, result: Term) -> list[Step]:
        building, operands = self.values([left, right])
        step, made = self.making(Code.APPLY, other=primitive, operands=operands)
        return [*building, step, *self.unify(made, result)]

    def settle(self, variables: Iterable[Var]) -> list[Step]:
        """Put in their own slots those of the variables that are aliases of whole terms."""
        steps = []
        for variable in variables:
            if variable in self.aliases and self.is_whole(self.aliases[variable]):
                building, operands = self.values([self.aliases.pop(variable)])
                steps += [*building, self.step(Code.SET, target=self.bind(variable).name, operands=operands)]
        return steps

    def unify(self, left: Term, right: Term) -> list[Step]:
        left, right = self.resolve(left), self.resolve(right)
        if type(left) is Var and left == right:
            return []
        if self.is_free(right):
            return self._alias(right, left)
        if self.is_free(left):
            return self._alias(left, right)
        if self.is_known(left):
            return self._match(left, right)
        if self.is_known(right):
            return self._match(right, left)
        left, right = _as_compound(left), _as_compound(right)
        if signature(left) != signature(right):
            return [self.never]
        return [step for pair in zip(left[1:], right[1:], strict=True) for step in self.unify(*pair)]

    def _alias(self, variable: Var, term: Term) -> list[Step]:
        if variable in self.unused or (type(term) is Var and term in self.unused):
            return []
        inside = set(occurrences(term))
        if variable in inside:
            raise NotNative
        self.unused -= inside
        self.aliases = {other: substitute(value, {variable: term}) for other, value in self.aliases.items()}
        self.aliases[variable] = term
        return []

    def _match(self, known: Term, pattern: Term) -> list[Step]:
        operand = self.operand(known)
        if self.is_known(pattern):
            return [self.step(Code.SAME, operands=[operand, self.operand(pattern)])]
        if signature(pattern) == _PAIR:
            steps = self.apply(Primitive.HEAD, known, 0, pattern[1])
            if type(pattern[2]) is Var and pattern[2] in self.unused:
                return steps
            return steps + self.apply(Primitive.TAIL, known, 0, pattern[2])
        name, *parts = (None, *pattern) if isinstance(pattern, list) else pattern
        return self.scan(Code.UNPACK, parts, Need.REPEATS, target=len(parts), operands=[operand, name])

    def scan(self, code: Code, patterns: Sequence[Term], need: Need, **fields: Any) -> list[Step]:
        """Match tuples against patterns."""
        if len(patterns) > MOST_ARGUMENTS:
            raise NotNative
        # A table may be long, so there it pays to build a term for the index to find.
        given = [
            at for at, one in enumerate(patterns) if self.is_known(one) or (code == Code.TABLE and self.is_whole(one))
        ]
        building, operands = self.values(patterns[at] for at in given)
        outputs, later = [], []
        for at, pattern in enumerate(patterns):
            if at in given or (type(pattern) is Var and pattern in self.unused):
                continue
            holder = pattern if type(pattern) is Var and pattern not in self.bound else fresh_variable()
            outputs.append((at, self.bind(holder)))
            if holder is not pattern:
                later.append((holder, pattern))
        checks, once = list(zip(given, operands, strict=True)), not outputs and Need.REPEATS not in need
        first = self.step(code, checks=checks, outputs=outputs, once=once, **fields)
        return [*building, first, *(step for pair in later for step in self.unify(*pair))]

    def evaluate(self, expression: Term) -> tuple[list[Step], Term]:
        if is_any_number(expression) or type(expression) is Var:
            self.operand(expression)  # raises if it is unbound
            return [], expression
        if type(expression) is str and expression in CONSTANTS and Operator.ADD in self.operators:  # rounds as usual
            return [], CONSTANTS[expression]
        operator = ALL_FUNCTIONS.get(signature(expression))
        if operator not in self.operators:
            raise NotNative
        steps, left = self.evaluate(expression[1])
        more, right = self.evaluate(expression[2] if len(expression) > 2 else -1)
        compute, result = self.making(Code.COMPUTE, other=operator, operands=[self.operand(left), self.operand(right)])
        return [*steps, *more, compute], result

    def comparison(self, name: str, left: Term, right: Term) -> list[Step]:
        if name not in ORDERS:
            return self.comparison("<" if name == ">" else "=<", right, left)
        (steps, left), (more, right) = self.evaluate(left), self.evaluate(right)
        operands = [self.operand(left), self.operand(right)]
        return [*steps, *more, self.step(Code.COMPARE, other=ORDERS[name], operands=operands)]

    def between(self, low: Term, high: Term, number: Term) -> list[Step]:
        operands = [self.operand(low), self.operand(high)]
        if self.is_free(number):
            return [self.step(Code.BETWEEN, target=self.bind(number).name, operands=operands)]
        return [self.step(Code.BETWEEN, operands=[*operands, self.operand(number)])]


def _as_compound(term: Term) -> Term:
    return (_PAIR[0], term[0], Items(term[1:])) if isinstance(term, list) else term
