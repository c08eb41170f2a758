"""A task's goal with its quantifiers written out, and with what never changes decided."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import product

from rrl.importers.pddl.formulas import (
    EQUALS,
    FALSE,
    Atom,
    Conjunction,
    Disjunction,
    Exists,
    Formula,
    Literal,
    all_of,
    any_of,
)

MOST_LITERALS = 1_000_000


class GoalGrounder:
    """Grounds conditions on the objects and the static facts of one task."""

    def __init__(
        self, members: Callable[[str], Sequence[str]], fluents: Collection[str], facts: Collection[Atom]
    ) -> None:
        """`members` gives the objects of a type."""
        self._members, self._fluents, self._facts = members, fluents, facts

    def size(self, conjunction: Conjunction) -> int:
        """How many literals it may come to."""
        return sum(map(self._size, conjunction))

    def _size(self, formula: Formula) -> int:
        if isinstance(formula, Literal):
            return 1
        if isinstance(formula, Disjunction):
            return sum(map(self.size, formula.branches))
        size = max(self.size(formula.body), 1)
        for _, kind in formula.variables:
            size *= len(self._members(kind))
        return size

    def ground(self, conjunction: Conjunction, binding: Mapping[str, str], positive: bool = True) -> Conjunction:
        """It has only literals of fluents, and disjunctions. It is the negation unless `positive`."""
        parts = [self._formula(formula, binding, positive) for formula in conjunction]
        return all_of(parts) if positive else any_of(parts)

    def _formula(self, formula: Formula, binding: Mapping[str, str], positive: bool) -> Conjunction:
        match formula:
            case Literal((name, arguments), sign):
                atom = Atom(name, tuple(binding.get(term, term) for term in arguments))
                if name in self._fluents:
                    return (Literal(atom, sign == positive),)
                holds = atom.arguments[0] == atom.arguments[1] if name == EQUALS else atom in self._facts
                return () if holds == (sign == positive) else FALSE
            case Disjunction(branches):
                parts = [self.ground(branch, binding, positive) for branch in branches]
            case Exists(_, body, sign):
                positive = sign == positive
                parts = [self.ground(body, inner, positive) for inner in self._bindings(formula, binding)]
        return any_of(parts) if positive else all_of(parts)

    def _bindings(self, formula: Exists, outer: Mapping[str, str]) -> Iterator[dict[str, str]]:
        names = [name for name, _ in formula.variables]
        for objects in product(*(self._members(kind) for _, kind in formula.variables)):
            yield {**outer, **dict(zip(names, objects, strict=True))}
