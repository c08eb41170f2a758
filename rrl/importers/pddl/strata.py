"""The order in which derived predicates can be worked out."""

from collections.abc import Sequence

from rrl.importers.pddl.formulas import literals_in
from rrl.importers.pddl.model import Axiom, Stratum


class NotStratified(Exception):
    """A derived predicate depends on its own negation."""

    def __init__(self, axiom: int) -> None:
        self.axiom = axiom  # its place among the axioms


def strata_of(axioms: Sequence[Axiom]) -> tuple[Stratum, ...]:
    """Predicates that need each other share a stratum, and each other predicate has its own."""
    uses: dict[str, set[str]] = {axiom.name: set() for axiom in axioms}
    for axiom in axioms:
        uses[axiom.name] |= {atom.name for atom, _ in literals_in(axiom.condition) if atom.name in uses}
    needs = {name: _reached(name, uses) for name in uses}
    for place, axiom in enumerate(axioms):
        negated = (atom.name for atom, positive in literals_in(axiom.condition) if not positive)
        if any(axiom.name in needs.get(name, ()) for name in negated):
            raise NotStratified(place)
    # A predicate needs all that those before it do, and those too.
    order = sorted(uses, key=lambda name: len(needs[name] | {name}))
    groups = (tuple(one for one in uses if one in needs[name] and name in needs[one]) or (name,) for name in order)
    return tuple(Stratum(group, group[0] in needs[group[0]]) for group in dict.fromkeys(groups))


def _reached(start: str, uses: dict[str, set[str]]) -> set[str]:
    reached, waiting = set[str](), [start]
    while waiting:
        waiting += (new := uses[waiting.pop()] - reached)
        reached |= new
    return reached
