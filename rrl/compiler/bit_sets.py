"""Answers many candidate tests at once, from bit sets of the state's relations.

A test of one or two literals over relations of one or two arguments asks whether two sets of objects meet. The
relations are listed once a state, so this serves only predicates that give the same answers in any mode.
"""

import itertools
from functools import cache
from typing import NamedTuple

from rrl.bias.refinements import Candidate
from rrl.compiler.compiler import Compiler
from rrl.compiler.frame import Need, link
from rrl.compiler.listable import is_listable
from rrl.compiler.obstacles import NotNative
from rrl.compiler.rules import call_of
from rrl.compiler.vocabulary import EXAMPLE
from rrl.logic.terms import (
    NOT,
    Conjunction,
    Literal,
    Var,
    arguments_of,
    name_of,
    occurrences,
    rewrite,
    signature,
    substitute,
    variables,
)
from rrl.native.program import Code

MOST_GIVEN = 15
_ANY = MOST_GIVEN  # in place of a given variable: some object
_ITSELF = 0  # the view in which each object's set is that object


class ObjectSet(NamedTuple):
    """The objects that one relation links to a given variable. `view` names the relation and its direction."""

    view: int
    given: int

    @property
    def name(self) -> int:
        """As `named_set` in cext/bitsets.pxd reads it."""
        return self.view << 4 | self.given


class Intersection(NamedTuple):
    """A candidate test, put as the question whether two sets of objects share one."""

    first: ObjectSet
    second: ObjectSet
    outside: bool  # intersect the first set with the complement of the second
    negated: bool
    anywhere: bool = False  # both sets are of one object, which may be any

    def word(self) -> int:
        """As `meets` in cext/bitsets.pxd reads it."""
        names = self.first.name | self.second.name << 24
        return names | self.outside << 48 | self.negated << 49 | self.anywhere << 50


class Sifting(NamedTuple):
    """A candidate test, put as the question whether some object of a set passes a test that cannot be listed."""

    objects: ObjectSet
    test: Conjunction  # in which the object is the variable after the given ones


class BitSetCompiler:
    """Compiles candidate tests to intersections of bit sets where it can, and the listing of the relations that they
    need.
    """

    def __init__(self, compiler: Compiler) -> None:
        self._compiler, self._rules = compiler, compiler.rules
        self._listings: list[tuple[bool, int]] = []  # whether it is derived, and its program
        self._view, self._diagonal = cache(self._list), cache(self._list_diagonal)
        self._is_identity = cache(self._is_equality)

    @property
    def _views(self) -> int:
        """How many there are: each object itself, and both directions of each listing."""
        return 1 + 2 * len(self._listings)

    def intersection(self, candidate: Candidate, given: int) -> Intersection | None:
        """The candidate as two sets that must meet, if it can be put so."""
        literals = candidate.literals
        if len(literals) > 2 or not self._suits(candidate, given):
            return None
        (first, negated), *others = map(_signed, literals)
        own, anywhere = [variable for variable in variables(first) if variable.name >= given], False
        if others:
            second, outside = others[0]
            shared = [variable for variable in own if variable in variables(second)]
            if negated or not shared:
                return None
            anywhere = len(shared) > 1
            sets = self._set(first, shared[0], given), self._set(second, shared[0], given)
        elif own:
            sets, outside = (self._set(first, own[0], given), ObjectSet(_ITSELF, _ANY)), False
        elif places := [at for at, part in enumerate(arguments_of(first), 1) if type(part) is Var]:
            at, pivot, outside = places[-1], Var(given), False
            sets = self._set((*first[:at], pivot, *first[at + 1 :]), pivot, given), ObjectSet(_ITSELF, first[at].name)
        else:
            return None
        return Intersection(sets[0], sets[1], outside, negated, anywhere) if sets[0] and sets[1] else None

    def sifting(self, candidate: Candidate, given: int) -> Sifting | None:
        """The candidate as a set and a test of its objects, if it can be put so."""
        first, rest = candidate.literals[0], candidate.literals[1:]
        later = [variable for variable in variables(rest) if variable.name >= given]
        shared = [variable for variable in later if variable in variables(first)]
        if len(shared) != 1 or _signed(first)[1] or not self._suits(candidate, given):
            return None
        objects = self._set(first, shared[0], given)
        if objects is None or objects.view == _ITSELF:
            return None
        numbers = {one: Var(number) for number, one in enumerate(dict.fromkeys(shared + later), given)}
        return Sifting(objects, substitute(rest, numbers))

    def _suits(self, candidate: Candidate, given: int) -> bool:
        if candidate.number or given > MOST_GIVEN or not self._compiler.native:
            return False
        return all(map(self._compiler.is_steady, candidate.literals))

    def _set(self, literal: Literal, pivot: Var, given: int) -> ObjectSet | None:
        """The values of the pivot that satisfy a literal."""
        found = list(occurrences(literal))
        if len(found) > 2:
            return None
        other = next((variable.name for variable in found if variable != pivot and variable.name < given), _ANY)
        numbers = itertools.count()
        shape, twice = rewrite(literal, lambda _: Var(next(numbers))), found == [pivot, pivot]
        if arguments_of(shape) == (Var(0), Var(1)) and self._is_identity(shape):
            return None if other == _ANY and not twice else ObjectSet(_ITSELF, other)
        view = self._view(shape)
        if view is not None and twice:
            return ObjectSet(self._diagonal(view), _ANY)
        backward = len(found) == 2 and found[0] == pivot
        return None if view is None else ObjectSet(view + 1 if backward else view, other)

    def _is_equality(self, literal: Literal) -> bool:
        predicate = self._rules.of(self._compiler.vocabulary.goal(literal))
        if predicate is None or len(predicate.clauses or ()) != 1:
            return name_of(literal) in ("=", "==")
        assert predicate.clauses
        (left, right, example), body = predicate.clauses[0]
        plain = all(type(part) is Var for part in (left, right, example)) and example not in (left, right)
        return plain and (left == right if body == "true" else body in (("=", left, right), ("=", right, left)))

    def _list(self, literal: Literal) -> int | None:
        """The first of the two views of a literal's relation, if it can be listed."""
        compiler, program = self._compiler, self._compiler.program
        goal, found = compiler.vocabulary.goal(literal), variables(literal)
        if not is_listable(self._rules, goal, EXAMPLE):
            return None
        derived, by_row = not self._rules.is_inlinable(*signature(call_of(goal))), "action" in compiler.reads(literal)
        if by_row and not derived:  # too cheap to list everything again for each action
            return None
        view = self._views
        closure = self._rules.closure(*signature(goal)) if list(goal[1:-1]) == found else None
        if closure and closure.example:
            goal = closure.between(found[0], found[1], EXAMPLE)
        body = compiler.body({})
        try:
            steps = body.goal(goal, Need.SET) + body.settle(found)
            entry = link(
                steps, program.add(Code.RELATE, target=view, operands=[body.operand(found[at]) for at in (0, -1)])
            )
        except NotNative:
            return None
        program.reserve_frame(body.size)
        if closure and closure.example:
            entry = program.add(Code.EITHER, entry, program.add(Code.CLOSE, target=view))
        return self._add_listing(entry, derived, by_row)

    def _list_diagonal(self, source: int) -> int:
        entry = self._compiler.program.add(Code.DIAGONAL, other=source, target=self._views)
        return self._add_listing(entry, derived=True, by_row=False)

    def _add_listing(self, entry: int, derived: bool, by_row: bool) -> int:
        program, whole, view = self._compiler.program, self._compiler.fail, self._views
        self._listings.append((derived, entry))
        # Plain facts come first: they show cheaply whether the state has too many objects.
        for _, listing in sorted(self._listings, reverse=True):
            whole = program.add(Code.EITHER, listing, whole)
        program.set_listing(whole, self._views, by_row)
        return view


def _signed(literal: Literal) -> tuple[Literal, bool]:
    if signature(literal) == (NOT, 1):
        return literal[1], True
    return (("==", *literal[1:]), True) if signature(literal) == ("\\==", 2) else (literal, False)
