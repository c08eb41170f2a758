"""A clause, and what can be told from it alone."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from rrl.logic.terms import Term, Var, conjoin, conjuncts, occurrences, signature, subterms

_MOST_CHOICES = 4  # each may double a clause that is spread
_BLIND_TO_ORDER = {(name, 2) for name in ("length", "msort", "sort", "sum_list", "sumlist", "max_list", "min_list")}


class Clause(NamedTuple):
    """One clause of a predicate."""

    head: tuple[Term, ...]  # its arguments
    body: Term

    def singletons(self) -> set[Var]:
        return {variable for variable, count in Counter(occurrences(self)).items() if count == 1}

    def bags(self, is_standard: Callable[[Term], bool]) -> set[Var]:
        """The variables that occur once, apart from where a list is counted, sorted or summed."""
        counts = Counter(occurrences(self))
        for goal in _goals(self.body):
            if signature(goal) in _BLIND_TO_ORDER and type(goal[1]) is Var and is_standard(goal):
                counts[goal[1]] -= 1
        return {variable for variable, count in counts.items() if count == 1}

    def spread(self) -> Clause | None:
        """The clause with what follows each choice copied into its branches, which may then bind unlike variables."""
        choices = sum(signature(term) == (";", 2) for term in subterms(self.body))
        return self._replace(body=_spread(conjuncts(self.body))) if 0 < choices <= _MOST_CHOICES else None


def cuts(goal: Term) -> bool:
    """Whether the goal may cut the clause that it is in."""
    return goal == "!" or (_is_control(goal) and any(map(cuts, goal[1:])))


def _is_control(goal: Term) -> bool:
    return signature(goal) in ((",", 2), (";", 2), ("->", 2))


def _goals(body: Term) -> list[Term]:
    return [goal for part in body[1:] for goal in _goals(part)] if _is_control(body) else [body]


def _spread(goals: list[Term]) -> Term:
    for index, goal in enumerate(goals):
        rest = goals[index + 1 :]
        match goal:
            case (";", ("->", condition, then), otherwise):
                first = ("->", condition, _spread(conjuncts(then) + rest))
            case (";", ("*->", _, _), _):
                continue
            case (";", one, otherwise):
                first = _spread(conjuncts(one) + rest)
            case _:
                continue
        return conjoin([*goals[:index], (";", first, _spread(conjuncts(otherwise) + rest))])
    return conjoin(goals)
