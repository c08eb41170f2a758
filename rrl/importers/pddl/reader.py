"""What domains and tasks share: typed lists, atoms and conditions, checked against their declarations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from pathlib import Path

from rrl.errors import InputError, suggestion
from rrl.importers.pddl.model import EQUALS, OBJECT, Atom, Literal
from rrl.importers.pddl.syntax import Node, branches, line_of, tokens, unsupported, words

# By the grammar's names for its tokens.
REFUSED = {
    "OR": "disjunctive conditions",
    "IMPLY": "disjunctive conditions",
    "EXISTS": "quantifiers",
    "FORALL": "quantifiers",
    "WHEN": "conditional effects",
    "ONEOF": "non-deterministic effects",
    "EITHER": "unions of types",
    "DERIVED": "derived predicates",
    "MAXIMIZE": "metrics other than the least total-cost",
    **dict.fromkeys(("ASSIGN", "DECREASE", "SCALE_UP", "SCALE_DOWN"), "numeric fluents"),
}


@dataclass
class Reader:
    """Reads typed lists, atoms and conditions, and refuses at its line any name that is not declared."""

    path: Path
    predicates: dict[str, tuple[str, ...]] = field(default_factory=dict)
    functions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    types: list[str] = field(default_factory=list)

    def error(self, message: str, node: Node) -> InputError:
        return InputError(message, self.path, line_of(node))

    def unsupported(self, feature: str, node: Node) -> InputError:
        return unsupported(feature, self.path, line_of(node))

    def refuse_uncovered(self, node: Node) -> None:
        for token in tokens(node):
            if token.type in REFUSED:
                raise unsupported(f"{REFUSED[token.type]} (`{token}`)", self.path, token.line)

    def typed_list(self, node: Node) -> list[tuple[str, str]]:
        """Each name with its type, which must be declared."""
        pairs = list(typed_names(node))
        for _, type_name in pairs:
            if type_name not in self.types:
                raise self.error(f"the type {type_name} is not declared{suggestion(type_name, self.types)}", node)
        return pairs

    def objects(self, sections: list[Node], known: Mapping[str, str]) -> dict[str, str]:
        objects = dict(known)
        for section in sections:
            for name, type_name in self.typed_list(branches(section)[0]):
                if objects.setdefault(name, type_name) != type_name:
                    raise self.error(f"{name} has two types, {objects[name]} and {type_name}; keep one", section)
        return objects

    def atom(self, node: Node, terms: Mapping[str, str], function: bool = False) -> Atom:
        """A predicate or function applied to some of the given terms."""
        name, *arguments = spelling(node)
        declared = self.functions if function else self.predicates
        if name != EQUALS and name not in declared:
            kind = "function" if function else "predicate"
            raise self.error(f"the {kind} {name} is not declared{suggestion(name, declared)}", node)
        arity = 2 if name == EQUALS else len(declared[name])
        if len(arguments) != arity:
            raise self.error(
                f"{name} has {len(arguments)} arguments here; give it the {arity} it is declared with", node
            )
        for argument in arguments:
            if argument not in terms:
                raise self.error(f"{argument} is not declared; list it as a parameter, constant or object", node)
        return Atom(name, tuple(arguments))

    def condition(self, node: Node, terms: Mapping[str, str]) -> list[Literal]:
        keyword = words(node)
        parts = branches(node)
        if not keyword:
            return [Literal(self.atom(parts[0], terms), True)]
        if keyword[0] == "and":
            return list(dict.fromkeys(literal for part in parts for literal in self.condition(part, terms)))
        if keyword[0] != "not":
            raise self.unsupported(f"numeric conditions (`{keyword[0]}`)", node)
        negated = self.condition(parts[0], terms)
        if len(negated) != 1:
            raise self.unsupported("disjunctive conditions (`not` around `and`)", node)
        return [Literal(negated[0].atom, not negated[0].positive)]

    def number(self, node: Node) -> Decimal:
        text = words(node)[0]
        try:
            return Decimal(text)
        except InvalidOperation:
            raise self.error(f"{text} is not a number; write one such as 2 or 2.5", node) from None


def typed_names(node: Node) -> Iterator[tuple[str, str]]:
    waiting: list[str] = []
    remaining = map(str, tokens(node))
    for word in remaining:
        if word == "-":
            type_name = next(remaining)
            yield from ((name, type_name) for name in waiting)
            waiting = []
        else:
            waiting.append(word)
    yield from ((name, OBJECT) for name in waiting)


def spelling(node: Node) -> list[str]:
    """The name and the arguments of an atom."""
    if node.data in ("atomic_formula_name", "basic_function_term"):
        return list(map(str, words(node)))
    # The grammar wraps a constant in a subtree, and leaves a variable as a token without its `?`.
    name, *terms = (child for child in node.children if not isinstance(child, str) or child not in ("(", ")"))
    return [str(name), *(f"?{term}" if isinstance(term, str) else str(term.children[0]) for term in terms)]
