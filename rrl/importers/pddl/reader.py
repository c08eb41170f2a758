"""What domains and tasks share: sections, typed lists, atoms and conditions, checked against their declarations."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from rrl.errors import InputError, suggestion
from rrl.importers.pddl.formulas import EQUALS, Atom, Conjunction, Exists, Literal, Variables, all_of, any_of
from rrl.importers.pddl.hierarchy import OBJECT, Hierarchy
from rrl.importers.pddl.model import TOTAL_COST
from rrl.importers.pddl.syntax import Group, Node, parse, spelt

type Terms = Mapping[str, str]  # what may stand in an atom: as it is written, and as it is in the model

# By the word that begins a group.
REFUSED = {
    **dict.fromkeys((":durative-action", ":process", ":event"), "temporal features"),
    **dict.fromkeys((":constraints", "preference"), "constraints and preferences"),
    **dict.fromkeys(("<", ">", "<=", ">="), "numeric conditions"),
    **dict.fromkeys(("assign", "decrease", "scale-up", "scale-down"), "numeric fluents"),
    **dict.fromkeys(("oneof", "probabilistic"), "effects with several outcomes"),
}


@dataclass
class Reader:
    """Reads the parts of one file, and refuses at its line any name that is not declared."""

    path: Path
    types: Hierarchy = field(default_factory=lambda: Hierarchy({}))
    predicates: dict[str, tuple[str, ...]] = field(default_factory=dict)
    functions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    _quantified: int = 0  # variables so far

    def error(self, message: str, node: Node) -> InputError:
        return InputError(message, self.path, node.line)

    def unsupported(self, feature: str, node: Node) -> InputError:
        remedy = "rewrite it in classical PDDL, whose only numbers are action costs"
        return self.error(f"rrl does not support {feature}; {remedy}", node)

    def misplaced(self, node: Node, wanted: str) -> InputError:
        if isinstance(node, Group) and node.head in REFUSED:
            return self.unsupported(f"{REFUSED[node.head]} (`{node.head}`)", node)
        return self.error(f"unexpected `{spelt(node)}`; write {wanted} here, or check the parentheses before it", node)

    def definition(self, kind: str, known: Collection[str]) -> tuple[str, dict[str, list[Group]]]:
        """The name of the `domain` or `problem` in the file, and its sections of each known kind."""
        whole = parse(self.path)
        match whole:
            case ["define", [str(found), str(name)], *parts] if found == kind:
                pass
            case ["define", ["domain" | "problem" as found, _], *_] if found != kind:
                raise self.error(f"this is a PDDL {found}, not a {kind}; give the domain first, then its tasks", whole)
            case _:
                raise self.misplaced(whole, f"(define ({kind} NAME) …)")
        sections: dict[str, list[Group]] = {keyword: [] for keyword in known}
        for part in parts:
            if not isinstance(part, Group) or part.head not in sections:
                raise self.misplaced(part, f"one of the sections {', '.join(known)}")
            sections[part.head].append(part)
        return str(name), sections

    def parts(self, group: Group, count: int, form: str) -> Sequence[Node]:
        """What follows the keyword, which must be so many."""
        if len(group) != count + 1:
            raise self.misplaced(group, form)
        return group[1:]

    def group(self, node: Node, wanted: str) -> Group:
        if not isinstance(node, Group):
            raise self.misplaced(node, wanted)
        return node

    def typed_names(self, nodes: Sequence[Node]) -> Iterator[tuple[Node, Sequence[Node]]]:
        """Each with its type, or the members of its `either`; with none if it has no type."""
        waiting: list[Node] = []
        remaining = iter(nodes)
        for node in remaining:
            if isinstance(node, str) and node.startswith("-") and node != "-":
                raise self.error(f"a name cannot begin with `-`; if {node[1:]} is a type, put a space before it", node)
            if node != "-":
                waiting.append(node)
                continue
            match next(remaining, None):
                case str() as one:
                    kinds: Sequence[Node] = [one]
                case ["either", *members] if members and all(isinstance(member, str) for member in members):
                    kinds = members
                case _:
                    raise self.error("`-` has no type after it; add one, or (either TYPE…)", node)
            yield from ((name, kinds) for name in waiting)
            waiting = []
        yield from ((name, ()) for name in waiting)

    def name(self, node: Node, of_variable: bool = False) -> str:
        if not isinstance(node, str) or node.startswith("?") != of_variable or node == "?" or node.startswith(":"):
            raise self.misplaced(node, "a variable, such as ?x," if of_variable else "a name")
        return str(node)

    def type_of(self, kinds: Sequence[Node]) -> str:
        for kind in kinds:
            if str(kind) not in self.types:
                raise self.error(f"the type {kind} is not declared{suggestion(str(kind), self.types.names)}", kind)
        return self.types.union(list(map(str, kinds))) if kinds else OBJECT

    def variables(self, nodes: Sequence[Node]) -> list[tuple[str, str]]:
        return [(self.name(name, of_variable=True), self.type_of(kinds)) for name, kinds in self.typed_names(nodes)]

    def objects(self, sections: list[Group], known: Mapping[str, str]) -> dict[str, str]:
        objects = dict(known)
        for node, kinds in (pair for section in sections for pair in self.typed_names(section[1:])):
            name = self.name(node)
            if len(kinds) > 1:
                raise self.error(f"{name} is of `either` type; give it one, which may have several supertypes", node)
            if objects.setdefault(name, type_name := self.type_of(kinds)) != type_name:
                raise self.error(f"{name} has two types, {objects[name]} and {type_name}; keep one", node)
        return objects

    def quantified(self, node: Node, terms: Terms) -> tuple[Variables, Terms]:
        """A quantifier's variables, renamed apart from all others, and the terms that its body may use."""
        listed = self.variables(self.group(node, "variables in parentheses"))
        renamed = {name: f"{name} {self._quantified + at}" for at, (name, _) in enumerate(listed)}
        self._quantified += len(listed)
        if len(renamed) < len(listed):
            raise self.error("two of these variables have one name; rename one", node)
        return tuple((renamed[name], kind) for name, kind in listed), {**terms, **renamed}

    def atom(self, node: Node, terms: Terms, function: bool = False) -> Atom:
        """A predicate or function applied to some of the given terms."""
        kind, declared = ("function", self.functions) if function else ("predicate", self.predicates)
        group = self.group(node, f"a {kind} with its arguments, in parentheses,")
        name, arguments = group.head, group[1:]
        is_equality = name == EQUALS and not function
        if name not in declared and not is_equality:
            if not name or name in REFUSED or any(isinstance(argument, Group) for argument in arguments):
                raise self.misplaced(group, f"a {kind} with its arguments")
            raise self.error(f"the {kind} {name} is not declared{suggestion(name, declared)}", group)
        arity = 2 if is_equality else len(declared[name])
        if len(arguments) != arity:
            message = f"{name} has {len(arguments)} arguments here; give it the {arity} it is declared with"
            raise self.error(message, group)
        return Atom(name, tuple(self._term(argument, terms) for argument in arguments))

    def _term(self, node: Node, terms: Terms) -> str:
        name = node.head if isinstance(node, Group) else node
        if (name in self.functions or name == TOTAL_COST) and (isinstance(node, Group) or node not in terms):
            raise self.unsupported(f"numeric conditions (on `{name}`)", node)
        if isinstance(node, Group):
            raise self.misplaced(node, "an object or a variable")
        if node not in terms:
            raise self.error(f"{node} is not declared; list it as a parameter, constant or object", node)
        return terms[node]

    def condition(self, node: Node, terms: Terms, positive: bool = True) -> Conjunction:
        """The condition, or else its negation."""
        group = self.group(node, "a condition in parentheses")
        both, either = (all_of, any_of) if positive else (any_of, all_of)
        keyword = "and" if not group else "" if self.is_atom(group) else group.head
        match keyword:
            case "and" | "or":
                parts = [self.condition(part, terms, positive) for part in group[1:]]
                return both(parts) if keyword == "and" else either(parts)
            case "not":
                return self.condition(self.parts(group, 1, "(not CONDITION)")[0], terms, not positive)
            case "imply":
                given, then = self.parts(group, 2, "(imply CONDITION CONDITION)")
                return either([self.condition(given, terms, not positive), self.condition(then, terms, positive)])
            case "exists" | "forall":
                listed, body = self.parts(group, 2, f"({keyword} (VARIABLE…) CONDITION)")
                variables, inner = self.quantified(listed, terms)
                is_some = keyword == "exists"
                return (Exists(variables, self.condition(body, inner, is_some), is_some == positive),)
            case _ if keyword in self.types and len(group) == 2:  # a type can be tested like a predicate
                self._quantified += 1
                member = f"?{keyword} {self._quantified - 1}"
                same = Literal(Atom(EQUALS, (member, self._term(group[1], terms))), True)
                return (Exists(((member, keyword),), (same,), positive),)
        return (Literal(self.atom(group, terms), positive),)

    def is_atom(self, group: Group) -> bool:
        """A predicate may have the name of a keyword, such as `exists` or `assign`."""
        return group.head in self.predicates and all(isinstance(part, str) for part in group)

    def number(self, node: Node) -> Decimal:
        if not isinstance(node, str) or not re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,2})?", node):
            raise self.error(f"{spelt(node)} is not a cost; write a number of 0 or more, such as 2 or 2.5", node)
        return Decimal(node)
