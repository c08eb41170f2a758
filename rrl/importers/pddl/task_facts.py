"""One task in Prolog: the tables of what never changes in it, and its start."""

from rrl.importers.pddl.model import EQUALS, Domain, Task
from rrl.importers.pddl.names import Names
from rrl.logic.prolog_text import listed, number, quoted, term


def task_clauses(task: Task, task_id: str, domain: Domain, names: Names) -> str:
    key = quoted(task_id)

    def row(table: str, arguments: tuple[str, ...], *values: str) -> str:
        return term(table, key, *map(quoted, arguments), *values) + ".\n"

    rows = [
        row(names.type_table[type_name], (name,))
        for type_name in domain.types
        for name, own_type in task.objects.items()
        if type_name in domain.lineage(own_type)
    ]
    rows += [row(names.static_table[name], arguments) for name, arguments in task.facts if name not in domain.fluents]
    rows += [row(names.function_table[atom.name], atom.arguments, number(value)) for atom, value in task.values.items()]
    rows += [
        row(names.goal_table[positive][atom.name], atom.arguments)
        for atom, positive in task.goal
        if atom.name in domain.fluents
    ]
    if not _static_goal_holds(task, domain):
        rows.append(row("unreachable", ()))
    return "".join(rows)


def start_state(task: Task, task_id: str, domain: Domain, names: Names) -> str:
    # Prolog's standard order: by arity, then name, then arguments.
    facts: list[tuple[int, str, tuple[str, ...]]] = [(1, "task", (task_id,))]
    facts += [(len(row), names.predicate[name], row) for name, row in task.facts if name in domain.fluents]
    return listed(term(name, *map(quoted, row)) for _, name, row in sorted(facts))


def _static_goal_holds(task: Task, domain: Domain) -> bool:
    facts = set(task.facts)
    return all(
        (atom.arguments[0] == atom.arguments[1] if atom.name == EQUALS else atom in facts) == positive
        for atom, positive in task.goal
        if atom.name not in domain.fluents
    )
