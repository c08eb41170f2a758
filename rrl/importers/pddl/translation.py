"""A further task for an imported problem, and the way back from its actions to a plan."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from rrl.errors import InputError
from rrl.importers.pddl.domain_reader import read_domain
from rrl.importers.pddl.folder import DOMAIN_COPY
from rrl.importers.pddl.formulas import Atom
from rrl.importers.pddl.model import Action, Task
from rrl.importers.pddl.names import Names
from rrl.importers.pddl.syntax import pddl_text
from rrl.importers.pddl.task_facts import start_state, task_clauses
from rrl.importers.pddl.task_reader import read_task
from rrl.logic.prolog_text import number

# In Prolog's spelling: ("sail", "loc1", "loc2"), or the name alone for an action without arguments.
GroundAction = str | tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """A sequence of the domain's own actions, with its cost."""

    text: str  # in the format of the International Planning Competition
    cost: int | float


@dataclass(frozen=True)
class TranslatedTask:
    """A further task in the Prolog of an imported problem. It can turn an episode back into a plan."""

    id: str
    clauses: str  # ground facts, one a line, to load or assert beside the knowledge base
    start: str  # a Prolog list, without a full stop or the derived facts
    _task: Task = field(repr=False)
    _actions: dict[str, Action] = field(repr=False)  # by Prolog name
    _unit_cost: bool = field(repr=False)

    @property
    def has_goal_choices(self) -> bool:
        return any(choice.branches for choice in self._task.goal_choices)

    def plan(self, actions: Iterable[GroundAction], by_search: bool = False) -> Plan:
        lines = ["; found by search\n"] * by_search
        total = Decimal(0)
        for ground in actions:
            name, *arguments = (ground,) if isinstance(ground, str) else ground
            action = self._actions.get(name)
            if action is None or len(arguments) != len(action.parameters):
                raise InputError(f"{name}/{len(arguments)} is not an action of {DOMAIN_COPY}; import the domain again")
            lines.append(f"({' '.join([action.name, *arguments])})\n")
            total += 1 if self._unit_cost else self._cost(action, arguments)
        lines.append(f"; cost = {number(total)} ({'unit' if self._unit_cost else 'general'} cost)\n")
        return Plan("".join(lines), int(total) if total == int(total) else float(total))

    def _cost(self, action: Action, arguments: list[str]) -> Decimal:
        binding = dict(zip(action.parameters, arguments, strict=True))
        terms = (Atom(name, tuple(binding.get(term, term) for term in row)) for name, row in action.cost_terms)
        return sum((self._task.values[term] for term in terms), action.fixed_cost)


def translate_task(folder: Path, task: Path) -> TranslatedTask:
    """Translate a task for the problem that was imported into the folder. Equal texts get equal ids."""
    if not (folder / DOMAIN_COPY).is_file():
        raise InputError(f"PDDL tasks need a problem made by `rrl import`, and this has no {DOMAIN_COPY}", folder)
    domain = read_domain(folder / DOMAIN_COPY)
    names = Names(domain)
    parsed = read_task(task, domain)
    task_id = "task-" + hashlib.sha256(pddl_text(task).encode()).hexdigest()[:12]
    return TranslatedTask(
        task_id,
        task_clauses(parsed, task_id, domain, names),
        start_state(parsed, task_id, domain, names),
        parsed,
        {names.action[action.name]: action for action in domain.actions},
        not (domain.has_costs and parsed.minimises_cost),
    )
