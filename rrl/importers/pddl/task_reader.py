"""Reading a PDDL task, which PDDL itself calls a problem."""

from decimal import Decimal
from pathlib import Path

from rrl.importers.pddl.model import TOTAL_COST, Atom, Domain, Task
from rrl.importers.pddl.reader import Reader, spelling
from rrl.importers.pddl.syntax import Node, branches, parse, tokens, words


def read_task(path: Path, domain: Domain) -> Task:
    tree = parse(path, "problem")
    reader = Reader(path, domain.predicates, domain.functions, domain.types)
    header = branches(tree, "problem_domain")[0]
    if (named := words(header)[1]) != domain.name:
        raise reader.error(f"this task is for the domain {named}; give one for {domain.name}", header)
    for section in branches(tree, "goal", "metric_spec"):
        reader.refuse_uncovered(section)
    objects = reader.objects(branches(tree, "objects"), domain.constants)
    facts, values = _start(reader, branches(tree, "init")[0], domain, objects)
    goal = reader.condition(branches(branches(tree, "goal")[0])[0], objects)
    return Task(objects, facts, values, tuple(goal), _minimises_cost(reader, tree))


def _start(
    reader: Reader, section: Node, domain: Domain, objects: dict[str, str]
) -> tuple[tuple[Atom, ...], dict[Atom, Decimal]]:
    lineages = {name: domain.lineage(type_name) for name, type_name in objects.items()}

    def typed_atom(node: Node, function: bool = False) -> Atom:
        # Preconditions rely on this check: they skip the type tests that a fact implies.
        atom = reader.atom(node, objects, function)
        types = (domain.functions if function else domain.predicates)[atom.name]
        for argument, expected in zip(atom.arguments, types, strict=True):
            if expected not in lineages[argument]:
                message = f"{argument} is of type {objects[argument]}; {atom.name} needs one of type {expected} there"
                raise reader.error(message, node)
        return atom

    facts: dict[Atom, None] = {}
    values: dict[Atom, Decimal] = {}
    for element in branches(section):
        first, *rest = branches(element)
        if not rest:
            # A negated fact says nothing: what is not listed is false.
            if not words(first):
                facts[typed_atom(branches(first)[0])] = None
        elif spelling(first) != [TOTAL_COST]:
            value = reader.number(rest[0])
            if values.setdefault(typed_atom(first, function=True), value) != value:
                raise reader.error(f"({' '.join(spelling(first))}) has two values; keep one", element)
    return tuple(facts), values


def _minimises_cost(reader: Reader, tree: Node) -> bool:
    metrics = branches(tree, "metric_spec")
    for metric in metrics:
        expression = [token for token in tokens(branches(metric)[0]) if token not in ("(", ")")]
        if expression != [TOTAL_COST]:
            raise reader.unsupported(f"metrics other than the least total-cost (`{' '.join(expression)}`)", metric)
    return bool(metrics)
