"""How a predicate is called. It is compiled once for each such pattern."""

from typing import NamedTuple

from rrl.compiler.frame import Frame
from rrl.compiler.obstacles import NotNative
from rrl.compiler.vocabulary import EXAMPLE
from rrl.logic.terms import Items, Term, Var, rewrite, subterms
from rrl.native.joins import MOST_ARGUMENTS

_MOST_PARTS = 24  # beyond the arguments themselves; a recursion may make its pattern ever larger


class CallPattern(NamedTuple):
    """A call's arguments, with a variable for each whole term, for each free variable, and for the example."""

    arguments: tuple[Term, ...]
    inputs: tuple[Var, ...]
    outputs: tuple[Var, ...]  # those of the free variables whose values are wanted


def pattern_of(
    frame: Frame, arguments: tuple[Term, ...], has_closure: bool
) -> tuple[CallPattern, list[Term], list[Var]]:
    """The pattern, and the terms that its inputs and its outputs stand for. A closure, if first, is kept in sight."""
    given: list[Term] = []
    wanted: dict[Var, Var] = {}
    local: dict[Var, Var] = {}

    def outline(term: Term) -> Term:
        if frame.is_whole(term):
            given.append(term)
            return Var(f"_In{len(given)}")
        if type(term) is Var:
            frame.is_known(term)  # raises for the example inside a term, or for a doubtful variable
            return wanted.setdefault(term, Var(f"_Out{len(wanted)}"))
        return Items(map(outline, term)) if isinstance(term, list) else (term[0], *map(outline, term[1:]))

    def in_closure(variable: Var) -> Term:
        if variable == frame.example:
            return EXAMPLE
        return local.setdefault(variable, Var(f"_Own{len(local)}")) if frame.is_free(variable) else outline(variable)

    closure = [rewrite(arguments[0], in_closure)] if has_closure else []
    others = [EXAMPLE if term == frame.example else outline(term) for term in arguments[has_closure:]]
    parts = sum(1 for term in others for _ in subterms(term)) - len(others)
    if max(len(given), len(wanted)) > MOST_ARGUMENTS or parts > _MOST_PARTS:
        raise NotNative
    inputs = tuple(Var(f"_In{index + 1}") for index in range(len(given)))
    return CallPattern((*closure, *others), inputs, tuple(wanted.values())), given, list(wanted)
