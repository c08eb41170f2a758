"""Compiles what joins goals: clauses, conjunctions, choices, aggregates and calls."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from rrl.compiler.call_pattern import CallPattern, pattern_of
from rrl.compiler.clause import Clause, cuts
from rrl.compiler.frame import Frame, Need, Step, fresh_variable, link
from rrl.compiler.obstacles import NotNative
from rrl.compiler.paths import Closure
from rrl.compiler.rules import Rules
from rrl.logic.terms import (
    Term,
    Var,
    arguments_of,
    conjuncts,
    name_of,
    occurrences,
    rewrite,
    signature,
    substitute,
)
from rrl.native.program import Code, Operator, Program

_FOLDS = {"sum": Operator.ADD, "max": Operator.MAXIMUM, "min": Operator.MINIMUM}


class Procedures(Protocol):
    """What a body needs of the compiler: the program so far, and the numbers of the tables and procedures to call."""

    program: Program
    rules: Rules
    fail: int  # the operation that fails
    succeed: int
    orders_by_value: bool  # floats and integers are mixed in the standard order of terms

    @property
    def operators(self) -> Collection[Operator]: ...

    @property
    def table(self) -> Callable[[str, int], int]: ...

    @property
    def closure(self) -> Callable[[Closure, bool], int]: ...

    @property
    def distances(self) -> Callable[[str, Closure, bool], int]: ...

    @property
    def extreme(self) -> Callable[[str, str], int]: ...

    def procedure(self, name: str, pattern: CallPattern, need: Need, standard: bool = False) -> int: ...


class Control(Frame, ABC):
    """Compiles goals left to right, knowing which variables are bound at each."""

    def __init__(self, compiler: Procedures, slots: dict[Var, int], example: Var | None, size: int = 0) -> None:
        super().__init__(compiler.program, compiler.operators, slots, example, size)
        self.compiler, self.rules = compiler, compiler.rules
        self.bags: set[Var] = set()  # lists whose order nothing can notice
        self.in_library = False  # the goals are those of library.pl, and so never mean the problem's predicates

    @abstractmethod
    def single(self, goal: Term, need: Need) -> list[Step]:
        """The steps for a resolved goal that is no conjunction."""

    def clause(self, clause: Clause, pattern: CallPattern, need: Need, lenient: bool) -> list[Step]:
        """Steps that answer a call by one clause. If `lenient`, Prolog takes over when that is not ground."""
        steps = [step for pair in zip(pattern.arguments, clause.head, strict=True) for step in self.unify(*pair)]
        if self.never not in steps:
            steps += self.goal(clause.body, need)
        if self.never in steps:
            return steps
        if lenient and not self.is_whole(self.resolve(list(pattern.outputs))):
            return [*steps, self.step(Code.GIVE_UP)]
        building, operands = self.values(map(self.resolve, pattern.outputs))
        once = not operands and Need.REPEATS not in need
        return [*steps, *building, self.step(Code.ANSWER, target=once, operands=operands)]

    def goal(self, goal: Term, need: Need) -> list[Step]:
        if signature(goal) == (",", 2):
            return self.conjunction(conjuncts(goal), need)
        try:
            return self.single(self.resolve(goal), need)
        except NotNative as refusal:
            if refusal.goal is None and not self.in_library:
                refusal.goal = goal
            raise

    def conjunction(self, goals: list[Term], need: Need) -> list[Step]:
        last_cut = max((index for index, goal in enumerate(goals) if cuts(goal)), default=-1)
        steps: list[Step] = []
        for index, goal in enumerate(goals):
            steps += (own := self.goal(goal, need | Need.ORDER if index <= last_cut else need))
            if self.never in own:
                break
        return steps

    def unless(self, steps: list[Step]) -> Step:
        succeed, fail = self.compiler.succeed, self.compiler.fail
        return lambda following: self.program.add(Code.BRANCH, fail, following, link(steps, succeed))

    def branches(self, *makers: Callable[[], list[Step]]) -> list[list[Step]]:
        made, ends, doubtful, before = [], [], set(), set(self.aliases)
        for make in makers:
            with self.aside():
                steps = make()
                if self.never not in steps:
                    steps = steps + self.settle([variable for variable in self.aliases if variable not in before])
                    doubtful |= self.doubtful | self.legal | (self.aliases.keys() - before)
                    ends.append(self.bound)
                made.append(steps)
        self.doubtful |= doubtful - self.legal
        if ends:
            self.bound = set.intersection(*ends)
            self.doubtful |= set.union(*ends) - self.bound
        return made

    def choice(self, condition: Callable[[], list[Step]], then: Term, otherwise: Term, need: Need) -> list[Step]:
        asked: list[Step] = []

        def taken() -> list[Step]:
            asked.extend(condition())
            return [self.never] if self.never in asked else self.goal(then, need)

        yes, no = self.branches(taken, lambda: self.goal(otherwise, need))
        succeed = self.compiler.succeed
        return [lambda after: self.program.add(Code.BRANCH, link(yes, after), link(no, after), link(asked, succeed))]

    def aggregate(self, fold: str, expression: Term, inner: Term, result: Term) -> list[Step]:
        if _FOLDS[fold] not in self.operators:
            raise NotNative
        total = fresh_variable()
        slot = self.bind(total)
        # With no solution, Prolog's max and min fail only if their argument and the result are free variables.
        fails = all(type(part) is Var and not self.is_known(part) for part in (expression, result))
        with self.aside():
            solutions = self.goal(inner, Need.REPEATS if fold == "sum" else Need.SET)
            computing, value = self.evaluate(self.resolve(expression))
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

    def find_all(self, template: Term, inner: Term, result: Term, need: Need) -> list[Step]:
        with self.aside():
            steps, found = self.gather(self.goal(inner, need), template)
        self.bind(found)
        return steps + self.unify(found, result)

    def procedure_call(self, call: Term, need: Need, standard: bool = False) -> list[Step]:
        pattern, given, outputs = pattern_of(self, arguments_of(call), has_closure=standard)
        if Need.REPEATS not in need and self.unused.issuperset(outputs):  # one answer will do, and there may be no last
            pattern, outputs = pattern._replace(outputs=()), []
        building, operands = self.values(given)
        procedure = self.compiler.procedure(
            str(name_of(call)), pattern, need if outputs else need & Need.REPEATS, standard
        )
        return building + self.scan(Code.CALL, outputs, need, target=procedure, operands=operands)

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
        own = {local: fresh_variable() for local in counts if local not in values}
        self.unused |= {own[local] for local in own if counts[local] == 1}
        values |= own
        steps = [step for formal, actual in equations for step in self.unify(substitute(formal, values), actual)]
        if self.never not in steps:
            steps += self.goal(rewrite(body, values.__getitem__), need)
        # Nothing can mention an alias among its own variables again, so a choice around it need not settle that.
        self.aliases = {alias: term for alias, term in self.aliases.items() if alias not in own.values()}
        return steps
