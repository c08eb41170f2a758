"""The part of PDDL that rrl covers. Names are PDDL's own, in lower case; a variable keeps its `?`."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

OBJECT = "object"
EQUALS = "="
TOTAL_COST = "total-cost"


class Atom(NamedTuple):
    """A predicate or a function with its arguments, which are objects or variables."""

    name: str
    arguments: tuple[str, ...]


class Literal(NamedTuple):
    """An atom or its negation."""

    atom: Atom
    positive: bool


def is_variable(term: str) -> bool:
    return term.startswith("?")


@dataclass(frozen=True)
class Action:
    """An action schema in STRIPS form, with its cost."""

    name: str
    parameters: dict[str, str]  # variable: type
    precondition: tuple[Literal, ...]
    adds: tuple[Atom, ...]
    deletes: tuple[Atom, ...]
    fixed_cost: Decimal
    cost_terms: tuple[Atom, ...]  # functions whose values add to the fixed cost


@dataclass(frozen=True)
class Domain:
    """A PDDL domain that has been checked: every name in it is declared."""

    name: str
    parents: dict[str, str]  # type: supertype, for every type but `object`
    constants: dict[str, str]  # name: type
    predicates: dict[str, tuple[str, ...]]  # name: the types of its arguments
    functions: dict[str, tuple[str, ...]]  # the same, without total-cost
    actions: tuple[Action, ...]

    @cached_property
    def types(self) -> list[str]:
        return [OBJECT, *self.parents]

    @cached_property
    def fluents(self) -> list[str]:
        """The predicates that some action changes. The others are static."""
        changed = {atom.name for action in self.actions for atom in action.adds + action.deletes}
        return [name for name in self.predicates if name in changed]

    @cached_property
    def has_costs(self) -> bool:
        return any(action.fixed_cost or action.cost_terms for action in self.actions)

    def lineage(self, type_name: str) -> list[str]:
        """The type and its supertypes, narrowest first."""
        return [OBJECT] if type_name == OBJECT else [type_name, *self.lineage(self.parents[type_name])]


@dataclass(frozen=True)
class Task:
    """A PDDL problem that has been checked against its domain."""

    objects: dict[str, str]  # name: type, the domain's constants included
    facts: tuple[Atom, ...]
    values: dict[Atom, Decimal]
    goal: tuple[Literal, ...]
    minimises_cost: bool

    def rows(self, predicate: str) -> list[tuple[str, ...]]:
        return [fact.arguments for fact in self.facts if fact.name == predicate]

    def goal_rows(self, predicate: str, positive: bool = True) -> list[tuple[str, ...]]:
        return [atom.arguments for atom, sign in self.goal if atom.name == predicate and sign == positive]
