"""PDDL text to a syntax tree, by the grammar of the `pddl` package.

The package's own object model is not used: it drops the order and the line numbers, and rejects common files, such as
those with `- object` but no `:typing`, or with cost functions but no `:numeric-fluents`.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from rrl.errors import InputError
from rrl.extras import require_extra
from rrl.files import read_text

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

type Node = Tree[Token]

COVERED = "STRIPS, types, constants, negative preconditions, equality and action costs"


def unsupported(feature: str, path: Path, line: int | None) -> InputError:
    return InputError(f"rrl does not support {feature}; rewrite it with {COVERED}", path, line)


@cache
def _parser() -> Lark:
    require_extra("pddl", "reading PDDL")
    from lark import Lark

    grammar = import_module("pddl.parser").GRAMMAR_FILE.read_text()
    return Lark(grammar, parser="lalr", start=["domain", "problem"], maybe_placeholders=False)


def parse(path: Path, start: str) -> Node:
    """The tree of a `domain` or a `problem`, in lower case."""
    parser = _parser()
    from lark import UnexpectedInput, UnexpectedToken

    text = read_text(path).lower()
    try:
        return parser.parse(text, start=start)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise InputError(f"the PDDL {start} ends too early; check its parentheses", path, error.line) from None
        raise _syntax_error(_word_at(text, error.pos_in_stream or 0), start, path, error.line) from None


def _word_at(text: str, position: int) -> str:
    word = re.match(r"[^\s()]+", text[position:])
    return word[0] if word else text[position]


def _syntax_error(word: str, start: str, path: Path, line: int) -> InputError:
    if word in {"domain", "problem"} - {start}:
        return InputError(f"this is a PDDL {word}, not a {start}; give the domain first, then its tasks", path, line)
    return InputError(
        f"unexpected `{word}`; check the syntax and the order of sections (rrl reads {COVERED})", path, line
    )


def branches(node: Node, *rules: str) -> list[Node]:
    """The subtrees right below a node: those of the given rules, or else all."""
    return [child for child in node.children if not isinstance(child, str) and (not rules or child.data in rules)]


def descendants(node: Node, rule: str) -> Iterator[Node]:
    """The subtrees of a rule at any depth, in the order of the text."""
    for child in branches(node):
        yield from [child] if child.data == rule else descendants(child, rule)


def words(node: Node) -> list[Token]:
    """The tokens right below a node, without parentheses."""
    return [child for child in node.children if isinstance(child, str) and child not in ("(", ")")]


def tokens(node: Node) -> Iterator[Token]:
    """All the tokens below a node, in the order of the text."""
    for child in node.children:
        if isinstance(child, str):
            yield child
        else:
            yield from tokens(child)


def line_of(node: Node) -> int | None:
    return next((token.line for token in tokens(node)), None)
