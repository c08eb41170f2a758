"""Reading a PDDL domain."""

from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from rrl.importers.pddl.model import EQUALS, OBJECT, TOTAL_COST, Action, Atom, Domain
from rrl.importers.pddl.reader import Reader, spelling, typed_names
from rrl.importers.pddl.syntax import Node, branches, descendants, parse, words


def read_domain(path: Path) -> Domain:
    """What the domain uses decides whether it is covered, whatever its `:requirements` say."""
    tree = parse(path, "domain")
    reader = Reader(path)
    reader.refuse_uncovered(tree)
    parents = _parents(reader, tree)
    reader.types = [OBJECT, *parents]
    constants = reader.objects(branches(tree, "constants"), {})
    reader.predicates = _signatures(reader, tree, "atomic_formula_skeleton")
    reader.functions = _signatures(reader, tree, "atomic_function_skeleton")
    reader.functions.pop(TOTAL_COST, None)
    actions: dict[str, Action] = {}
    for node in branches(tree, "action_def"):
        action = _action(reader, node, constants)
        if actions.setdefault(action.name, action) is not action:
            raise reader.error(f"two actions are named {action.name}; rename one", node)
    if not actions:
        raise reader.error("the domain has no actions; add one", tree)
    name = str(words(branches(tree, "domain_def")[0])[1])
    return Domain(name, parents, constants, reader.predicates, reader.functions, tuple(actions.values()))


def _parents(reader: Reader, tree: Node) -> dict[str, str]:
    parents: dict[str, str] = {}
    for section in branches(tree, "types"):
        for name, parent in typed_names(branches(section)[0]):
            if parent == OBJECT:
                parents.setdefault(name, OBJECT)
            elif name == OBJECT:
                raise reader.error(f"object is the widest type; remove its supertype {parent}", section)
            elif parents.get(name, OBJECT) in (OBJECT, parent):
                parents[name] = parent
                parents.setdefault(parent, OBJECT)
            else:
                raise reader.unsupported(f"several supertypes (of {name})", section)
        parents.pop(OBJECT, None)
        try:
            TopologicalSorter({name: [parent] for name, parent in parents.items()}).prepare()
        except CycleError as error:
            raise reader.error(f"the types {', '.join(error.args[1][1:])} form a cycle; break it", section) from None
    return parents


def _signatures(reader: Reader, tree: Node, rule: str) -> dict[str, tuple[str, ...]]:
    signatures: dict[str, tuple[str, ...]] = {}
    for node in descendants(tree, rule):
        name = str(words(node)[0])
        types = tuple(type_name for _, type_name in reader.typed_list(branches(node)[0]))
        if signatures.setdefault(name, types) != types:
            raise reader.error(f"{name} is declared twice; rename one", node)
    return signatures


def _action(reader: Reader, node: Node, constants: dict[str, str]) -> Action:
    name = str(words(node)[1])
    header, body = branches(node)
    listed = reader.typed_list(branches(header)[0])
    parameters = {f"?{variable}": type_name for variable, type_name in listed}
    if len(parameters) < len(listed):
        raise reader.error(f"two parameters of {name} have one name; rename one", node)
    terms = constants | parameters
    precondition = [
        literal
        for section in branches(body, "emptyor_pregd")
        for condition in branches(section)
        for literal in reader.condition(condition, terms)
    ]
    adds: list[Atom] = []
    deletes: list[Atom] = []
    costs: list[Decimal | Atom] = []
    for effect in descendants(body, "p_effect"):
        part = branches(effect)[0]
        if part.data == "num_effect":
            costs.append(_cost(reader, part, terms))
        elif (atom := reader.atom(part, terms)).name == EQUALS:
            raise reader.error("an effect cannot change `=`; remove it", part)
        else:
            (deletes if words(effect) else adds).append(atom)
    fixed_cost = sum((cost for cost in costs if isinstance(cost, Decimal)), Decimal(0))
    cost_terms = tuple(cost for cost in costs if isinstance(cost, Atom))
    return Action(name, parameters, tuple(precondition), tuple(adds), tuple(deletes), fixed_cost, cost_terms)


def _cost(reader: Reader, increase: Node, terms: dict[str, str]) -> Decimal | Atom:
    target, amount = branches(increase)
    if spelling(target) != [TOTAL_COST]:
        raise reader.unsupported(f"numeric fluents (`increase` of {spelling(target)[0]})", increase)
    if words(amount):
        raise reader.unsupported(f"arithmetic in action costs (`{words(amount)[0]}`)", increase)
    value = branches(amount)[0]
    if value.data == "num_literal":
        return reader.number(value)
    if spelling(value) == [TOTAL_COST]:
        raise reader.unsupported("numeric fluents (a cost that depends on total-cost)", increase)
    return reader.atom(value, terms, function=True)
