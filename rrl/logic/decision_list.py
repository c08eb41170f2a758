"""Turns a list of rules into the tree that it stands for."""

from typing import NamedTuple

from rrl.logic.terms import Conjunction, Term
from rrl.logic.tree import Node, Tree


class Rule(NamedTuple):
    """One rule of a policy file: if its body holds and no earlier one does, it gives the value."""

    value: Term
    examples: int
    body: Conjunction


def tree_of(rules: list[Rule], labels: tuple[Term, ...] = (), share: bool = True) -> Tree:
    """With `share`, tests that rules have in common are run once. With no rule, the value is 0."""
    root = rules[-1].body
    if any(rule.body[: len(root)] != root for rule in rules) or (root and not share):
        root, rules = (), [*rules, Rule(0, 0, ())]
    nodes: list[Node] = [Node(0)]
    waiting = [(0, 0, len(rules), len(root))]  # a node, its rules, and the literals that are known to hold there
    while waiting:
        index, start, stop, known = waiting.pop()
        body = rules[start].body
        if len(body) == known:
            nodes[index] = Node(float(rules[start].value), rules[start].examples)
            continue
        # The yes-branch is the longest run of rules that all extend its last one.
        last, shared = start, len(body)
        for other in range(start + 1, stop if share else 0):
            theirs = rules[other].body
            while shared > known and theirs[:shared] != body[:shared]:
                shared -= 1
            if shared == known:
                break
            last = other if len(theirs) == shared else last
        test = rules[last].body[known:]
        nodes[index] = Node(0, 0, test, len(nodes), len(nodes) + 1)
        waiting += [(len(nodes), start, last + 1, known + len(test)), (len(nodes) + 1, last + 1, stop, known)]
        nodes += [Node(0), Node(0)]
    for index in reversed(range(len(nodes))):
        if (node := nodes[index]).test:
            nodes[index] = node._replace(examples=nodes[node.yes].examples + nodes[node.no].examples)
    return Tree(root, tuple(nodes), labels)
