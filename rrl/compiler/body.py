"""Compiles the goals of one clause or query to operations: control, look-ups in the example, and calls."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from rrl.compiler.frame import Frame, Need, NotNative, Step, fresh_variable, link
from rrl.compiler.rules import Closure, Rules, call_of
from rrl.logic.terms import (
    ARITHMETIC_COMPARISONS,
    GAPS,
    NOT,
    Term,
    Var,
    arguments_of,
    conjuncts,
    name_of,
    occurrences,
    rewrite,
    signature,
    substitute,
    variables,
)
from rrl.native.facts import relation
from rrl.native.joins import MOST_ARGUMENTS
from rrl.native.program import Code, Operator, Program

_FOLDS = {"sum": Operator.ADD, "max": Operator.MAXIMUM, "min": Operator.MINIMUM}


class Procedures(Protocol):
    """What a body needs of the compiler: the program so far, and the numbers of the tables and procedures to call."""

    program: Program
    rules: Rules
    fail: int  # the operation that fails
    succeed: int

    @property
    def operators(self) -> Collection[Operator]: ...

    @property
    def table(self) -> Callable[[str, int], int]: ...

    @property
    def closure(self) -> Callable[[Closure, bool], int]: ...

    @property
    def extreme(self) -> Callable[[str, str], int]: ...

    def procedure(self, name: str, modes: str, need: Need) -> int: ...


class Body(Frame):
    """Compiles the goals of one clause or query, left to right, knowing which variables are bound at each.

    A goal that it is not sure of raises NotNative, and the whole predicate then stays in Prolog.
    """

    def __init__(self, compiler: Procedures, slots: dict[Var, int], example: Var | None, size: int = 0) -> None:
        super().__init__(compiler.program, compiler.operators, slots, example, size)
        self.compiler, self.rules = compiler, compiler.rules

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
                # The max of a lone variable with itself checks that it holds a number.
                steps, value = self.evaluate(("max", expression, expression) if type(expression) is Var else expression)
                return steps + self.unify(result, value)
            case ("between", low, high, number):
                return self.between(low, high, number)
            case ("aggregate_all", "count", inner, result):
                return self.aggregate("sum", 1, inner, result)
            case ("aggregate_all", ("sum" | "max" | "min" as fold, expression), inner, result):
                return self.aggregate(fold, expression, inner, result)
            case ("$extreme", fold, test, result):
                number = fresh_variable()
                return self.aggregate(str(fold), number, (",", "$each_action", (test, number, self.example)), result)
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

    def aggregate(self, fold: str, expression: Term, inner: Term, result: Term) -> list[Step]:
        if _FOLDS[fold] not in self.operators:
            raise NotNative
        total = fresh_variable()
        slot = self.bind(total)
        # With no solution, Prolog's max and min fail only if their argument and the result are free variables.
        fails = all(type(part) is Var and not self.is_known(part) for part in (expression, result))
        with self.aside():
            solutions = self.goal(inner, Need.REPEATS if fold == "sum" else Need.SET)
            computing, value = self.evaluate(expression)
            add = self.step(Code.FOLD, other=_FOLDS[fold], target=slot.name, operands=[self.operand(value)])
        folding = [*solutions, *computing, add]
        return [
            self.step(Code.SET, target=slot.name, operands=[0 if fold == "sum" else None]),
            lambda after: self.program.add(Code.EXHAUST, after, target=link(folding, self.compiler.fail)),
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
            if need == Need.ORDER and all(
                self.is_known(end) or (type(end) is Var and end in self.unused) for end in arguments[:2]
            ):
                need = Need.SET
            if any(known) and (need == Need.SET or (predicate.tabled and need == Need.REPEATS)):
                return self.search(closure, arguments[0], arguments[1], backward=not known[0], need=need)
            if predicate.tabled and need == Need.SET:
                # With neither end known, search from the source of each edge.
                start = {closure.source: arguments[0], closure.target: fresh_variable()}
                edge = substitute(closure.edge, {**start, closure.example or fresh_variable(): self.example})
                self.unused -= set(occurrences(arguments[0]))
                sources = self.goal(edge, need)
                self.operand(arguments[0])  # raises if the edge left it unbound
                return sources + self.call(call, need)
        modes = "".join("e" if part == self.example else "i" if self.is_known(part) else "o" for part in arguments)
        outputs = [part for part, mode in zip(arguments, modes, strict=True) if mode == "o"]
        if variables(outputs) != outputs or len(arguments) > MOST_ARGUMENTS or modes.count("e") > 1:
            raise NotNative
        if need < Need.REPEATS and self.unused.issuperset(outputs):  # one answer will do, and there may be no last one
            modes, outputs = modes.replace("o", "u"), []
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
                if counts[formal] != 2:  # once in the head and once in the body would keep it a singleton
                    self.unused -= set(occurrences(actual))
            else:
                equations.append((formal, actual))
                self.unused -= set(occurrences(actual))
        for local in counts.keys() - values.keys():
            values[local] = fresh_variable()
            if counts[local] == 1:
                self.unused.add(values[local])
        steps = [step for formal, actual in equations for step in self.unify(substitute(formal, values), actual)]
        return steps + self.goal(rewrite(body, values.__getitem__), need)


def _cuts(goal: Term) -> bool:
    """Whether the goal may cut the clause that it is in."""
    return goal == "!" or (signature(goal) in ((",", 2), (";", 2), ("->", 2)) and any(map(_cuts, goal[1:])))
