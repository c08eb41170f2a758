"""A tree as indented text, or a priority list as numbered rules."""

import re
from collections.abc import Iterator
from textwrap import indent

from rrl.bias.naming import Namer
from rrl.logic.definitions import ITSELF, TABLE, Definition, definition_of, invented_in, renamed
from rrl.logic.priority_list import is_priority_list, rule_bodies
from rrl.logic.prolog_text import show
from rrl.logic.terms import (
    LOOK_UP,
    Conjunction,
    Literal,
    Var,
    arguments_of,
    compound,
    name_of,
    rewrite,
    signature,
    spell,
    substitute,
)
from rrl.logic.tree import Tree


def literal_texts(tests: Conjunction, above: Conjunction, namer: Namer) -> list[str]:
    """Some literals, with the variable names that they have after those above."""
    named = renamed(substitute(tests, namer.names(above + tests)))
    return [show(literal[1] if signature(literal) == (LOOK_UP, 1) else literal, negation="not") for literal in named]


def tests_text(tests: Conjunction, above: Conjunction, namer: Namer) -> str:
    return ", ".join(literal_texts(tests, above, namer))


def leaf_texts(tree: Tree) -> dict[int, str]:
    """The value or class of each leaf, by its index."""
    if is_priority_list(tree):
        return {index: f"rule {rank}" for rank, (index, _) in enumerate(tree.rules(), 1)}
    leaves = {index: node.value for index, node in enumerate(tree.nodes) if not node.test}
    texts = tree.leaf.texts(leaves.values())
    return {index: texts[value] for index, value in leaves.items()}


def tree_text(tree: Tree, namer: Namer) -> str:
    """With the definitions of its invented tests."""
    definitions = definitions_text(tree)
    return _outline(tree, namer) + f"\ninvented tests:\n{indent(definitions, '  ')}" * bool(definitions)


def definitions_text(tree: Tree) -> str:
    """One line for each clause of the tree's invented tests."""
    return "\n".join(line for test in invented_in(tree.literals()) for line in _clause_texts(definition_of(test)))


def _clause_texts(definition: Definition) -> Iterator[str]:
    def plain(literal: Literal) -> Literal:
        if name_of(literal) == ITSELF:
            return compound(definition.name, *arguments_of(literal))
        if signature(literal) == (TABLE, 1):
            return ("table", literal[1])
        return renamed(literal[1] if signature(literal) == (LOOK_UP, 1) else literal)

    for clause in definition.with_calls(plain):
        head, body = rewrite(tuple(clause), lambda one: one if re.match("[A-Z]", str(one.name)) else Var("_"))
        goals = ", ".join(show(literal, negation="not") for literal in body)
        yield spell(compound(definition.name, *head)) + f" if {goals}" * bool(goals)
    if definition.tabling == "min":
        yield f"{definition.name} keeps only the least number"


def _outline(tree: Tree, namer: Namer) -> str:
    lines = [f"root: {tests_text(tree.root, (), namer)}"] if tree.root else []
    if is_priority_list(tree):
        tests = (tests_text(body, tree.root, namer) or "any other action" for body in rule_bodies(tree))
        return "\n".join([*lines, *(f"{rank:>{len(str(tree.leaves))}}. {text}" for rank, text in enumerate(tests, 1))])
    margins, values = {0: ("", "")}, leaf_texts(tree)
    for index, passed in tree.paths():
        node, (first, rest) = tree.nodes[index], margins.pop(index)
        if node.test:
            lines.append(f"{first}{tests_text(node.test, sum(passed, ()), namer)} ?")
            margins[node.yes] = (f"{rest}+-yes: ", f"{rest}|  ")
            margins[node.no] = (f"{rest}+-no:  ", f"{rest}   ")
        else:
            lines.append(f"{first}{values[index]}" + f"  [{node.examples}]" * bool(node.examples))
    return "\n".join(lines)


def rule_text(tree: Tree, leaf: int, namer: Namer) -> str:
    """The tests that succeed on the way to a leaf."""
    if leaf < 0:
        return "the root tests fail"
    body = next(body for index, body in tree.rules() if index == leaf)
    return tests_text(body[len(tree.root) :], tree.root, namer) or "otherwise"
