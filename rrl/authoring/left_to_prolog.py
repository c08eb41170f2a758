"""Says what keeps each predicate in Prolog, and what that costs."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import zip_longest

from rrl.authoring.findings import Finding
from rrl.authoring.sources import Place, Sources
from rrl.compiler.compiler import Compiler
from rrl.compiler.obstacles import Cause, Obstacle
from rrl.logic.prolog_text import show
from rrl.logic.terms import NOT, Term, match, name_of, signature
from rrl.problem.source import SourceClause
from rrl.prolog.clauses import Signature, Steadiness

_REASONS = {
    Cause.GOAL: "the engine does not take one of its goals",
    Cause.UNBOUND: "it leaves an argument unbound",
    Cause.DECLARATION: "the engine does not take its tabling, its declarations or its kind of clause",
    Cause.SIZE: "it has too many clauses, or lies too deep among calls",
    Cause.UNSTEADY: "its answers depend on more than its arguments",
    Cause.SETTING: "native_tests is off",
    Cause.VALUE: "it met what only Prolog is sure of, such as a big integer, an unbound answer or very deep recursion",
}
_EFFECTS = {
    Steadiness.CHANGING: "reads what the world changes",
    Steadiness.UNKNOWN: "calls a goal that is only known when it runs",
    Steadiness.ACTING: "may have an effect, or reads what a test changes",
    Steadiness.RANDOM: "draws at random",
}
_GOAL_PLACES: dict[Signature, tuple[int, ...]] = {
    **{(name, 2): (1, 2) for name in (",", ";", "->", "*->", "forall")},
    **{(name, 1): (1,) for name in (NOT, "not", "once", "ignore")},
    **{(name, 3): (2,) for name in ("findall", "bagof", "setof", "aggregate_all")},
}


class LeftToProlog:
    """A finding for each predicate that the compiler has left to Prolog so far."""

    def __init__(self, compiler: Compiler, sources: Sources) -> None:
        self._compiler, self._sources = compiler, sources

    def findings(self, run_tests: Callable[[], object] | None) -> Iterator[Finding]:
        """`run_tests` has run once already, so all that it takes now is the tests' own time."""
        procedures: dict[Signature, list[int]] = defaultdict(list)
        for number, goal in self._compiler.in_prolog().items():
            procedures[signature(goal)].append(number)
        if not procedures:
            return
        before, started = self._compiler.machine.waits, time.perf_counter()
        if run_tests:
            run_tests()
        total = time.perf_counter() - started
        waits = dict(enumerate(zip_longest(self._compiler.machine.waits, before, fillvalue=(0, 0.0))))
        for (name, arity), numbers in procedures.items():
            own = [waits[number] for number in numbers if number in waits]
            calls, seconds = sum(now[0] for now, _ in own), sum(now[1] for now, _ in own)
            share = sum(now[1] - earlier[1] for now, earlier in own) / total if run_tests else 0
            cost = f"; {1e6 * seconds / calls:,.1f} µs a call" if calls else ""
            cost += f", {share:.0%} of the time of the tests at the root" if share else ""
            obstacles = [self._compiler.obstacles.get(number, Obstacle(Cause.VALUE)) for number in numbers]
            place, reason = self._explain((name, arity), min(obstacles, key=lambda one: one.cause.value))
            yield Finding.at(*place, f"{name}/{arity}: {reason}{cost}")

    def _explain(self, predicate: Signature, obstacle: Obstacle) -> tuple[Place, str]:
        clauses = self._sources.clauses_of(predicate)
        own = clauses[obstacle.clause :] if obstacle.clause is not None else clauses
        if obstacle.cause == Cause.GOAL:
            written = [(clause, goal) for clause in own for goal in clause.terms()]
            written += [(clause, goal) for clause in self._sources.reached(predicate) for goal in clause.terms()]
            alike = [(clause, goal) for clause, goal in written if signature(goal) == signature(obstacle.goal)]
            for clause, goal in sorted(alike, key=lambda found: match(found[1], obstacle.goal) is None):
                return self._sources.of_goal(clause, goal), f"the engine does not take the call {_text(goal)}"
            if name_of(obstacle.goal):
                reason = "the engine does not take its call of {}/{}".format(*signature(obstacle.goal))
                return self._sources.of_predicate(*predicate), reason
        if obstacle.cause == Cause.UNSTEADY:
            for clause, goal, effect in self._unsteady_goals(predicate, set()):
                return self._sources.of_goal(clause, goal), f"the call {_text(goal)} {effect}"
        place = (own[0].path, own[0].line) if own else self._sources.of_predicate(*predicate)
        return place, _REASONS[obstacle.cause]

    def _unsteady_goals(self, predicate: Signature, seen: set[Signature]) -> Iterator[tuple[SourceClause, Term, str]]:
        """The innermost first."""
        if predicate in seen:
            return
        seen.add(predicate)
        for clause in self._sources.clauses_of(predicate):
            for goal in _goals(clause.body):
                if effect := _EFFECTS.get(self._compiler.steadiness_of_goal(goal)):
                    yield from self._unsteady_goals(signature(goal), seen)
                    yield clause, goal, effect


def _text(goal: Term) -> str:
    return f"{show(goal[1])} is {show(goal[2], nested=True)}" if signature(goal) == ("is", 2) else show(goal)


def _goals(body: Term) -> list[Term]:
    places = _GOAL_PLACES.get(signature(body))
    return [goal for place in places for goal in _goals(body[place])] if places else [body]
