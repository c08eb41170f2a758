"""Grows a tree best first, within limits."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rrl.logic.terms import Conjunction, Term, is_ground
from rrl.logic.tree import Node, Tree
from rrl.trees.rows import Column
from rrl.trees.split_search import Criterion, NodeRows, Split, SplitSearch


class Limits(NamedTuple):
    """When growth stops: at a depth or a size, at a node that is pure enough, or at a split that is too weak."""

    max_depth: float = float("inf")
    max_leaves: float = float("inf")
    may_split: Callable[[NodeRows], bool] = lambda rows: True
    may_use: Callable[[NodeRows, Split], bool] = lambda rows, split: True


@dataclass
class GrowingNode:
    """A node of a tree that is still growing, with its rows and the sums of their statistics."""

    rows: NodeRows
    depth: int
    sums: list[float]
    test: Conjunction = ()
    yes: int = 0
    no: int = 0
    modes: tuple[int, ...] = ()  # the entries of the bias that its test uses


class TreeBuilder:
    """Grows one tree best first: each step makes, among all the leaves, the split that gains most."""

    def __init__(self, search: SplitSearch, criterion: Criterion, limits: Limits) -> None:
        self.search, self.criterion, self.limits = search, criterion, limits
        root = search.root()
        self.nodes = [GrowingNode(root, 0, search.totals(root))]
        self._unsearched = [0]
        self._queue: list[tuple[float, int, Split]] = []

    @property
    def leaves(self) -> int:
        return (len(self.nodes) + 1) // 2

    def split_by_action(self) -> None:
        """Give each kind of action its own branch, where its arguments are bound."""
        # A last kind with no arguments needs no test: it is what is left.
        kinds, rest = sorted(self.search.action_kinds(), key=lambda kind: is_ground(kind.literals)), 0
        for kind in kinds:
            node = self.nodes[rest]
            if not self._has_room(node) or not len(node.rows) or (kind is kinds[-1] and is_ground(kind.literals)):
                return
            self._unsearched.remove(rest)
            self._split(rest, Split(kind))
            rest = node.no

    def _has_room(self, node: GrowingNode) -> bool:
        return node.depth < self.limits.max_depth and self.leaves < self.limits.max_leaves

    def grow(self) -> bool:
        """Make the best split that is left. False if there is none."""
        if self.leaves >= self.limits.max_leaves:
            return False
        for index in self._unsearched:
            rows = self.nodes[index].rows
            if self._has_room(self.nodes[index]) and len(rows) > 1 and self.limits.may_split(rows):
                split = self.search.best(rows, self.criterion, self.nodes[index].sums)
                if split and self.limits.may_use(rows, split):
                    heapq.heappush(self._queue, (-split.rank, index, split))
        self._unsearched = []
        if not self._queue:
            return False
        self._split(*heapq.heappop(self._queue)[1:])
        return True

    def _split(self, index: int, split: Split) -> None:
        node = self.nodes[index]
        final = node.depth + 1 >= self.limits.max_depth or self.leaves + 1 >= self.limits.max_leaves
        yes, no = self.search.split(node.rows, split, final)
        node.rows.pack_results, node.modes = (), split.candidate.modes
        node.test, node.yes, node.no = split.candidate.literals, len(self.nodes), len(self.nodes) + 1
        smaller = self.search.totals(min(yes, no, key=len))
        larger = [whole - part for whole, part in zip(node.sums, smaller, strict=True)]
        sums = (smaller, larger) if len(yes) <= len(no) else (larger, smaller)
        self.nodes += [GrowingNode(yes, node.depth + 1, sums[0]), GrowingNode(no, node.depth + 1, sums[1])]
        self._unsearched += [node.yes, node.no]

    def restate(self, columns: Sequence[Column]) -> None:
        """Replace the rows' statistics with these columns, and keep the tree grown so far."""
        self._unsearched, self._queue = [index for index, node in enumerate(self.nodes) if not node.test], []
        self.search.set_statistics(columns, [self.nodes[index].rows for index in self._unsearched])
        for index in self._unsearched:
            self.nodes[index].sums = self.search.totals(self.nodes[index].rows)

    def tree(self, values: Sequence[float], labels: tuple[Term, ...] = ()) -> Tree:
        """The tree so far, with a value for each node."""
        nodes = (
            Node(value, len(node.rows), node.test, node.yes, node.no, tuple(node.sums))
            for node, value in zip(self.nodes, values, strict=True)
        )
        return Tree(self.search.language.bias.root, tuple(nodes), labels)
