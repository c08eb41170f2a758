"""A first-order logical tree, as plain data."""

from collections.abc import Iterator
from typing import NamedTuple

from rrl.logic.leaves import ClassLeaf, Leaf, NumberLeaf
from rrl.logic.terms import Conjunction, Term


class Node(NamedTuple):
    """One node of a tree. An inner node has a value too, which it would predict if it were a leaf."""

    value: float  # in a classification tree, the number of its label
    examples: int = 0
    test: Conjunction = ()  # none at a leaf; variables are numbered along the path of yes-branches
    yes: int = 0  # children come after their parent
    no: int = 0
    sums: tuple[float, ...] = ()  # of its examples' statistics, in a tree that was just grown


class Tree(NamedTuple):
    """A first-order logical decision tree (Blockeel and De Raedt, 1998).

    A node's test holds if it has a solution together with the root and all the tests that held on the way to it. So a
    variable that a test introduces can be used in its yes-branch, and not in its no-branch. `nodes[0]` is the top.
    """

    root: Conjunction
    nodes: tuple[Node, ...]
    labels: tuple[Term, ...] = ()  # none in a regression tree
    estimates_q: bool = False  # its values are returns, not mere preferences

    @property
    def leaf(self) -> Leaf:
        """What its values stand for."""
        return ClassLeaf(self.labels) if self.labels else NumberLeaf()

    @property
    def leaves(self) -> int:
        """How many it has."""
        return sum(not node.test for node in self.nodes)

    @property
    def depth(self) -> int:
        """The most tests on one path."""
        depths = [0] * len(self.nodes)
        for index, node in enumerate(self.nodes):
            if node.test:
                depths[node.yes] = depths[node.no] = depths[index] + 1
        return max(depths)

    def literals(self) -> Conjunction:
        """Those of the root and of every node."""
        return (*self.root, *(literal for node in self.nodes for literal in node.test))

    def paths(self) -> Iterator[tuple[int, tuple[Conjunction, ...]]]:
        """Each node, yes-branch first, with the tests that succeeded on the way to it, the root first."""
        waiting: list[tuple[int, tuple[Conjunction, ...]]] = [(0, (self.root,))]
        while waiting:
            index, passed = waiting.pop()
            yield index, passed
            node = self.nodes[index]
            if node.test:
                waiting += [(node.no, passed), (node.yes, (*passed, node.test))]

    def rules(self) -> Iterator[tuple[int, Conjunction]]:
        """The tree as a decision list: each leaf, with the body of its rule."""
        for index, passed in self.paths():
            if not self.nodes[index].test:
                yield index, tuple(literal for test in passed for literal in test)

    def collapsed(self, inner: set[int]) -> Tree:
        """The tree with these nodes as leaves. The others keep their order."""
        kept = {0}
        for index, node in enumerate(self.nodes):
            if index in kept and node.test and index not in inner:
                kept |= {node.yes, node.no}
        places = {index: place for place, index in enumerate(sorted(kept))}
        nodes = [self.nodes[index] for index in places]
        return self._replace(
            nodes=tuple(
                node._replace(yes=places[node.yes], no=places[node.no])
                if node.test and node.yes in places
                else node._replace(test=(), yes=0, no=0)
                for node in nodes
            )
        )

    def simplified(self) -> Tree:
        """The tree without the tests whose branches all give the same value."""
        nodes, idle = list(self.nodes), set()
        for index in reversed(range(len(nodes))):
            node = nodes[index]
            ends = [child for child in (node.yes, node.no) if child in idle or not nodes[child].test]
            if node.test and len(ends) == 2 and nodes[node.yes].value == nodes[node.no].value:
                nodes[index] = node._replace(value=nodes[node.yes].value)
                idle.add(index)
        return self._replace(nodes=tuple(nodes)).collapsed(idle)
