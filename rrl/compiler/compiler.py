"""Turns tests into programs for the native machine, leaving to Prolog the predicates that it cannot take."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from rrl.compiler.body import Body
from rrl.compiler.call_pattern import CallPattern
from rrl.compiler.clause import Clause
from rrl.compiler.frame import Need, Step, link
from rrl.compiler.functions import ALL_FUNCTIONS, ORDERS, sure_operators
from rrl.compiler.library import library
from rrl.compiler.obstacles import Cause, NotNative, Obstacle
from rrl.compiler.paths import Closure
from rrl.compiler.rules import EVERYTHING, Rules, goal_of
from rrl.compiler.vocabulary import EXAMPLE, INTERFACE, Vocabulary
from rrl.errors import InputError
from rrl.logic.terms import (
    GAPS,
    NOT,
    Conjunction,
    Literal,
    Term,
    Var,
    arguments_of,
    compound,
    conjuncts,
    is_comparison,
    name_of,
    occurrences,
    signature,
    tests_in,
    variables,
)
from rrl.native.joins import MOST_ARGUMENTS, Machine
from rrl.native.program import Code, Lifetime, Operator, Program, Route
from rrl.prolog.clauses import Steadiness, changed_flags, steadiness, survey
from rrl.prolog.fallback import PrologFallback

MOST_CLAUSES = 200  # beyond that, Prolog's indexing is faster
MOST_CALLERS = 100  # predicates being compiled at once; one further down stays in Prolog


class Compiler:
    """Compiles a problem's tests, on demand, to programs for the join machine. Their answers are always Prolog's.

    It takes a test only if it is steady, which means that its answers depend on nothing but its arguments. Then so is
    all that it calls, and answers can be remembered and reordered. Any other predicate becomes a call of Prolog.
    """

    def __init__(self, vocabulary: Vocabulary, bias_path: Path | None, native: bool) -> None:
        """The vocabulary must already have the bias's tests."""
        self.vocabulary, self.native, self._bias_path = vocabulary, native, bias_path
        self.rules = Rules(vocabulary.knowledge)
        self.program = Program()
        self.fail, self.succeed = self.program.add(Code.FAIL), self.program.add(Code.SUCCEED)
        self._fallback = PrologFallback(vocabulary.knowledge, bias_path)
        self._fallback.recalls = survey(vocabulary.knowledge, INTERFACE, vocabulary.predicates())
        flags = changed_flags(vocabulary.knowledge)
        self.operators, self.orders_by_value = sure_operators(flags), "iso" not in flags
        self.program.arithmetic = self._declare_arithmetic()
        self.machine = Machine(self.program, self._fallback)
        self.goals: dict[int, Term] = {}  # what each procedure answers
        self.obstacles: dict[int, Obstacle] = {}  # what keeps a procedure in Prolog, or may yet send it there
        self._callers = 0
        self._procedures: dict[tuple[str, str, Need], int] = {}
        self._entries: dict[object, int] = {}
        self.table, self.closure, self.extreme = cache(self._table), cache(self._closure), cache(self._extreme)
        self.distances = cache(self._distances)
        self.reads, self.is_pure = cache(self._reads), cache(self._is_pure)
        self.steadiness = cache(self._steadiness)
        self.steadiness_of_goal = cache(lambda goal: steadiness(vocabulary.knowledge, goal))

    def _steadiness(self, literal: Literal) -> Steadiness:
        """What a literal's answers depend on: that of the least steady test in it."""
        found = [Steadiness.STEADY]
        for goal in map(self.vocabulary.goal, tests_in(literal)):
            if self.rules.of(goal):
                general = self.steadiness_of_goal((goal[0], *map(Var, range(len(arguments_of(goal))))))
                found.append(self.steadiness_of_goal(goal) if general == Steadiness.UNKNOWN else general)
        return max(found, key=list(Steadiness).index)

    def is_steady(self, literal: Literal) -> bool:
        return self.steadiness(literal) == Steadiness.STEADY

    def is_repeatable(self, literal: Literal) -> bool:
        """Whether asking again, on the same example, must give the same answers."""
        return self.steadiness(literal) not in (Steadiness.ACTING, Steadiness.RANDOM)

    def _reads(self, literal: Literal) -> frozenset[str]:
        return self.rules.reads(self.vocabulary.goal(literal), EXAMPLE) if self.is_steady(literal) else EVERYTHING

    def _is_pure(self, literal: Literal) -> bool:
        return self.is_steady(literal) and self.rules.is_pure_goal(self.vocabulary.goal(literal))

    def in_prolog(self) -> dict[int, Term]:
        """The procedures that Prolog answers, and their goals."""
        return {number: goal for number, goal in self.goals.items() if self.program.route(number) == Route.PROLOG}

    def body(self, slots: dict[Var, int], size: int = 0) -> Body:
        return Body(self, slots, EXAMPLE, size)

    def literal(self, body: Body, literal: Literal) -> list[Step]:
        if signature(literal) == (NOT, 1):
            with body.aside():
                return [body.unless([step for inner in conjuncts(literal[1]) for step in self.literal(body, inner)])]
        goal = self.vocabulary.goal(literal)
        inputs = [variable for variable in variables(literal) if variable in body.bound]
        outputs = [variable for variable in variables(literal) if variable not in body.bound]
        if len(inputs) + len(outputs) > MOST_ARGUMENTS:
            message = f"the test {name_of(literal)} has more than {MOST_ARGUMENTS} variables; split it up"
            raise InputError(message, self._bias_path)
        obstacle = Obstacle(Cause.SETTING if self.is_steady(literal) else Cause.UNSTEADY)
        if self.is_steady(literal) and (self.native or is_comparison(literal) or self.rules.of(goal) is None):
            before, unused = set(body.bound), set(body.unused)
            try:
                steps = body.goal(goal, Need.SET) + body.settle(outputs)
                if not all(variable in body.bound or variable in body.unused for variable in outputs):
                    raise NotNative
                return steps
            except NotNative as refusal:
                obstacle = Obstacle.of(refusal)
                body.bound, body.doubtful, body.unused = before, set(), unused
            finally:
                body.aliases = {}
        outputs = [variable for variable in outputs if variable not in body.unused]
        lifetime = _lifetime(self.reads(literal)) if self.is_repeatable(literal) else Lifetime.CALL_ONLY
        procedure = self._declare(goal, inputs, EXAMPLE, outputs, Need.SET, lifetime)
        self.obstacles[procedure] = obstacle
        return body.scan(Code.CALL, outputs, Need.SET, target=procedure, operands=[body.slot(part) for part in inputs])

    def conjunction(self, body: Body, literals: Conjunction, kept: Collection[Var]) -> list[Step]:
        """Steps that reach their end once for each binding of the kept variables, or a few times."""
        steps: list[Step] = []
        given, dropped = set(body.bound), 0
        counts = Counter(occurrences(literals))
        body.unused |= {variable for variable, count in counts.items() if count == 1 and variable not in kept}
        for index, literal in enumerate(literals):
            steps += self.literal(body, literal)
            made = [variable for variable in variables(literals[: index + 1]) if variable in body.bound - given]
            later = {*kept, *occurrences(literals[index + 1 :])}
            live = [variable for variable in made if variable in later]
            # Without this, chains of variables would multiply the work.
            if len(made) - len(live) > dropped and len(live) <= MOST_ARGUMENTS and (kept or index + 2 < len(literals)):
                steps.append(body.step(Code.FRESH, operands=[body.slot(variable) for variable in live]))
            dropped = len(made) - len(live)
        return steps

    def query(
        self, literals: Conjunction, slots: dict[Var, int], kept: Sequence[Var], end: Callable[[list[Var]], int]
    ) -> int:
        """A program that finds the solutions of a conjunction, and for each runs what `end` makes of the kept slots."""
        body = self.body(dict(slots), max(slots.values(), default=-1) + 1)
        steps = self.conjunction(body, literals, kept)
        entry = link(steps, end([body.slot(variable) for variable in kept]))
        self.program.reserve_frame(body.size)
        return entry

    def entry(self, query: Conjunction, fixed: tuple[int, ...], kept: tuple[Var, ...], end: Code) -> int:
        """The program that solves a query whose fixed variables are in their own slots, and runs `end` on the kept."""
        key = repr(query), fixed, kept, end  # Python takes 1 and 1.0 as equal, and Prolog does not
        if key not in self._entries:
            slots = {Var(number): number for number in fixed}
            self._entries[key] = self.query(query, slots, kept, lambda found: self.program.add(end, operands=found))
        return self._entries[key]

    def _table(self, name: str, arity: int) -> int:
        predicate = self.rules.predicate(name, arity)
        assert predicate and predicate.rows is not None
        return self.program.add_table(predicate.rows, arity)

    def _declare(
        self,
        goal: Term,
        inputs: Sequence[Var],
        example: Var | None,
        outputs: Sequence[Var],
        need: Need,
        lifetime: Lifetime | None = None,
    ) -> int:
        """A procedure that Prolog answers, until it is given a program."""
        lifetime = _lifetime(self.rules.reads(goal, example)) if lifetime is None else lifetime
        procedure = self.program.add_procedure(lifetime, len(outputs))
        once = not outputs and Need.REPEATS not in need
        self._fallback.add(procedure, self._for_prolog(goal), inputs, example or EXAMPLE, outputs, once)
        self.goals[procedure] = goal
        return procedure

    def _for_prolog(self, goal: Term) -> Term:
        if self.rules.is_member(goal, ()):
            return (":", "lists", ("member", *goal[1:]))
        if name_of(goal) in GAPS and self.rules.of(goal) is None:
            return self._helper("gap", GAPS[goal[0]], *goal[1:])
        return goal

    def _helper(self, name: str, fold: str, test: str, *others: Term) -> Term:
        """A call of tests.pl."""
        return (":", "rrl_tests", (name, fold, (":", self.vocabulary.knowledge.module, test), *others))

    def _declare_arithmetic(self) -> int:
        """The procedure that `Machine.delegate` calls."""
        code, left, right, result = map(Var, ("Operator", "Left", "Right", "Result"))
        cases: dict[Operator, Term] = {
            operator: (";", ("->", (name, left, right), ("=", result, 1)), ("=", result, 0))
            for name, operator in ORDERS.items()
        }
        for (name, arity), operator in ALL_FUNCTIONS.items():
            cases.setdefault(operator, ("is", result, (name, left, right)[: arity + 1]))
        # The machine asks for a term's value as its max with itself, which Prolog refuses for inf.
        cases[Operator.MAXIMUM] = (";", ("->", ("==", left, right), ("is", result, left)), cases[Operator.MAXIMUM])
        goal: Term = "fail"
        for operator, case in cases.items():
            goal = (";", ("->", ("==", code, int(operator)), case), goal)
        procedure = self.program.add_procedure(Lifetime.STATE, 1)
        self._fallback.add(procedure, goal, [code, left, right], EXAMPLE, [result], once=False)
        return procedure

    def procedure(self, name: str, pattern: CallPattern, need: Need, standard: bool = False) -> int:
        """The procedure for one of the problem's predicates, or for a standard one of several clauses."""
        key = name, repr(pattern), need
        if key not in self._procedures:
            goal = goal_of(compound(name, *pattern.arguments))
            procedure = self._declare(goal, pattern.inputs, EXAMPLE, pattern.outputs, need)
            self._procedures[key] = procedure  # before its clauses, which may call it
            predicate = self.rules.predicate(name, len(pattern.arguments))
            if standard:
                self._define(procedure, library()[signature(goal)], pattern, need, standard=True)
                del self.goals[procedure]  # Prolog takes over its caller instead
            elif not predicate or predicate.clauses is None or predicate.tabled:
                self.obstacles[procedure] = Obstacle(Cause.DECLARATION)
            else:
                self._define(procedure, predicate.clauses, pattern, need, Route.RULES if self.native else Route.PROLOG)
        if standard and self._procedures[key] in self.obstacles:
            raise NotNative
        return self._procedures[key]

    def _define(
        self,
        procedure: int,
        clauses: Sequence[Clause],
        pattern: CallPattern,
        need: Need,
        route: Route = Route.RULES,
        standard: bool = False,
    ) -> None:
        if len(clauses) > MOST_CLAUSES or (self._callers > MOST_CALLERS and route == Route.RULES):
            self.obstacles[procedure] = Obstacle(Cause.SIZE)
            return
        compiled: list[tuple[int, int]] = []
        self._callers += 1
        try:
            for clause in clauses:
                try:
                    compiled.append(self._clause(clause, pattern, need, standard))
                except NotNative as refusal:
                    if refusal.goal is not None or standard:
                        raise
                    # It leaves an argument unbound, but may never succeed when that is free, as with a negation.
                    self.obstacles[procedure] = Obstacle.of(refusal, len(compiled))
                    compiled.append(self._clause(clause, pattern, need, standard, lenient=True))
        except NotNative as refusal:
            self.obstacles[procedure] = Obstacle.of(refusal, len(compiled))
            return
        finally:
            self._callers -= 1
        entry = compiled[-1][0] if compiled else self.fail
        for earlier, _ in reversed(compiled[:-1]):
            entry = self.program.add(Code.EITHER, earlier, entry)
        self.program.define(procedure, route, entry, max((size for _, size in compiled), default=len(pattern.inputs)))

    def _clause(
        self, clause: Clause, pattern: CallPattern, need: Need, standard: bool, lenient: bool = False
    ) -> tuple[int, int]:
        """Its first operation, and the size of its frame."""
        singletons, bags = clause.singletons(), clause.bags(self.rules.is_standard)

        def compiled(written: Clause) -> tuple[int, int]:
            body = self.body({holder: index for index, holder in enumerate(pattern.inputs)})
            body.unused, body.bags, body.in_library = set(singletons), bags, standard
            return link(body.clause(written, pattern, need, lenient), self.fail), body.size

        try:
            return compiled(clause)
        except NotNative:
            if spread := clause.spread():
                return compiled(spread)
            raise

    def _edge(self, closure: Closure, backward: bool) -> int:
        """The procedure for the nodes that are one edge on from a given one, or one back."""
        start, end = Var("_In"), Var("_Out")
        goal = closure.between(*((end, start) if backward else (start, end)), EXAMPLE)
        edge = self._declare(goal, [start], EXAMPLE, [end], Need.SET)
        head = (start, end, EXAMPLE)
        self._define(edge, [Clause(head, goal)], CallPattern(head, (start,), (end,)), Need.SET)
        return edge

    def _closure(self, closure: Closure, backward: bool) -> int:
        edge = self._edge(closure, backward)
        search = self.program.add_procedure(self.program.lifetime(edge), 1)
        self.program.define(search, Route.CLOSURE, edge, 0)
        return search

    def _distances(self, name: str, closure: Closure, backward: bool) -> int:
        """The procedure for the nodes that a given one leads to, or that lead to it, each with its distance."""
        source, target, distance = map(Var, ("Source", "Target", "Distance"))
        goal = (name, source, target, distance, *[EXAMPLE] * bool(closure.example))
        start, end = (target, source) if backward else (source, target)
        search = self._declare(goal, [start], EXAMPLE, [end, distance], Need.SET)
        self.program.define(search, Route.DISTANCES, self._edge(closure, backward), 0)
        return search

    def _extreme(self, fold: str, test: str) -> int:
        """The procedure for the least or greatest number of a test over the legal actions."""
        best, procedure = Var("Best"), self.program.add_procedure(Lifetime.STATE, 1)
        self._fallback.add(procedure, self._helper("extreme", fold, test, best, EXAMPLE), [], EXAMPLE, [best], False)
        clause = Clause((best, EXAMPLE), ("$extreme", fold, test, best))
        self._define(procedure, [clause], CallPattern(clause.head, (), (best,)), Need.SET, Route.BUILT_IN)
        return procedure


def _lifetime(parts: Collection[str]) -> Lifetime:
    """How long a steady goal's answers stay valid, given the parts of the example that it reads."""
    return Lifetime.ROW if "action" in parts else Lifetime.STATE if parts else Lifetime.FOREVER
