"""Reading a PDDL task, which PDDL itself calls a problem."""

from decimal import Decimal
from functools import cache
from pathlib import Path

from rrl.errors import InputError
from rrl.importers.pddl.formulas import EQUALS, Atom, Conjunction, Disjunction, Literal
from rrl.importers.pddl.ground_goal import MOST_LITERALS, GoalGrounder
from rrl.importers.pddl.model import TOTAL_COST, Domain, Task
from rrl.importers.pddl.reader import Reader
from rrl.importers.pddl.syntax import Group, Node, spelt

_SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")


def read_task(path: Path, domain: Domain) -> Task:
    reader = Reader(path, domain.types.copy(), domain.predicates, domain.functions)
    _, sections = reader.definition("problem", _SECTIONS)
    for header in sections[":domain"]:
        if (named := reader.parts(header, 1, "(:domain NAME)")[0]) != domain.name:
            raise reader.error(f"this task is for the domain {spelt(named)}; give one for {domain.name}", header)
    if len(sections[":goal"]) != 1:
        line = sections[":goal"][1].line if sections[":goal"] else None
        raise InputError("a task needs just one (:goal CONDITION); join its parts with `and`", path, line)
    objects = reader.objects(sections[":objects"], domain.constants)
    facts, values = _start(reader, [node for section in sections[":init"] for node in section[1:]], domain, objects)
    goal = _goal(reader, sections[":goal"][0], domain, objects, facts)
    literals = tuple(formula for formula in goal if isinstance(formula, Literal))
    choices = tuple(formula for formula in goal if isinstance(formula, Disjunction))
    return Task(objects, tuple(facts), values, literals, choices, _minimises_cost(reader, sections[":metric"]))


def _start(
    reader: Reader, elements: list[Node], domain: Domain, objects: dict[str, str]
) -> tuple[dict[Atom, None], dict[Atom, Decimal]]:
    terms = {name: name for name in objects}

    def typed_atom(node: Node, function: bool = False) -> Atom:
        # Preconditions rely on this check: they skip the type tests that a fact implies.
        atom = reader.atom(node, terms, function)
        types = (domain.functions if function else domain.predicates)[atom.name]
        for argument, expected in zip(atom.arguments, types, strict=True):
            if expected not in domain.types.lineage(objects[argument]):
                message = f"{argument} is of type {objects[argument]}; {atom.name} needs one of type {expected} there"
                raise reader.error(message, node)
        if atom.name in domain.derived and not function:
            raise reader.error(f"{atom.name} is a derived predicate; remove it from :init", node)
        return atom

    facts: dict[Atom, None] = {}
    values: dict[Atom, Decimal] = {}
    for node in elements:
        element = reader.group(node, "a fact in parentheses")
        if element.head == "not":  # it says nothing: what is not listed is false
            continue
        if element.head == "at" and len(element) == 3 and isinstance(element[2], Group):
            raise reader.unsupported("temporal features (a fact that comes true `at` a time)", element)
        if element.head != EQUALS:
            facts[typed_atom(element)] = None
            continue
        function, amount = reader.parts(element, 2, "(= (FUNCTION OBJECT…) NUMBER)")
        if function not in (TOTAL_COST, [TOTAL_COST]):
            atom, value = typed_atom(function, function=True), reader.number(amount)
            if values.setdefault(atom, value) != value:
                raise reader.error(f"{spelt(function)} has two values; keep one", element)
    return facts, values


def _goal(
    reader: Reader, section: Group, domain: Domain, objects: dict[str, str], facts: dict[Atom, None]
) -> Conjunction:
    written = reader.condition(reader.parts(section, 1, "(:goal (and …))")[0], {name: name for name in objects})
    grounder = GoalGrounder(cache(lambda kind: reader.types.members(kind, objects)), domain.fluents, facts)
    if grounder.size(written) > MOST_LITERALS:
        message = f"this goal has more than {MOST_LITERALS:,} literals once its quantifiers are written out"
        raise reader.error(f"{message}; make it a derived predicate of the domain", section)
    # Part by part, so that the others still count for the score where one can never hold.
    return tuple(dict.fromkeys(formula for part in written for formula in grounder.ground((part,), {})))


def _minimises_cost(reader: Reader, metrics: list[Group]) -> bool:
    for metric in metrics:
        if metric[1:] not in (["minimize", [TOTAL_COST]], ["minimize", TOTAL_COST]):
            written = " ".join(map(spelt, metric[1:]))
            raise reader.unsupported(f"metrics other than the least total-cost (`{written}`)", metric)
    return bool(metrics)
