"""Recognises the predicates that a search of a graph can answer: transitive closures, and shortest distances."""

from collections.abc import Sequence
from typing import NamedTuple

from rrl.compiler.clause import Clause
from rrl.logic.terms import Term, Var, arguments_of, conjoin, conjuncts, occurrences, signature, substitute


class Closure(NamedTuple):
    """A predicate that is the transitive closure of the goal `edge`, from `source` to `target`."""

    source: Var
    target: Var
    example: Var | None
    edge: Term
    grows_at_end: bool  # it calls itself first, and then the edge

    def between(self, source: Term, target: Term, example: Term) -> Term:
        """The goal for one edge."""
        ends = {self.source: source, self.target: target}
        return substitute(self.edge, {**ends, self.example: example} if self.example else ends)


def closure_in(name: str, clauses: Sequence[Clause]) -> Closure | None:
    """Of `p(X,Y,E) :- edge(X,Y,E)` and a clause that joins one more edge to either end. E may be left out."""
    if len(clauses) != 2 or len(clauses[0].head) not in (2, 3):
        return None
    base, step = sorted(clauses, key=lambda clause: len(conjuncts(clause.body)))
    goals = conjuncts(step.body)
    heads = [*base.head, *step.head]
    if len(goals) != 2 or any(type(part) is not Var for part in heads) or len(set(heads)) != len(heads):
        return None
    if signature(base.body) == (name, len(base.head)):
        return None
    source, target, *example = step.head

    def edge(start: Term, end: Term) -> Term:
        return substitute(base.body, dict(zip(base.head, (start, end, *example), strict=True)))

    last, first = arguments_of(goals[1])[:1], arguments_of(goals[0])[1:2]
    for middle in {part for part in (*last, *first) if type(part) is Var and part not in step.head}:
        onward, inward = (name, middle, target, *example), (name, source, middle, *example)
        if goals in ([edge(source, middle), onward], [inward, edge(middle, target)]):
            return Closure(source, target, example[0] if example else None, edge(source, target), goals[0] == inward)
    return None


def distances_in(name: str, clauses: Sequence[Clause]) -> Closure | None:
    """The closure whose edges these clauses count in their third argument, from 1."""
    if len(clauses) != 2 or len(clauses[0].head) not in (3, 4):
        return None
    base, step = sorted(clauses, key=lambda clause: len(conjuncts(clause.body)))
    *goals, counting = conjuncts(step.body)
    calls = [goal for goal in goals if signature(goal) == (name, len(step.head))]
    if len(calls) != 1 or base.head[2] != 1 or signature(base.body) == signature(calls[0]):
        return None
    total, before = step.head[2], calls[0][3]
    if counting not in (("is", total, ("+", before, 1)), ("is", total, ("+", 1, before))):
        return None
    uncounted = [(*goal[:3], *goal[4:]) if goal is calls[0] else goal for goal in goals]
    plain = [Clause((*head[:2], *head[3:]), body) for head, body in (base, (step.head, conjoin(uncounted)))]
    if not all(type(part) is Var and part not in occurrences(plain) for part in (total, before)) or total == before:
        return None
    return closure_in(name, plain)
