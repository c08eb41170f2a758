"""A tree as indented text, or a priority list as numbered rules."""

from rrl.bias.naming import Namer
from rrl.logic.priority_list import is_priority_list, rule_bodies
from rrl.logic.prolog_text import show
from rrl.logic.terms import LOOK_UP, Conjunction, signature, substitute
from rrl.logic.tree import Tree


def literal_texts(tests: Conjunction, above: Conjunction, namer: Namer) -> list[str]:
    """Some literals, with the variable names that they have after those above."""
    named = substitute(tests, namer.names(above + tests))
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
