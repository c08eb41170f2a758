"""A PDDL domain and its tasks, as data. Names are PDDL's own, in lower case; a variable keeps its `?`."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from rrl.importers.pddl.formulas import Atom, Conjunction, Disjunction, Literal, Variables
from rrl.importers.pddl.hierarchy import Hierarchy

TOTAL_COST = "total-cost"


class Effect(NamedTuple):
    """What an action deletes and adds for each value of some further variables that meets a condition."""

    variables: Variables
    condition: Conjunction
    deletes: tuple[Atom, ...]
    adds: tuple[Atom, ...]


@dataclass(frozen=True)
class Action:
    """An action schema, with its cost."""

    name: str
    parameters: dict[str, str]  # variable: type
    precondition: Conjunction
    effects: tuple[Effect, ...]  # the first has no variables and no condition
    fixed_cost: Decimal
    cost_terms: tuple[Atom, ...]  # functions whose values add to the fixed cost


class Axiom(NamedTuple):
    """A derived predicate holds of those parameters that meet the condition."""

    name: str
    parameters: dict[str, str]
    condition: Conjunction

    @property
    def head(self) -> Atom:
        return Atom(self.name, tuple(self.parameters))


class Stratum(NamedTuple):
    """Derived predicates that need only each other and those of earlier strata."""

    predicates: tuple[str, ...]
    is_recursive: bool


@dataclass(frozen=True)
class Domain:
    """A PDDL domain that has been checked: every name in it is declared."""

    name: str
    types: Hierarchy
    constants: dict[str, str]  # name: type
    predicates: dict[str, tuple[str, ...]]  # name: the types of its arguments
    functions: dict[str, tuple[str, ...]]  # the same, without total-cost
    actions: tuple[Action, ...]
    axioms: tuple[Axiom, ...]
    strata: tuple[Stratum, ...]

    @cached_property
    def derived(self) -> frozenset[str]:
        return frozenset(axiom.name for axiom in self.axioms)

    @cached_property
    def fluents(self) -> dict[str, None]:
        """The predicates that some action changes, and the derived ones, in order. The others are static."""
        effects = (effect for action in self.actions for effect in action.effects)
        changed = {atom.name for effect in effects for atom in effect.adds + effect.deletes} | self.derived
        return dict.fromkeys(name for name in self.predicates if name in changed)

    @cached_property
    def has_costs(self) -> bool:
        return any(action.fixed_cost or action.cost_terms for action in self.actions)

    @cached_property
    def loosely_typed(self) -> frozenset[str]:
        """The predicates that can come to hold of objects that their declarations leave out."""
        return frozenset(
            atom.name
            for atom, variables in self._made_true()
            for argument, expected in zip(atom.arguments, self.predicates[atom.name], strict=True)
            if expected not in self.types.lineage(variables.get(argument) or self.constants[argument])
        )

    def _made_true(self) -> Iterator[tuple[Atom, dict[str, str]]]:
        for action in self.actions:
            for effect in action.effects:
                yield from ((atom, action.parameters | dict(effect.variables)) for atom in effect.adds)
        yield from ((axiom.head, axiom.parameters) for axiom in self.axioms)


@dataclass(frozen=True)
class Task:
    """A PDDL problem that has been checked against its domain. Its goal is ground, and names only fluents."""

    objects: dict[str, str]  # name: type, the domain's constants included
    facts: tuple[Atom, ...]
    values: dict[Atom, Decimal]
    goal: tuple[Literal, ...]
    goal_choices: tuple[Disjunction, ...]  # the rest of the goal
    minimises_cost: bool

    @cached_property
    def _rows(self) -> dict[tuple[str, bool | None], list[tuple[str, ...]]]:
        rows: dict[tuple[str, bool | None], list[tuple[str, ...]]] = {}
        for atom, sign in (*((fact, None) for fact in self.facts), *self.goal):
            rows.setdefault((atom.name, sign), []).append(atom.arguments)
        return rows

    def rows(self, predicate: str) -> list[tuple[str, ...]]:
        return self._rows.get((predicate, None), [])

    def goal_rows(self, predicate: str, positive: bool = True) -> list[tuple[str, ...]]:
        return self._rows.get((predicate, positive), [])
