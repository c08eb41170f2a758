"""Grows a tree best first, within limits."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rrl.bias.modes import Variable
from rrl.bias.refinements import Candidate, Refinements
from rrl.logic.terms import Conjunction, Term, is_action
from rrl.logic.tree import Node, Tree
from rrl.trees.rows import Column
from rrl.trees.split_search import Branch, Criterion, Growth, Split


class Limits(NamedTuple):
    max_depth: float = float("inf")
    max_leaves: float = float("inf")
    may_split: Callable[[Branch], bool] = lambda branch: True
    may_use: Callable[[Branch, Split], bool] = lambda branch, split: True


@dataclass
class Bud:
    branch: Branch
    depth: int
    sums: list[float]
    test: Conjunction = ()
    yes: int = 0
    no: int = 0


class Builder:
    def __init__(self, growth: Growth, criterion: Criterion, limits: Limits) -> None:
        self.growth, self.criterion, self.limits = growth, criterion, limits
        root = growth.root()
        self.buds = [Bud(root, 0, growth.totals(root))]
        self._unsearched = [0]
        self._queue: list[tuple[float, int, Split]] = []

    @property
    def leaves(self) -> int:
        return (len(self.buds) + 1) // 2

    def split_by_action(self) -> None:
        """Give each kind of action its own branch, where its arguments are bound."""
        bias = self.growth.language.bias
        if any(map(is_action, bias.root)):
            return
        refinements = Refinements(bias, "none", {})
        kinds = [
            (index, mode)
            for index, mode in enumerate(bias.modes)
            if mode.is_action() and all(isinstance(kind, Variable) and kind.new for _, kind in mode.arguments)
        ]
        # A last kind with no arguments needs no test: it is what is left.
        kinds.sort(key=lambda kind: not kind[1].arguments)
        rest = 0
        for position, (index, mode) in enumerate(kinds):
            bud = self.buds[rest]
            if not self._has_room(bud) or not len(bud.branch) or (position == len(kinds) - 1 and not mode.arguments):
                return
            *_, all_new = refinements.extend(Candidate((), bud.branch.scope.types), mode, index)
            self._unsearched.remove(rest)
            self._split(rest, Split(all_new))
            rest = bud.no

    def _has_room(self, bud: Bud) -> bool:
        return bud.depth < self.limits.max_depth and self.leaves < self.limits.max_leaves

    def grow(self) -> bool:
        """Make the best split that is left. False if there is none."""
        if self.leaves >= self.limits.max_leaves:
            return False
        for index in self._unsearched:
            branch = self.buds[index].branch
            if self._has_room(self.buds[index]) and len(branch) > 1 and self.limits.may_split(branch):
                split = self.growth.best(branch, self.criterion, self.buds[index].sums)
                if split and self.limits.may_use(branch, split):
                    heapq.heappush(self._queue, (-split.rank, index, split))
        self._unsearched = []
        if not self._queue:
            return False
        self._split(*heapq.heappop(self._queue)[1:])
        return True

    def _split(self, index: int, split: Split) -> None:
        bud = self.buds[index]
        final = bud.depth + 1 >= self.limits.max_depth or self.leaves + 1 >= self.limits.max_leaves
        yes, no = self.growth.split(bud.branch, split, final)
        bud.branch.panels = ()
        bud.test, bud.yes, bud.no = split.candidate.literals, len(self.buds), len(self.buds) + 1
        smaller = self.growth.totals(min(yes, no, key=len))
        larger = [whole - part for whole, part in zip(bud.sums, smaller, strict=True)]
        sums = (smaller, larger) if len(yes) <= len(no) else (larger, smaller)
        self.buds += [Bud(yes, bud.depth + 1, sums[0]), Bud(no, bud.depth + 1, sums[1])]
        self._unsearched += [bud.yes, bud.no]

    def restate(self, columns: Sequence[Column]) -> None:
        """Go on with other statistics."""
        self._unsearched, self._queue = [index for index, bud in enumerate(self.buds) if not bud.test], []
        self.growth.set_statistics(columns, [self.buds[index].branch for index in self._unsearched])
        for index in self._unsearched:
            self.buds[index].sums = self.growth.totals(self.buds[index].branch)

    def tree(self, values: Sequence[float], labels: tuple[Term, ...] = ()) -> Tree:
        """The tree so far, with a value for each node."""
        nodes = (
            Node(value, len(bud.branch), bud.test, bud.yes, bud.no, tuple(bud.sums))
            for bud, value in zip(self.buds, values, strict=True)
        )
        return Tree(self.growth.language.bias.root, tuple(nodes), labels)
