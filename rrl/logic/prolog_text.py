"""Prolog text: literals with their operators, and whole clauses.

The native `spell` writes any term without operators, quoted so that Prolog reads it back the same. Everything here is
built on it.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from decimal import Decimal

from rrl.logic.terms import COMPARISONS, LIBRARY_MEMBER, NOT, Literal, Term, conjuncts, signature, spell

# The operators that are words. Quotes keep them from being read as operators.
OPERATORS = frozenset(
    {"as", "discontiguous", "div", "divmod", "dynamic", "initialization", "is", "meta_predicate", "mod"}
    | {"module_transparent", "multifile", "public", "rdiv", "rem", "table", "tdiv", "thread_initialization"}
    | {"thread_local", "tnot", "volatile", "xor"}
)
_QUOTED_OR_VARIABLE = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b([A-Z_]\w*)""")
_WIDTH, _RULE_WIDTH = 120, 110
_INFIX = (*COMPARISONS, "+", "-", "*", "/", "//", "mod")


def show(literal: Literal, nested: bool = False, operators: Container[str] = (), negation: str = NOT) -> str:
    """A literal as Prolog text, with its operators. An operand that is one of `operators` gets brackets."""
    name, arity = signature(literal)
    if (name, arity) == (NOT, 1):
        text = f"{negation} {show(literal[1], signature(literal[1]) == (',', 2), operators, negation)}"
    elif (name, arity) == (",", 2):
        text = ", ".join(show(goal, False, operators, negation) for goal in conjuncts(literal))
    elif arity == 2 and name in (_INFIX if nested else COMPARISONS):
        text = f"{show(literal[1], True, operators)} {name} {show(literal[2], True, operators)}"
    elif (name, arity) == ("is", 2):
        text = f"{spell(literal[1])} is {_expression(literal[2])}"
    elif (name, arity) == ("aggregate_all", 3):
        goals = show(literal[2], signature(literal[2]) == (",", 2), operators, negation)
        return term("aggregate_all", spell(literal[1]), goals, spell(literal[3]))
    elif (name, arity) == (LIBRARY_MEMBER, 2):
        return f"lists:{spell(('member', *literal[1:]))}"
    elif type(literal) is str and literal in operators:
        text = spell(literal)
    else:
        return spell(literal)
    return f"({text})" if nested else text


def _expression(value: Term) -> str:
    """Arithmetic, with brackets only around an operation that is an operand."""
    name, arity = signature(value)
    if arity == 2 and name in _INFIX:
        sides = (f"({_expression(one)})" if signature(one)[0] in _INFIX else _expression(one) for one in value[1:])
        return f" {name} ".join(sides)
    return term(spell(name), *map(_expression, value[1:])) if arity else spell(value)


def quoted(name: str) -> str:
    """A name as an atom that is safe anywhere in a clause."""
    return f"'{name}'" if name in OPERATORS else spell(name)


def number(value: Decimal) -> str:
    return f"{value.normalize():f}"


def term(name: str, *arguments: str) -> str:
    """A compound of parts that are text already."""
    return f"{name}({', '.join(arguments)})" if arguments else name


def listed(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def clause(head: str, body: Sequence[str] = ()) -> str:
    """A clause of a program: on one line if it is short, and otherwise with one goal a line."""
    text = f"{head} :- {', '.join(body)}." if body else f"{head}."
    if len(body) > 2 or (body and len(text) > _WIDTH) or "\n" in text:
        text = (f"{head} :-\n" + ",\n".join(body) + ".").replace("\n", "\n    ")
    [text] = _without_singletons([text])
    return text


def clause_text(head: Term, goals: Sequence[Term], in_brackets: Container[str] = ()) -> str:
    """A rule of a tree, whose goals fill the lines. An operand that is one of `in_brackets` gets brackets."""
    texts = ["!" if goal == "!" else show(goal, operators=in_brackets) for goal in goals]
    first, *texts = _without_singletons([term(spell(head[0]), *map(spell, head[1:])), *texts])
    lines = [f"{first} :-" if goals else f"{first}."]
    for position, text in enumerate(texts):
        piece = text + ("," if position + 1 < len(texts) else ".")
        if position == 0 or len(lines[-1]) + len(piece) > _RULE_WIDTH:
            lines.append("   ")
        lines[-1] += f" {piece}"
    return "\n".join(lines)


def _without_singletons(parts: Sequence[str]) -> list[str]:
    """The parts of one clause, with `_` for each variable that occurs only once in them all."""
    uses = Counter(name for part in parts for name in _QUOTED_OR_VARIABLE.findall(part) if name)
    return [_QUOTED_OR_VARIABLE.sub(lambda found: "_" if uses[found[1]] == 1 else found[0], part) for part in parts]


def paragraphs(blocks: Iterable[str]) -> str:
    """The blocks that are not empty, with a blank line between."""
    return "\n\n".join(block.strip("\n") for block in blocks if block) + "\n"
