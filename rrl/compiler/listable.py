"""Whether all of a test's answers can be listed with its arguments free, instead of asking for each."""

from rrl.compiler.rules import Rules, call_of
from rrl.logic.terms import Term, Var, arguments_of, compound, conjuncts, is_ground, name_of, occurrences, signature

_Callers = frozenset[tuple[str | None, int, tuple[int, ...]]]


def is_listable(rules: Rules, goal: Term, example: Var | None, callers: _Callers = frozenset()) -> bool:
    """True if the goal binds its arguments, and no part of it can notice which of them were given."""
    if name_of(goal) == "call" and name_of(goal[1]):
        goal = compound(str(name_of(goal[1])), *arguments_of(goal[1]), *goal[2:])
    if rules.is_member(goal, ("member",)):
        return True
    predicate, call = rules.of(goal), call_of(goal)
    if predicate is None or predicate.clauses is None:
        return predicate is not None and predicate.rows is not None
    places = tuple(at for at, argument in enumerate(arguments_of(call)) if argument == example)
    if (key := (*signature(call), places)) in callers:
        return True
    for head, body in predicate.clauses:
        own = head[places[0]] if places else None
        others = [argument for at, argument in enumerate(head) if at not in places[:1]]
        if _left_open(rules, body, set(occurrences(others)), own, callers | {key}) != set():
            return False
    return True


def _left_open(rules: Rules, body: Term, open_: set[Var], example: Var | None, callers: _Callers) -> set[Var] | None:
    """The caller's variables that a body leaves unbound, or None if it could behave otherwise were they bound."""
    for goal in conjuncts(body):
        used = set(occurrences(goal))
        if _has_cut(goal):
            return None
        if signature(goal) == (";", 2) and name_of(goal[1]) not in ("->", "*->"):
            first, second = (_left_open(rules, branch, open_, example, callers) for branch in goal[1:])
            if first is None or second is None:
                return None
            open_ = first | second
        elif signature(goal) == ("=", 2) and any(map(is_ground, goal[1:])):
            open_ = open_ - used
        elif used & open_:
            collection = set(occurrences(goal[-1])) if name_of(goal) in ("member", "call") else set()
            if collection & open_ or not is_listable(rules, goal, example, callers):
                return None
            open_ = open_ - used
    return open_


def _has_cut(term: Term) -> bool:
    return term == "!" or any(map(_has_cut, arguments_of(term)))
