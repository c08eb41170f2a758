"""Reading a PDDL domain."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from rrl.errors import InputError
from rrl.importers.pddl.formulas import EQUALS, Atom, Conjunction, Literal, Variables
from rrl.importers.pddl.hierarchy import OBJECT, Hierarchy
from rrl.importers.pddl.model import TOTAL_COST, Action, Axiom, Domain, Effect
from rrl.importers.pddl.reader import Reader, Terms
from rrl.importers.pddl.strata import NotStratified, strata_of
from rrl.importers.pddl.syntax import Group, Node, spelt

_SECTIONS = (":requirements", ":types", ":constants", ":predicates", ":functions", ":derived", ":action")
_ACTION_PARTS = (":parameters", ":precondition", ":effect")

type _Scope = tuple[Variables, Conjunction]  # the `forall` and `when` around an effect


def read_domain(path: Path) -> Domain:
    """What the domain uses decides whether it is covered, whatever its `:requirements` say."""
    reader = Reader(path)
    name, sections = reader.definition("domain", _SECTIONS)
    reader.types = _hierarchy(reader, sections[":types"])
    constants = reader.objects(sections[":constants"], {})
    reader.predicates = _signatures(reader, [node for section in sections[":predicates"] for node in section[1:]])
    reader.functions = _signatures(reader, list(_numeric_functions(reader, sections[":functions"])))
    reader.functions.pop(TOTAL_COST, None)
    terms = {constant: constant for constant in constants}
    axioms = [_axiom(reader, section, terms) for section in sections[":derived"]]
    try:
        strata = strata_of(axioms)
    except NotStratified as cycle:
        message = f"{axioms[cycle.axiom].name} is derived from its own negation; break that cycle"
        raise reader.error(message, sections[":derived"][cycle.axiom]) from None
    actions: dict[str, Action] = {}
    for section in sections[":action"]:
        action = _action(reader, section, terms, {axiom.name for axiom in axioms})
        if actions.setdefault(action.name, action) is not action:
            raise reader.error(f"two actions are named {action.name}; rename one", section)
    if not actions:
        raise InputError("the domain has no actions; add one", path)
    return Domain(
        name, reader.types, constants, reader.predicates, reader.functions, (*actions.values(),), (*axioms,), strata
    )


def _hierarchy(reader: Reader, sections: list[Group]) -> Hierarchy:
    supertypes: dict[str, list[str]] = {}
    for section in sections:
        for node, kinds in reader.typed_names(section[1:]):
            name, wider = reader.name(node), [reader.name(kind) for kind in kinds if kind != OBJECT]
            if name == OBJECT and wider:
                raise reader.error(f"object is the widest type; remove its supertype {wider[0]}", node)
            supertypes[name] = list(dict.fromkeys([*supertypes.get(name, ()), *wider]))
            supertypes |= {kind: supertypes.get(kind, []) for kind in wider}
        supertypes.pop(OBJECT, None)
        try:
            TopologicalSorter(supertypes).prepare()
        except CycleError as error:
            raise reader.error(f"the types {', '.join(error.args[1][1:])} form a cycle; break it", section) from None
    return Hierarchy(supertypes)


def _numeric_functions(reader: Reader, sections: list[Group]) -> Iterator[Node]:
    for node, kinds in (pair for section in sections for pair in reader.typed_names(section[1:])):
        if list(kinds) not in ([], ["number"]):
            raise reader.unsupported(f"functions whose values are objects (`{spelt(node)}`)", node)
        yield node


def _signatures(reader: Reader, nodes: Sequence[Node]) -> dict[str, tuple[str, ...]]:
    signatures: dict[str, tuple[str, ...]] = {}
    for node in nodes:
        name, variables = _skeleton(reader, node)
        types = tuple(type_name for _, type_name in variables)
        if signatures.setdefault(name, types) != types:
            raise reader.error(f"{name} is declared twice; rename one", node)
    signatures.pop(EQUALS, None)
    return signatures


def _skeleton(reader: Reader, node: Node) -> tuple[str, list[tuple[str, str]]]:
    if not isinstance(node, Group) or not node.head:
        raise reader.misplaced(node, "(NAME VARIABLE…)")
    return reader.name(node[0]), reader.variables(node[1:])


def _parameters(reader: Reader, listed: list[tuple[str, str]], owner: str, node: Node) -> dict[str, str]:
    if len(parameters := dict(listed)) < len(listed):
        raise reader.error(f"two parameters of {owner} have one name; rename one", node)
    return parameters


def _axiom(reader: Reader, section: Group, constants: Terms) -> Axiom:
    head, body = reader.parts(section, 2, "(:derived (PREDICATE VARIABLE…) CONDITION)")
    name, listed = _skeleton(reader, head)
    parameters = _parameters(reader, listed, name, head)
    if name not in reader.predicates or len(reader.predicates[name]) != len(parameters):
        raise reader.error(f"no predicate {name} has {len(parameters)} arguments; declare it in :predicates", head)
    return Axiom(name, parameters, reader.condition(body, {**constants, **{one: one for one in parameters}}))


def _action(reader: Reader, section: Group, constants: Terms, derived: set[str]) -> Action:
    if len(section) < 2:
        raise reader.misplaced(section, "(:action NAME :parameters (…) :precondition … :effect …)")
    name, parts = reader.name(section[1]), dict[str, Group]()
    for at in range(2, len(section), 2):
        if (keyword := section[at]) not in _ACTION_PARTS or str(keyword) in parts or at + 1 == len(section):
            raise reader.misplaced(keyword, f"one each of {', '.join(_ACTION_PARTS)}, with its text after it,")
        parts[str(keyword)] = reader.group(section[at + 1], "something in parentheses")
    listed, condition, effect = (parts.get(keyword, Group()) for keyword in _ACTION_PARTS)
    parameters = _parameters(reader, reader.variables(listed), name, section)
    terms = {**constants, **{one: one for one in parameters}}
    precondition, effects = reader.condition(condition, terms), _Effects(reader, derived)
    effects.read(effect, terms, ((), ()))
    fixed_cost = sum((cost for cost in effects.costs if isinstance(cost, Decimal)), Decimal(0))
    cost_terms = tuple(cost for cost in effects.costs if isinstance(cost, Atom))
    return Action(name, parameters, precondition, effects.by_scope(), fixed_cost, cost_terms)


class _Effects:
    """Collects those of one action."""

    def __init__(self, reader: Reader, derived: set[str]) -> None:
        self._reader, self._derived = reader, derived
        self._changes: dict[_Scope, list[Literal]] = {((), ()): []}
        self.costs: list[Decimal | Atom] = []

    def by_scope(self) -> tuple[Effect, ...]:
        return tuple(
            Effect(*scope, *(tuple(atom for atom, sign in own if sign == adds) for adds in (False, True)))
            for scope, own in self._changes.items()
        )

    def read(self, node: Node, terms: Terms, scope: _Scope) -> None:
        reader, (variables, condition) = self._reader, scope
        group = reader.group(node, "an effect in parentheses")
        match "and" if not group else "" if reader.is_atom(group) else group.head:
            case "and":
                for part in group[1:]:
                    self.read(part, terms, scope)
            case "forall":
                listed, body = reader.parts(group, 2, "(forall (VARIABLE…) EFFECT)")
                more, inner = reader.quantified(listed, terms)
                self.read(body, inner, (variables + more, condition))
            case "when":
                given, body = reader.parts(group, 2, "(when CONDITION EFFECT)")
                self.read(body, terms, (variables, condition + reader.condition(given, terms)))
            case "increase":
                self.costs.append(self._cost(group, terms))
                if variables or condition:
                    raise reader.unsupported("costs that depend on the state (`increase` in `when` or `forall`)", group)
            case "not":
                self._change(reader.parts(group, 1, "(not ATOM)")[0], False, terms, scope)
            case _:
                self._change(group, True, terms, scope)

    def _change(self, node: Node, positive: bool, terms: Terms, scope: _Scope) -> None:
        atom = self._reader.atom(node, terms)
        if atom.name == EQUALS or atom.name in self._derived:
            what = "`=`" if atom.name == EQUALS else f"the derived predicate {atom.name}"
            raise self._reader.error(f"an effect cannot change {what}; remove it", node)
        self._changes.setdefault(scope, []).append(Literal(atom, positive))

    def _cost(self, increase: Group, terms: Terms) -> Decimal | Atom:
        reader = self._reader
        target, amount = reader.parts(increase, 2, "(increase (total-cost) AMOUNT)")
        if target not in (TOTAL_COST, [TOTAL_COST]):
            raise reader.unsupported(f"numeric fluents (`increase` of {spelt(target)})", increase)
        if not isinstance(amount, Group):
            return Atom(str(amount), ()) if reader.functions.get(amount) == () else reader.number(amount)
        if amount.head in ("+", "-", "*", "/"):
            raise reader.unsupported(f"arithmetic in action costs (`{amount.head}`)", increase)
        if amount.head == TOTAL_COST:
            raise reader.unsupported("numeric fluents (a cost that depends on total-cost)", increase)
        return reader.atom(amount, terms, function=True)
