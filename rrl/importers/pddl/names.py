"""Prolog names for what a domain declares. They depend on the domain alone, so any later task gets the same ones."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import count

from rrl.importers.pddl.formulas import Atom, is_variable
from rrl.importers.pddl.model import Action, Domain
from rrl.logic.prolog_text import OPERATORS, quoted, term

INTERFACE = frozenset(
    {"pre", "delta", "initial_state", "goal", "winner", "failure", "reward", "r", "at_limit", "score", "begin_turn"}
    | {"endmode", "render", "distance", "parameter", "named_policy", "script", "action", "legal", "a", "t", "pass"}
    | {"p", "q", "qvalue", "model", "begin", "end", "not", "over_least", "under_greatest"}
)
# What every imported problem defines. This set must never grow, or a folder's further tasks would get other names
# than it has. Any other helper has a capital letter inside, which no PDDL name can give.
SHARED = frozenset(
    {"task", "effects", "wanted", "unwanted", "unreachable", "goal_facts", "index_facts", "indexed", "render_facts"}
    | {"step_cost", "unfinished"}
)
# rrl reads these as the spellings of `action(...)` and `goal(...)`.
SPECIAL_PREFIXES = ("action_", "goal_")


@cache
def built_ins() -> frozenset[str]:
    """SWI-Prolog's own predicates and those of its everyday libraries, as `name/arity`."""
    return frozenset(files(__package__).joinpath("built_ins.txt").read_text(encoding="utf-8").split())


def unused(name: str, taken: set[str], separator: str = "_") -> str:
    """Take the name, or else the name with the first free number."""
    candidates = (name if attempt == 1 else f"{name}{separator}{attempt}" for attempt in count(1))
    chosen = next(candidate for candidate in candidates if candidate not in taken)
    taken.add(chosen)
    return chosen


def capitalised(names: Iterable[str], taken: set[str]) -> dict[str, str]:
    """Distinct names for variables, or for the types of a bias."""
    # The reader makes a quantifier's variables unique by a number after a space.
    plain = {name: re.sub("[^A-Za-z0-9]", "", name.partition(" ")[0].title()) for name in names}
    return {name: unused(own if own[:1].isupper() else f"X{own}", taken, "") for name, own in plain.items()}


def _plain(name: str) -> str:
    """A name that Prolog reads without quotes."""
    name = re.sub("[^a-z0-9]", "_", name)
    return name if name[0].isalpha() else f"pddl_{name}"


class Names:
    """Each attribute maps PDDL names to Prolog names."""

    def __init__(self, domain: Domain) -> None:
        self._taken = set(INTERFACE | SHARED | OPERATORS)
        arities = {name: len(types) for name, types in domain.predicates.items()}
        fluents = {name: arities[name] for name in domain.fluents}
        statics = {name: arity for name, arity in arities.items() if name not in fluents}
        functions = {name: len(types) + 1 for name, types in domain.functions.items()}
        types = dict.fromkeys(domain.types.names, 1)
        pairs = {name: 2 for name, arity in arities.items() if arity == 2}

        # Tests claim their names first, because policies show them.
        self.predicate = self._claim("{}", arities)
        self.function = self._claim("{}", functions)
        self.type = self._claim("{}", types)
        self.constant = self._claim("is_{}", dict.fromkeys(domain.constants, 1))
        self.goal = {True: self._claim("goal_{}", fluents), False: self._claim("goal_not_{}", fluents)}
        self.open = {True: self._claim("open_{}", fluents), False: self._claim("open_not_{}", fluents)}
        self.closure = self._claim("{}_plus", pairs)
        self.goal_closure = self._claim("goal_{}_plus", pairs)

        self.static_table = self._claim("static_{}", statics)
        self.function_table = self._claim("value_{}", functions)
        self.type_table = self._claim("type_{}", types)
        self.goal_table = {True: self._claim("wanted_{}", fluents), False: self._claim("unwanted_{}", fluents)}

        # Actions are data, never called, so they need only differ from each other.
        actions = {"pass", *OPERATORS}
        self.action = {action.name: unused(_plain(action.name), actions) for action in domain.actions}

    def _claim(self, pattern: str, arities: dict[str, int]) -> dict[str, str]:
        """Names for predicates with one more argument: the example for a test, the task for a table."""
        claimed = {}
        for name, arity in arities.items():
            wish = _plain(pattern.format(name))
            misleads = pattern.startswith("{}") and wish.startswith(SPECIAL_PREFIXES)
            misleads |= (wish, arity) == ("end_of_file", 0)
            if misleads or wish in INTERFACE | SHARED | OPERATORS or f"{wish}/{arity + 1}" in built_ins():
                wish = f"pddl_{wish}"
            claimed[name] = unused(wish, self._taken)
        return claimed


class Schema:
    """The Prolog spelling of the terms of one clause."""

    def __init__(self, names: Names, parameters: Iterable[str] = ()) -> None:
        self.names = names
        self._taken = {"State", "Task", "Cost", "E"}
        self._variables = capitalised(parameters, self._taken)

    def head(self, action: Action) -> str:
        return term(self.names.action[action.name], *self.terms(action.parameters))

    def terms(self, arguments: Iterable[str]) -> list[str]:
        return [self._variable(argument) if is_variable(argument) else quoted(argument) for argument in arguments]

    def _variable(self, name: str) -> str:
        if name not in self._variables:
            self._variables[name] = self.new_variable(name)
        return self._variables[name]

    def fact(self, atom: Atom) -> str:
        return term(self.names.predicate[atom.name], *self.terms(atom.arguments))

    def new_variable(self, wish: str) -> str:
        return capitalised([wish], self._taken)[wish]
