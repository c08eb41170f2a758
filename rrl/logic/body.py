"""Compiles the goals of one clause or query to operations, tracking which variables are bound."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeAlias

from rrl.logic.rules import Closure, call_of
from rrl.logic.terms import (
    ARITHMETIC_COMPARISONS,
    GAPS,
    NOT,
    Term,
    Var,
    arguments_of,
    conjuncts,
    is_ground,
    is_number,
    name_of,
    occurrences,
    rewrite,
    signature,
    substitute,
    variables,
)
from rrl.native.facts import relation
from rrl.native.joins import MOST_ARGUMENTS
from rrl.native.program import Code, Operator

if TYPE_CHECKING:
    from rrl.logic.compiler import Compiler

Step: TypeAlias = Callable[[int], int]  # emits operations that continue at the given one, and returns the first

FUNCTIONS = {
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
_ORDERS = {"<": Operator.LESS, "=<": Operator.AT_MOST, "=:=": Operator.EQUAL, "=\\=": Operator.UNEQUAL}
_FOLDS = {"sum": Operator.ADD, "max": Operator.MAXIMUM, "min": Operator.MINIMUM}
_fresh = itertools.count()


class NotNative(Exception):
    """The engine cannot be sure to answer this as Prolog would."""


class Need(IntEnum):
    """How much of Prolog's sequence of solutions the caller can notice."""

    SET = 0
    ORDER = 1
    REPEATS = 2


def fresh_variable() -> Var:
    return Var(f"_G{next(_fresh)}")


def link(steps: Sequence[Step], end: int) -> int:
    for step in reversed(steps):
        end = step(end)
    return end


class Body:
    def __init__(self, compiler: "Compiler", slots: dict[Var, int], example: Var | None, size: int = 0) -> None:
        self.compiler, self.rules, self.program = compiler, compiler.rules, compiler.program
        self.slots, self.example = slots, example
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

    def goal(self, goal: Term, need: Need) -> list[Step]:
        name, arity = signature(goal)
        if (name, arity) == (",", 2):
            goals = conjuncts(goal)
            cuts = [index for index, part in enumerate(goals) if _cuts(part)]
            before_cut = cuts[-1] if cuts else -1
            needs = [max(need, Need.ORDER) if index <= before_cut else need for index in range(len(goals))]
            return [step for part, its in zip(goals, needs, strict=True) for step in self.goal(part, its)]
        if self.rules.of(goal):
            return self.call(call_of(goal), need)
        if self.rules.is_member(goal):
            if name == "memberchk":
                return self.choice(lambda: self.member(goal[1], goal[2], Need.ORDER), "true", "fail", need)
            return self.member(goal[1], goal[2], need)
        if name in ARITHMETIC_COMPARISONS and arity == 2:
            return self.comparison(*goal)
        if name in GAPS and arity == 3:
            return self.gap(*goal)
        return self.built_in(goal, need)

    def built_in(self, goal: Term, need: Need) -> list[Step]:
        match (name_of(goal), *arguments_of(goal)):
            case ("true",):
                return []
            case ("fail" | "false",):
                return [self.step(Code.FAIL)]
            case ("!",):
                return [self.step(Code.CUT)]
            case (";", ("->", condition, then), otherwise):
                return self.choice(lambda: self.goal(condition, Need.ORDER), then, otherwise, need)
            case ("->", condition, then):
                return self.goal((";", goal, "fail"), need)
            case (";", first, second):
                (left, right) = self.branches(lambda: self.goal(first, need), lambda: self.goal(second, need))
                return [lambda following: self.program.add(Code.EITHER, link(left, following), link(right, following))]
            case ("\\+" | "not", inner):
                with self.aside():
                    return [self.unless(self.goal(inner, Need.SET))]
            case ("once", inner):
                return self.goal(("->", inner, "true"), need)
            case ("forall", condition, consequence):
                return self.goal((NOT, (",", condition, (NOT, consequence))), need)
            case ("=", left, right):
                return self.unify(left, right)
            case ("==", left, right):
                return [self.step(Code.SAME, operands=[self.operand(left), self.operand(right)])]
            case ("\\=" | "\\==" as name, left, right):
                return self.goal((NOT, (name[1:], left, right)), need)
            case ("is", result, expression):
                steps, value = self.evaluate(("max", expression, expression) if type(expression) is Var else expression)
                return steps + self.unify(result, value)
            case ("between", low, high, number):
                return self.between(low, high, number)
            case ("aggregate_all", "count", inner, result):
                return self.aggregate("sum", 1, inner, result)
            case ("aggregate_all", ("sum" | "max" | "min" as fold, expression), inner, result):
                return self.aggregate(fold, expression, inner, result)
            case ("$each_action",):
                return [self.step(Code.EACH_ACTION)]
        raise NotNative

    def unless(self, steps: list[Step]) -> Step:
        succeed, fail = self.compiler.succeed, self.compiler.fail
        return lambda following: self.program.add(Code.BRANCH, fail, following, link(steps, succeed))

    def branches(self, *makers: Callable[[], list[Step]]) -> list[list[Step]]:
        made, ends, doubtful = [], [], set()
        for make in makers:
            with self.aside():
                made.append(make())
                doubtful |= self.doubtful | self.legal
                if made[-1] != [self.never]:
                    ends.append(self.bound)
        self.doubtful |= doubtful - self.legal
        if ends:
            self.bound = set.intersection(*ends)
            self.doubtful |= set.union(*ends) - self.bound
        return made

    def never(self, following: int) -> int:
        return self.compiler.fail

    def choice(self, condition: Callable[[], list[Step]], then: Term, otherwise: Term, need: Need) -> list[Step]:
        asked: list[Step] = []

        def taken() -> list[Step]:
            asked.extend(condition())
            return self.goal(then, need)

        yes, no = self.branches(taken, lambda: [self.never] if otherwise == "fail" else self.goal(otherwise, need))
        succeed = self.compiler.succeed
        return [lambda after: self.program.add(Code.BRANCH, link(yes, after), link(no, after), link(asked, succeed))]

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
            later += [(holder, pattern)] * (holder is not pattern)
        first = self.step(code, checks=checks, outputs=outputs, once=not outputs and need < Need.REPEATS, **fields)
        return [first, *(step for pair in later for step in self.unify(*pair))]

    def member(self, pattern: Term, collection: Term, need: Need) -> list[Step]:
        if type(collection) is Var and collection in self.legal:
            return self.scan(Code.LEGAL, [pattern], need)
        if collection != self.example:
            return self.scan(Code.MEMBER, [pattern], need, operands=[self.operand(collection)])
        name, arity = signature(pattern)
        if name is None:
            raise NotNative
        if (name, arity) == ("action", 1):
            action = fresh_variable()
            return [self.step(Code.ACTION, target=self.bind(action).name), *self.unify(action, pattern[1])]
        if (name, arity) == ("legal", 1):
            if type(pattern[1]) is not Var or self.is_known(pattern[1]):
                raise NotNative
            self.legal.add(pattern[1])
            return []
        return self.scan(Code.FACTS, arguments_of(pattern), need, target=relation(name, arity))

    def evaluate(self, expression: Term) -> tuple[list[Step], Term]:
        if is_number(expression) or type(expression) is Var:
            self.operand(expression)
            return [], expression
        if signature(expression) not in FUNCTIONS:
            raise NotNative
        steps, left = self.evaluate(expression[1])
        more, right = self.evaluate(expression[2] if len(expression) > 2 else -1)
        operands, result = [self.operand(left), self.operand(right)], fresh_variable()
        operator = FUNCTIONS[expression[0], len(expression) - 1]
        compute = self.step(Code.COMPUTE, other=operator, target=self.bind(result).name, operands=operands)
        return [*steps, *more, compute], result

    def comparison(self, name: str, left: Term, right: Term) -> list[Step]:
        if name not in _ORDERS:
            return self.comparison("<" if name == ">" else "=<", right, left)
        (steps, left), (more, right) = self.evaluate(left), self.evaluate(right)
        operands = [self.operand(left), self.operand(right)]
        return [*steps, *more, self.step(Code.COMPARE, other=_ORDERS[name], operands=operands)]

    def between(self, low: Term, high: Term, number: Term) -> list[Step]:
        operands, counter = [self.operand(low), self.operand(high)], fresh_variable()
        return [
            self.step(Code.BETWEEN, target=self.bind(counter).name, operands=operands),
            *self.unify(counter, number),
        ]

    def aggregate(self, fold: str, expression: Term, inner: Term, result: Term) -> list[Step]:
        total = fresh_variable()
        slot = self.bind(total)
        # With no solution, Prolog's max and min fail only if their argument and the result are free variables.
        fails = all(type(part) is Var and not self.is_known(part) for part in (expression, result))
        with self.aside():
            solutions = self.goal(inner, Need.REPEATS if fold == "sum" else Need.SET)
            computing, value = self.evaluate(expression)
            add = self.step(Code.FOLD, other=_FOLDS[fold], target=slot.name, operands=[self.operand(value)])
        return [
            self.step(Code.SET, target=slot.name, operands=[0 if fold == "sum" else None]),
            lambda after: self.program.add(Code.EXHAUST, after, target=link([*solutions, *computing, add], 0)),
            self.unless([self.step(Code.SAME, operands=[slot, None])])
            if fails
            else self.step(Code.COMPARE, other=Operator.EQUAL, operands=[slot, slot]),  # unsure if there is none
            *self.unify(total, result),
        ]

    def gap(self, name: str, test: Term, gap: Term, example: Term) -> list[Step]:
        if type(test) is not str or example != self.example:
            raise NotNative
        own, best = fresh_variable(), fresh_variable()
        steps = self.goal((test, own, example), Need.SET)
        steps += self.scan(Code.CALL, [best], Need.SET, target=self.compiler.extreme(GAPS[name], test))
        return steps + self.goal(("is", gap, ("abs", ("-", own, best))), Need.SET)

    def call(self, call: Term, need: Need) -> list[Step]:
        name, arguments = str(name_of(call)), arguments_of(call)
        predicate = self.rules.predicate(name, len(arguments))
        assert predicate
        if predicate.rows is not None:
            return self.scan(Code.TABLE, arguments, need, target=self.compiler.table(name, len(arguments)))
        if self.rules.is_inlinable(name, len(arguments)):
            assert predicate.clauses
            return self.inline(*predicate.clauses[0], arguments, need)
        closure = self.rules.closure(name, len(arguments))
        if closure and arguments[2:] in ((), (self.example,)):
            known = [self.is_known(end) for end in arguments[:2]]
            # A search finds each answer once, and in an order of its own.
            if (predicate.tabled or need == Need.SET or (all(known) and need == Need.ORDER)) and any(known):
                return self.search(closure, arguments[0], arguments[1], backward=not known[0], need=need)
            if predicate.tabled and need < Need.REPEATS:
                start = {closure.source: arguments[0], closure.target: fresh_variable()}
                edge = substitute(closure.edge, {**start, closure.example or fresh_variable(): self.example})
                self.unused -= set(occurrences(arguments[0]))
                sources = self.goal(edge, need)
                self.operand(arguments[0])
                return sources + self.call(call, need)
        modes = "".join("e" if part == self.example else "i" if self.is_known(part) else "o" for part in arguments)
        outputs = [part for part, mode in zip(arguments, modes, strict=True) if mode == "o"]
        if variables(outputs) != outputs or len(arguments) > MOST_ARGUMENTS or modes.count("e") > 1:
            raise NotNative
        operands = [self.operand(part) for part, mode in zip(arguments, modes, strict=True) if mode == "i"]
        procedure = self.compiler.procedure(name, modes, need if outputs or need == Need.REPEATS else Need.SET)
        return self.scan(Code.CALL, outputs, need, target=procedure, operands=operands)

    def search(self, closure: Closure, source: Term, target: Term, backward: bool, need: Need) -> list[Step]:
        start, end = (target, source) if backward else (source, target)
        procedure = self.compiler.closure(closure, backward)
        return self.scan(Code.CALL, [end], need, target=procedure, operands=[self.operand(start)])

    def inline(self, head: Sequence[Term], body: Term, arguments: Sequence[Term], need: Need) -> list[Step]:
        counts = Counter(occurrences((head, body)))
        values: dict[Var, Term] = {}
        equations = []
        for formal, actual in zip(head, arguments, strict=True):
            if type(formal) is Var and formal not in values:
                values[formal] = actual
                if counts[formal] != 2:
                    self.unused -= set(occurrences(actual))
            else:
                equations.append((formal, actual))
                self.unused -= set(occurrences(actual))
        for local in counts.keys() - values.keys():
            values[local] = fresh_variable()
            self.unused |= {values[local]} if counts[local] == 1 else set()
        steps = [step for formal, actual in equations for step in self.unify(substitute(formal, values), actual)]
        return steps + self.goal(rewrite(body, values.__getitem__), need)


def _cuts(goal: Term) -> bool:
    """Whether the goal may cut the clause that it is in."""
    return goal == "!" or (signature(goal) in ((",", 2), (";", 2), ("->", 2)) and any(map(_cuts, goal[1:])))
