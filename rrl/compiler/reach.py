"""The terms in all the clauses that some predicates may come to run."""

from collections.abc import Collection, Iterable, Iterator

from rrl.compiler.rules import Predicate, Rules
from rrl.logic.terms import Term, name_of, subterms
from rrl.prolog.clauses import Signature


def reached_terms(rules: Rules, own: Collection[Signature], callers: Iterable[Signature]) -> Iterator[Term]:
    """Among the `own` predicates. A name may be called with more arguments, as by maplist, so each arity counts."""
    by_name: dict[str | None, list[Signature]] = {}
    for one in own:
        by_name.setdefault(one[0], []).append(one)
    waiting = [one for one in callers if one in own]
    seen = set(waiting)
    while waiting:
        name, arity = waiting.pop()
        predicate = rules.predicate(name, arity) or Predicate()
        parts = [*(predicate.rows or ()), *([*head, body] for head, body in predicate.clauses or ())]
        for term in subterms(parts):
            yield term
            called = [one for one in by_name.get(name_of(term), ()) if one not in seen]
            seen.update(called)
            waiting += called
