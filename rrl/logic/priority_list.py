"""A priority list: the first rule that matches some legal action fires, and picks evenly among its matches.

That is a tree whose leaves count down to 0, so it needs no format of its own.
"""

from collections.abc import Sequence

from rrl.logic.terms import Conjunction, tests_in
from rrl.logic.tree import Node, Tree


def list_tree(root: Conjunction, bodies: Sequence[Conjunction]) -> Tree:
    """The tree of these rules, the most urgent first. Each numbers its own variables after the root's."""
    nodes: list[Node] = []
    for place, body in enumerate(bodies):
        nodes += [Node(0.0, 0, body, len(nodes) + 1, len(nodes) + 2), Node(float(len(bodies) - place))]
    return Tree(root, (*nodes, Node(0.0)))


def is_priority_list(tree: Tree) -> bool:
    """Whether its values are mere ranks. A list that was read from a file may share tests between rules."""
    leaves = [tree.nodes[index] for index, _ in tree.rules()]
    ranks = [(leaf.value, leaf.examples) for leaf in reversed(leaves)]
    return len(leaves) > 1 and not (tree.labels or tree.estimates_q) and ranks == [(n, 0) for n in range(len(leaves))]


def rule_bodies(tree: Tree) -> list[Conjunction]:
    """The tests of each rule after the root's. The last rule, for any other action, has none."""
    return [body[len(tree.root) :] for _, body in tree.rules()]


def size_in_leaves(tree: Tree) -> int:
    """A tree's leaves. A rule holds many tests, so for a list it is the leaves of a tree with as many."""
    if not is_priority_list(tree):
        return tree.leaves
    return max(tree.leaves, 1 + sum(1 for body in rule_bodies(tree) for literal in body for _ in tests_in(literal)))


def with_a_last_resort(tree: Tree) -> list[Tree]:
    """The lists that end with one more rule, which is the beginning of an earlier one. The shortest come first."""
    bodies = rule_bodies(tree)[:-1] if is_priority_list(tree) else []
    beginnings = dict.fromkeys(body[:length] for body in bodies for length in range(1, len(body)))
    return [list_tree(tree.root, [*bodies, body]) for body in sorted(beginnings, key=len) if body not in bodies]
