"""Reads a bias file."""

import re
from pathlib import Path

from rrl.bias.modes import Argument, Bias, Constant, Lookahead, Mode, Threshold, Type, Variable
from rrl.errors import InputError, suggestion
from rrl.files import read_text
from rrl.logic.prolog_text import show
from rrl.logic.terms import (
    ARITHMETIC_COMPARISONS,
    GAPS,
    NOT,
    Literal,
    Term,
    Var,
    arguments_of,
    conjoin,
    conjuncts,
    exact,
    flat,
    is_any_number,
    is_ground,
    is_negation,
    is_number,
    name_of,
    signature,
    substitute,
)
from rrl.native.terms import Empty
from rrl.prolog.reading import MODES, entries, read_term

SECTIONS = ("types", "tests", "root", "lookahead", "critic")

_DERIVED, _INVENTED = ("include", "derived"), ("include", "invented")
_MARKER = re.compile(r"(begin|end)\s*\(\s*(\w+)\s*\)", re.IGNORECASE)
_TYPE = re.compile(r"(\w+)\s*(?::\s*(\w+)\s*(\[.*\])?)?")
_SIGNS = {"+": (True, False), "-": (False, True), "+-": (True, True), "-+": (True, True)}
_LOOSE_SPACE = re.compile(r"""('(?:[^'\\]|\\.)*')|(?<=\w)(?<!\bnot)\s+(?=\()|(?<=\+)\s+(?=-)""")


def read_bias(path: Path, module: str = MODES) -> Bias:
    """`module` has the operators to read it by."""
    sections = _sections(path)
    types = _types(path, sections["types"])

    def parse(section: str) -> list[tuple[_Entry, Term]]:
        tight = [(line, _LOOSE_SPACE.sub(lambda found: found[1] or "", text)) for line, text in sections[section]]
        return [(_Entry(types, path, line), read_term(text, path, line, module)) for line, text in tight]

    tests = parse("tests")
    modes = tuple(entry.mode(term) for entry, term in tests if term not in (_DERIVED, _INVENTED))
    if not tests:
        raise InputError("the bias has no tests; list some between begin(tests) and end(tests)", path)
    root: list[Literal] = []
    lines: list[tuple[Literal, int]] = []
    root_entry = _Entry(types, path, 0)
    for entry, term in parse("root"):
        root_entry.line = entry.line
        literals = root_entry.mode(term, plain=True).literals
        root += literals
        lines += [(literal, entry.line) for literal in literals]
    lookaheads = [(entry.lookahead(term), entry.line) for entry, term in parse("lookahead")]
    critic = [(entry.number_test(term), entry.line) for entry, term in parse("critic")]
    lines += [(ahead.pattern, line) for ahead, line in lookaheads] + [((name, Var(0)), line) for name, line in critic]
    if not all(isinstance(argument, Variable) for argument in root_entry.arguments.values()):
        raise root_entry.error("a root test cannot have a # argument; write a variable such as Block-0")
    numbers = {placeholder: Var(number) for number, placeholder in enumerate(root_entry.arguments)}
    return Bias(
        types,
        modes,
        substitute(tuple(root), numbers),
        tuple(argument.type or "_" for argument in root_entry.arguments.values()),
        tuple(ahead for ahead, _ in lookaheads),
        tuple(name for name, _ in critic),
        tuple(numbers),
        path,
        tuple(lines),
        is_derived=any(term == _DERIVED for _, term in tests),
        invents=len(modes) < len(tests),
    )


def _sections(path: Path) -> dict[str, list[tuple[int, str]]]:
    sections: dict[str, list[tuple[int, str]]] = {name: [] for name in SECTIONS}
    current, opened = None, 0
    for line, text in entries(read_text(path)):
        marker = _MARKER.fullmatch(text)
        if marker is None:
            if current is None:
                raise InputError("this is outside any section; put it after a line such as begin(tests)", path, line)
            sections[current].append((line, text.removesuffix(",")))
            continue
        word, name = marker[1].lower(), marker[2].lower()
        if name not in SECTIONS:
            raise InputError(f"unknown section {name}{suggestion(name, SECTIONS)}", path, line)
        if current != (name if word == "end" else None):
            raise InputError(f"expected {f'end({current})' if current else f'begin({name})'} before this", path, line)
        current, opened = (name, line) if word == "begin" else (None, 0)
    if current:
        raise InputError(f"this section is never closed; add end({current})", path, opened)
    return sections


def _types(path: Path, lines: list[tuple[int, str]]) -> dict[str, Type]:
    types: dict[str, Type] = {}
    for line, text in lines:
        found = _TYPE.fullmatch(text)
        if found is None:
            raise InputError("write one type a line, as `Block`, `Height: numeric` or `Car: Vehicle`", path, line)
        name, kind, listed = found.groups()
        thresholds = tuple(read_term(listed, path, line)) if listed else None
        if not all(map(is_any_number, thresholds or ())):
            raise InputError("thresholds must be numbers", path, line)
        if kind and kind.lower() == "numeric":
            types[name] = Type(numeric=True, thresholds=thresholds)
        elif kind and (kind not in types or name in types):
            raise InputError(f"declare {kind} once, before {name}{suggestion(kind, [*types, 'numeric'])}", path, line)
        else:
            types[name] = types[kind]._replace(parent=kind) if kind else Type()
    return types


class _Entry:
    """Turns the marked arguments of one entry into placeholders."""

    def __init__(self, types: dict[str, Type], path: Path, line: int) -> None:
        self.types, self.path, self.line = types, path, line
        self.arguments: dict[Var, Argument] = {}
        self.plain = self.negated = False

    def error(self, message: str) -> InputError:
        return InputError(message, self.path, self.line)

    def mode(self, term: Term, plain: bool = False) -> Mode:
        """With `plain`, a type needs no sign."""
        self.plain, known = plain, set(self.arguments)
        literals = tuple(map(self.literal, conjuncts(term)))
        return Mode(literals, tuple(item for item in self.arguments.items() if item[0] not in known), self.line)

    def lookahead(self, term: Term) -> Lookahead:
        pattern, then = term[1:] if signature(term) == ("->", 2) else (term, None)
        return Lookahead(self.mode(pattern, plain=True).literals[0], None if then is None else self.mode(then))

    def number_test(self, term: Term) -> str:
        if len(arguments_of(term)) != 1 or signature(term[1]) != ("#", 1) or self.type(term[1][1]) is None:
            raise self.error(f"{show(term)} must be a test of one number, such as holes(#Count)")
        if not self.types[self.type(term[1][1])].numeric:
            raise self.error(f"declare the type as numeric: `{self.type(term[1][1])}: numeric`")
        return str(term[0])

    def literal(self, term: Term) -> Literal:
        term = term.name if type(term) is Empty else term
        name, arity = signature(term)
        if name is None:
            raise self.error(f"{show(term)} is not a test; a test's name starts with a small letter")
        if name in (";", "->", "!", ":-", ":"):
            raise self.error(f"`{name}` cannot stand in a test; write a rule for it in the knowledge base")
        if is_negation(term):
            outside, self.negated = self.negated, True
            inner = conjoin(map(self.literal, conjuncts(term[1])))
            self.negated = outside
            return (NOT, inner)
        if name in GAPS and arity == 1:
            return (name, self.number_test(term[1]), self.argument(term[1][1]))
        marked = arity == 1 and name_of(term[1]) in (*_SIGNS, "#")  # as in goal(#[stack,unstack])
        term, known = term if marked else flat(term), set(self.arguments)
        literal = (term[0], *map(self.argument, term[1:])) if isinstance(term, tuple) else term
        if name in ARITHMETIC_COMPARISONS and arity == 2:
            own = [argument for placeholder, argument in self.arguments.items() if placeholder not in known]
            if any(isinstance(argument, Variable) and argument.new for argument in own):
                raise self.error("a comparison cannot introduce a variable; mark its arguments with +")
        return literal

    def type(self, term: Term) -> str:
        name = term.name if type(term) is Var else term
        if name not in self.types:
            raise self.error(f"unknown type {show(term)}{suggestion(str(name), self.types) or '; declare it in types'}")
        return str(name)

    def argument(self, term: Term) -> Term:
        if type(term) is Var and not (isinstance(term.name, str) and term.name[0] != "_"):
            return self.add(Variable(None, old=False, new=True, hidden=True))
        shared = None
        if signature(term) == ("-", 2) and isinstance(term[2], int | Var) and not is_number(term[1]):
            term, shared = term[1], show(term[2])
        name, arity = signature(term)
        if (name, arity) == ("#", 1):
            return self.add(self.learnt(term[1]))
        signed = name in _SIGNS and arity == 1
        if not signed and shared is None and type(term) is not Var:
            return (name, *map(self.argument, term[1:])) if isinstance(term, tuple) else self.constant(term)
        kind = self.type(term[1] if signed else term)
        placeholder = None if shared is None else Var(f"{kind}-{shared}")
        if placeholder in self.arguments:
            return placeholder
        if not signed and shared is None and not self.plain:
            raise self.error(f"{kind} needs a mode: +{kind}, -{kind}, +-{kind} or #{kind}")
        old, new = _SIGNS[str(name)] if signed else (False, True)
        return self.add(Variable(kind, old, new, hidden=self.negated), placeholder)

    def constant(self, term: Term) -> Term:
        if not is_ground(term):
            raise self.error(f"{show(term)} must have no variables")
        return exact(term)

    def learnt(self, term: Term) -> Argument:
        if isinstance(term, list):
            return Constant(None, tuple(self.constant(term)))
        kind = self.type(term)
        if self.types[kind].numeric and self.negated:
            raise self.error("a threshold cannot be negated; remove `not`, as both directions are tried")
        return Threshold(kind) if self.types[kind].numeric else Constant(kind, None)

    def add(self, argument: Argument, placeholder: Var | None = None) -> Var:
        placeholder = placeholder or Var(f"#{len(self.arguments)}")
        self.arguments[placeholder] = argument
        return placeholder
