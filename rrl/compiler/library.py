"""Prolog's own predicates, as far as library.pl defines them, and the closures that some of them take."""

from functools import cache
from pathlib import Path

from rrl.compiler.clause import Clause
from rrl.logic.terms import Term, arguments_of, compound, exact, name_of, signature
from rrl.prolog.clauses import Signature, clauses_in

# The first argument of each is a closure, which it calls with so many more arguments.
HIGHER_ORDER: dict[Signature, int] = {
    ("include", 3): 1,
    ("exclude", 3): 1,
    ("partition", 4): 1,
    **{("maplist", arity): arity - 1 for arity in (2, 3, 4)},
    **{("foldl", arity): arity - 1 for arity in (4, 5)},
}
LAMBDA = (">>", 2)


@cache
def library() -> dict[Signature, list[Clause]]:
    found: dict[Signature, list[Clause]] = {}
    for _, head, body in exact(clauses_in(Path(__file__).with_suffix(".pl"))):
        found.setdefault(signature(head), []).append(Clause(arguments_of(head), body))
    return found


def applied(closure: Term, *arguments: Term) -> Term:
    """The goal that call/N makes of a closure, or None if that is no atom or compound."""
    name = name_of(closure)
    return None if name is None else compound(name, *arguments_of(closure), *arguments)
