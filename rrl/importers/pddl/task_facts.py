"""One task in Prolog: the tables of what never changes in it, and its start."""

from rrl.importers.pddl.formulas import Disjunction, Formula, Literal
from rrl.importers.pddl.model import Domain, Task
from rrl.importers.pddl.names import Names, Schema
from rrl.logic.prolog_text import listed, number, quoted, term
from rrl.logic.terms import Term
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import read_term


def task_clauses(task: Task, task_id: str, domain: Domain, names: Names) -> str:
    key = quoted(task_id)

    def row(table: str, arguments: tuple[str, ...], *values: str) -> str:
        return term(table, key, *map(quoted, arguments), *values) + ".\n"

    rows = [
        row(names.type_table[type_name], (name,))
        for type_name in domain.types.names
        for name in domain.types.members(type_name, task.objects)
    ]
    rows += [row(names.static_table[name], arguments) for name, arguments in task.facts if name not in domain.fluents]
    rows += [row(names.function_table[atom.name], atom.arguments, number(value)) for atom, value in task.values.items()]
    rows += [row(names.goal_table[positive][atom.name], atom.arguments) for atom, positive in task.goal]
    rows += [
        row("wantedChoice", (), _goal_term(choice, names)) if choice.branches else row("unreachable", ())
        for choice in task.goal_choices
    ]
    return "".join(rows)


def start_state(task: Task, task_id: str, domain: Domain, names: Names) -> str:
    """Without its derived facts."""
    # Prolog's standard order: by arity, then name, then arguments.
    facts: list[tuple[int, str, tuple[str, ...]]] = [(1, "task", (task_id,))]
    facts += [(len(row), names.predicate[name], row) for name, row in task.facts if name in domain.fluents]
    return listed(term(name, *map(quoted, row)) for _, name, row in sorted(facts))


def completed_start(start: str, knowledge: Knowledge) -> Term:
    """With the derived facts, if the problem has any. The knowledge base must have the task's clauses."""
    facts = read_term(start, None, None, "user")
    if not knowledge.defines("withDerivedFacts", 2):
        return facts
    return engine.call(knowledge.module, "withDerivedFacts", facts)


def _goal_term(formula: Formula, names: Names) -> str:
    if isinstance(formula, Literal):
        return term("true" if formula.positive else "false", Schema(names).fact(formula.atom))
    assert isinstance(formula, Disjunction)
    return term("or", listed(listed(_goal_term(part, names) for part in branch) for branch in formula.branches))
