"""What can be told about the problem's predicates from their clauses."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rrl.compiler.clause import Clause
from rrl.compiler.library import HIGHER_ORDER, LAMBDA, applied
from rrl.compiler.paths import Closure, closure_in, distances_in
from rrl.logic.terms import (
    GAPS,
    LIBRARY_MEMBER,
    LOOK_UP,
    NOT,
    Term,
    Var,
    arguments_of,
    exact,
    name_of,
    signature,
    subterms,
)
from rrl.prolog.clauses import clauses_of, is_standard
from rrl.prolog.knowledge import Knowledge

EVERYTHING = frozenset({"facts", "action", "legal"})
_DEEPEST_INLINING = 12
_CONTROL = {(",", 2), (";", 2)}
_PLAIN = {("true", 0), ("=", 2)}
_FILTERS = {("\\=", 2), ("==", 2), ("\\==", 2)}


class Predicate(NamedTuple):
    """A predicate as the compiler sees it: rules, a table of ground facts, or neither if only Prolog can run it."""

    clauses: tuple[Clause, ...] | None = None  # neither these nor rows: only Prolog can run it
    rows: list[list[Term]] | None = None
    tabled: bool = False
    distances: Closure | None = None  # it gives the least number of this closure's edges from one node to another


def call_of(goal: Term) -> Term:
    """The spelling `action(move(X,Y,E))` as a call of one predicate, `action(move)`, on X, Y and E."""
    if signature(goal) in (("action", 1), ("goal", 1)) and isinstance(goal[1], tuple):
        return (f"{goal[0]}({goal[1][0]})", *goal[1][1:])
    return goal


def goal_of(call: Term) -> Term:
    """The goal as Prolog has it."""
    if name_of(call) == LIBRARY_MEMBER:
        return (":", "lists", ("member", *call[1:]))
    if signature(call) in _CONTROL:
        return (call[0], *map(goal_of, call[1:]))
    wrapper, _, inner = str(name_of(call)).partition("(")
    return (wrapper, (inner[:-1], *call[1:])) if wrapper in ("action", "goal") and inner else call


def _unqualified(body: Term) -> Term:
    match body:
        case (":", "lists", ("member", item, items)):
            return (LIBRARY_MEMBER, item, items)
    return (body[0], *map(_unqualified, body[1:])) if signature(body) in _CONTROL else body


class Rules:
    """The problem's predicates as they are when first asked for."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self.predicate = cache(self._predicate)
        self.closure = cache(self._closure)
        self._is_standard = cache(lambda name, arity: is_standard(knowledge, name, arity))
        self.is_pure = cache(self._is_pure)
        self.is_inlinable = cache(self._is_inlinable)
        self._reads_argument = cache(self._reads_through)

    def of(self, goal: Term) -> Predicate | None:
        name, arity = signature(call_of(goal))
        return self.predicate(name, arity) if name else None

    def _predicate(self, name: str, arity: int) -> Predicate | None:
        if name == LIBRARY_MEMBER:
            return None
        written = goal_of((name, *[None] * arity))
        if written[0] != name:
            outer = self.predicate(written[0], 1)
            if outer is None or outer.clauses is None or any(type(head[0]) is Var for head, _ in outer.clauses):
                return outer and Predicate()
            matching = [clause for clause in outer.clauses if signature(clause.head[0]) == signature(written[1])]
            return Predicate(tuple(Clause(arguments_of(head[0]), body) for head, body in matching))
        definition = clauses_of(self._knowledge, name, arity)
        if definition is None:
            return None
        if definition == "opaque":
            return Predicate()
        if definition[0] == "table":
            return Predicate(rows=definition[1])
        clauses = tuple(Clause(arguments_of(head), _unqualified(body)) for _, head, body in exact(definition[2]))
        if definition[1] == "least":
            distances = distances_in(name, clauses)
            return Predicate(clauses, tabled=True, distances=distances) if distances else Predicate()
        return Predicate(clauses, tabled=definition[1] == "true")

    def is_standard(self, goal: Term) -> bool:
        """Whether the goal calls Prolog's usual predicate of its name."""
        return self._is_standard(*signature(goal))

    def is_member(self, goal: Term, names: tuple[str, ...] = ("member", "memberchk")) -> bool:
        """Whether the goal is a look-up, or calls the library's own predicate of one of these names."""
        name, arity = signature(goal)
        return arity == 2 and name in (*names, LOOK_UP, LIBRARY_MEMBER) and self.of(goal) is None

    def _goals(self, body: Term) -> Iterator[Term]:
        if signature(body) in _CONTROL:
            for part in body[1:]:
                yield from self._goals(part)
        else:
            yield body

    def _is_pure(self, name: str, arity: int) -> bool:
        """Whether it only joins, so that its answers do not depend on which arguments are bound."""
        seen, waiting = set(), [(name, arity)]
        while waiting:
            seen.add(current := waiting.pop())
            predicate = self.predicate(*current)
            if predicate is None or (predicate.clauses is None and predicate.rows is None):
                return False
            for goal in (goal for clause in predicate.clauses or () for goal in self._goals(clause.body)):
                if signature(goal) not in _PLAIN and not self.is_member(goal, ("member",)):
                    if name_of(goal) is None:
                        return False
                    waiting += {(str(name_of(call_of(goal))), len(arguments_of(call_of(goal))))} - seen
        return True

    def is_pure_goal(self, goal: Term) -> bool:
        return self.is_member(goal, ("member",)) or (bool(name_of(goal)) and self.is_pure(*signature(call_of(goal))))

    def _is_inlinable(self, name: str, arity: int, callers: frozenset[tuple[str, int]] = frozenset()) -> bool:
        """Whether it is one clause of look-ups and filters, on which the engine can never be unsure."""
        predicate = self.predicate(name, arity)
        if predicate is None or predicate.tabled or len(predicate.clauses or ()) != 1 or (name, arity) in callers:
            return False
        if len(callers) > _DEEPEST_INLINING:
            return False
        assert predicate.clauses
        clause = predicate.clauses[0]

        def is_simple(goal: Term) -> bool:
            if signature(goal) == (NOT, 1):
                return all(map(is_simple, self._goals(goal[1])))
            if self.is_member(goal):
                return bool(clause.head) and goal[2] == clause.head[-1]
            callee = self.of(goal)
            if callee is None:
                return signature(goal) in _PLAIN | _FILTERS
            return callee.rows is not None or self.is_inlinable(*signature(call_of(goal)), callers | {(name, arity)})

        return all(map(is_simple, self._goals(clause.body)))

    def has_look_up(self, predicate: Predicate) -> bool:
        return any(self.is_member(term) for clause in predicate.clauses or () for term in subterms(clause.body))

    def _closure(self, name: str, arity: int) -> Closure | None:
        """The predicate as a transitive closure, if it is written as one."""
        predicate = self.predicate(name, arity)
        closure = closure_in(name, predicate.clauses) if predicate and predicate.clauses else None
        return closure if closure and self.is_pure_goal(closure.edge) else None

    def reads(self, goal: Term, example: Var | None) -> frozenset[str]:
        """The parts of the example that a goal may read: "facts", "action" and "legal"."""
        parts: set[str] = set()
        for found in self._uses(goal, example):
            parts |= found if isinstance(found, frozenset) else self._reads_argument(*found)
        return frozenset(parts)

    def _reads_through(self, name: str, arity: int, position: int) -> frozenset[str]:
        parts: set[str] = set()
        seen, waiting = set(), [(name, arity, position)]
        while waiting:
            seen.add(current := waiting.pop())
            predicate = self.predicate(*current[:2])
            if predicate is None or predicate.clauses is None:
                return EVERYTHING
            for head, body in predicate.clauses:
                example = head[current[2]]
                others = ("head", *head[: current[2]], *head[current[2] + 1 :])
                if type(example) is not Var or any(self._uses(others, example)):
                    return EVERYTHING
                for found in self._uses(body, example):
                    if isinstance(found, frozenset):
                        parts |= found
                    elif found not in seen:
                        waiting.append(found)
        return frozenset(parts)

    def _uses(self, term: Term, example: Var | None) -> Iterator[frozenset[str] | tuple[str, int, int]]:
        """For each use of the example in a term: the parts read, or the argument that it is passed as."""
        if type(term) is Var and term == example:
            yield EVERYTHING
        if not isinstance(term, tuple | list):
            return
        if signature(term) in HIGHER_ORDER and signature(term[1]) != LAMBDA and self.is_standard(term):
            term = [applied(term[1], *[None] * HIGHER_ORDER[signature(term)]) or term[1], *term[2:]]
        term = call_of(term)
        direct = isinstance(term, tuple) and example in term
        if direct and self.is_member(term) and name_of(term[1]):
            wrapped = signature(term[1]) in (("action", 1), ("legal", 1))
            yield frozenset({term[1][0] if wrapped else "facts"})
        elif direct and term[0] in GAPS and self.of(term) is None:
            yield EVERYTHING
        else:
            for position, part in enumerate(arguments_of(term) if isinstance(term, tuple) else term):
                if direct and part == example and self.of(term):
                    yield term[0], len(term) - 1, position
                else:
                    yield from self._uses(part, example)
