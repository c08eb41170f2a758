"""Compiles calls of closures and of shortest distances to searches of a graph."""

from rrl.compiler.control import Control
from rrl.compiler.frame import Need, Step, fresh_variable
from rrl.compiler.listable import is_listable
from rrl.compiler.obstacles import NotNative
from rrl.compiler.paths import Closure
from rrl.logic.terms import (
    Term,
    Var,
    conjoin,
    occurrences,
)
from rrl.native.program import Code


class Searches(Control):
    """The part of a body that knows when a search gives Prolog's answers."""

    def reachable(self, call: Term, closure: Closure, tabled: bool, need: Need) -> list[Step] | None:
        """A search in place of a call of a closure, if that will do. It finds each answer once, in its own order."""
        _, source, target, *example = call
        if all(self.is_whole(end) or (type(end) is Var and end in self.unused) for end in (source, target)):
            need &= Need.REPEATS
        if example not in ([], [self.example]) or Need.ORDER in need or (need and not tabled):
            return None
        if self.is_whole(source):
            return self.search(self.compiler.closure(closure, False), source, [target], need)
        if self.is_whole(target):
            return self.search(self.compiler.closure(closure, True), target, [source], need)
        return self.from_each_source(call, closure) if tabled and not need else None

    def distance(self, call: Term, closure: Closure, need: Need) -> list[Step] | None:
        """Likewise for a table of shortest distances, whose edge may be any of the problem's predicates."""
        name, source, target, distance, *example = call
        forward, backward = self.is_whole(source), self.is_whole(target)
        if example not in ([], [self.example]) or (Need.ORDER in need and not (forward and backward)):
            return None
        if not self.is_free(distance) or distance in occurrences((source, target)):  # Prolog raises an error
            return None
        if is_listable(self.rules, closure.edge, closure.example):
            if forward or backward:
                start, end = (source, target) if forward else (target, source)
                return self.search(self.compiler.distances(name, closure, not forward), start, [end, distance], need)
            return None if need else self.from_each_source(call, closure)
        # The edge may notice which of its ends are given, so it must be asked just as Prolog would ask it.
        if not (forward and closure.grows_at_end and self.rules.of(closure.edge)):
            return None
        if self.is_free(target):
            return self.search(self.compiler.distances(name, closure, False), source, [target, distance], need)
        if not backward:
            return None
        middle, before, total = fresh_variable(), fresh_variable(), fresh_variable()
        direct = [closure.between(source, target, self.example), ("=", total, 1)]
        longer = [(name, source, middle, before, *example), closure.between(middle, target, self.example)]
        ways = (";", conjoin(direct), conjoin([*longer, ("is", total, ("+", before, 1))]))
        return self.aggregate("min", total, ways, distance)

    def search(self, procedure: int, start: Term, found: list[Term], need: Need) -> list[Step]:
        building, operands = self.values([start])
        return building + self.scan(Code.CALL, found, need, target=procedure, operands=operands)

    def from_each_source(self, call: Term, closure: Closure) -> list[Step]:
        """With neither end known, a search from the source of each edge."""
        self.unused -= set(occurrences(call[1]))
        sources = self.goal(closure.between(call[1], fresh_variable(), self.example), Need.SET)
        if not self.is_whole(self.resolve(call[1])):
            raise NotNative
        return sources + self.goal(call, Need.SET)
