"""TG: a tree that grows from a stream of examples, and keeps statistics instead of the examples.

Examples arrive in batches, so that the engine can run a node's candidate tests on many at once. Inner nodes keep their
statistics too, and old examples fade, so a split that has gone bad can be undone.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rrl.config.classic import TgSettings
from rrl.logic.refinements import Candidate
from rrl.logic.terms import Term
from rrl.logic.tree import Node, Tree
from rrl.native.criterion import Measure
from rrl.native.examples import Examples
from rrl.native.splitter import best_flag
from rrl.trees.batch import DEFAULT_LEAVES, Grower
from rrl.trees.growth import Branch, Criterion, Growth, Split, Values
from rrl.trees.packs import Instance, Pack
from rrl.trees.rows import Column, Rows, ones
from rrl.trees.significance import f_test
from rrl.trees.tg_values import extended_values

SMALLEST_BATCH, LARGEST_BATCH = 250, 10_000
SMALLEST_SAMPLE = 8  # to which the minimal sample may fall with depth
SHORTEST_WINDOW, WINDOW_SHARE = 20_000, 0.1  # unless it is set, the window is this share of the stream so far
DRIFT, DRIFT_SAMPLE = 8.0, 30  # standard errors by which a batch of so many shows that the target has changed
PATIENCE = 10  # minimal samples, after which the root takes its best test, significant or not
UNDO_BELOW = 0.5  # of the best test's gain
UNDO_SAMPLES = 10  # minimal samples before a split is undone, since that loses a whole subtree
IDLE = 0.2  # the F-test's level above which a split between two leaves explains nothing any more


@dataclass
class Moments:
    count: float = 0.0
    total: float = 0.0
    squared: float = 0.0

    @property
    def squares(self) -> float:
        """Around the mean."""
        return max(self.squared - self.total**2 / self.count, 0) if self.count else 0.0

    def has_drifted(self, count: int, mean: float, squares: float) -> bool:
        """Whether a batch's mean is too far from this one's for chance."""
        if min(count, self.count) < DRIFT_SAMPLE:
            return False
        error = math.sqrt(squares / count**2 + self.squares / self.count**2)
        return abs(mean - self.total / self.count) > DRIFT * error + 1e-9 * abs(mean)

    def add(self, kept: float, count: float, mean: float, squares: float) -> None:
        self.count = kept * self.count + count
        self.total = kept * self.total + count * mean
        self.squared = kept * self.squared + squares + count * mean**2


@dataclass
class TgNode:
    value: float = 0.0
    examples: int = 0
    updated: int = 0  # the stream's length then
    moments: Moments = field(default_factory=Moments)
    passed: NDArray[np.float64] | None = None  # for each candidate, the count and total of the examples that pass it
    test: Candidate | None = None
    place: int = 0  # of its own test among the candidates
    children: tuple[TgNode, ...] = ()  # yes, no

    def walk(self) -> Iterator[TgNode]:
        """The subtree's nodes, level by level."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
            yield node

    def sides(self) -> list[tuple[float, float]]:
        """The count and total of the examples that pass its own test, and of those that fail it."""
        assert self.passed is not None
        count, total = map(float, self.passed[2 * self.place : 2 * self.place + 2])
        return [(count, total), (self.moments.count - count, self.moments.total - total)]

    def gain(self) -> float:
        """The fall in the sum of squares that its own test gives."""
        sides = self.sides() if self.test else []
        return sum((total - count * self.value) ** 2 / count for count, total in sides if count > 1e-9)


@dataclass
class Stream:
    """All that TG remembers, as plain data."""

    root: TgNode = field(default_factory=TgNode)
    seen: int = 0
    undone: int = 0  # splits
    values: Values = field(default_factory=dict)
    sampled: int = 0  # the stream's length when values were last looked for


class Tg:
    def __init__(self, grower: Grower, settings: TgSettings, stream: Stream) -> None:
        self.grower, self.settings, self.stream = grower, settings, stream
        self._criterion = Criterion(Measure.SQUARES, least_mass=grower.settings.min_leaf - 0.5)._asdict()
        self._leaves = sum(not node.children for node in stream.root.walk())

    def learn(self, examples: Examples, rows: Rows, targets: Column) -> None:
        """Take in more of the stream."""
        start = 0
        while start < len(rows):
            stop = start + min(max(self.stream.seen // 8, SMALLEST_BATCH), LARGEST_BATCH, self.settings.window or 2**31)
            self._learn_batch(examples, rows[start:stop], targets[start:stop])
            start = stop

    def _learn_batch(self, examples: Examples, rows: Rows, targets: Column) -> None:
        growth = Growth(self.grower.language, examples, rows, self.grower.jobs)
        self.stream.seen += len(rows)
        self._allow_tests(growth)
        growth.set_statistics([ones(len(rows)), targets])
        waiting = [(self.stream.root, growth.root(), 0)]
        for node, branch, depth in waiting:
            layout = self._update(node, growth, branch, targets, depth)
            if layout and node.moments.count >= self._min_sample(depth) * (UNDO_SAMPLES if node.test else 1):
                self._review(node, layout, branch, depth)
            if node.test:
                parts = zip(node.children, growth.split(branch, Split(node.test)), strict=True)
                waiting += [(child, part, depth + 1) for child, part in parts if len(part)]
            branch.panels = ()

    def _allow_tests(self, growth: Growth) -> None:
        stream, induction = self.stream, self.grower.settings
        if stream.seen >= 2 * stream.sampled:
            values = extended_values(stream.values, growth, induction.max_constants, self.settings.thresholds)
            if values != stream.values:  # there are other candidates now
                for node in stream.root.walk():
                    node.passed = None
            stream.values, stream.sampled = values, stream.seen
        growth.allow(induction.lookahead, stream.values)

    def _update(self, node: TgNode, growth: Growth, branch: Branch, targets: Column, depth: int) -> Pack | None:
        """Add a batch to a node's statistics. The result lists its candidates, if it keeps statistics for them."""
        window = self.settings.window or max(SHORTEST_WINDOW, WINDOW_SHARE * self.stream.seen)
        kept, layout = math.exp((node.updated - self.stream.seen) / window), None
        batch = len(branch), *growth.splitter.moments(branch.start, branch.stop, targets)
        if node.moments.has_drifted(*batch):
            kept = 0.0
        if self.settings.undo if node.test else self._has_room(depth):
            panels = growth.panels(branch)
            layout, order = _layout(tuple((panel.pack, panel.retired) for panel in panels))
            sums = np.concatenate([np.empty(0), *(panel.sums.as_array() for panel in panels if panel.sums)])
            if node.passed is None:
                node.passed, kept = np.zeros(len(order)), 0.0
                if node.test:
                    candidates = (layout.candidate(at, False, branch.scope.types) for at in range(len(order) // 2))
                    own = set(node.test.literals)
                    node.place = next((at for at, one in enumerate(candidates) if set(one.literals) == own), 0)
            node.passed *= kept
            node.passed += sums[order]
        else:
            node.passed = None
        node.moments.add(kept, *batch)
        node.value = node.moments.total / node.moments.count
        node.examples, node.updated = node.examples + len(branch), self.stream.seen
        return layout

    def _has_room(self, depth: int) -> bool:
        deepest = self.grower.settings.max_depth
        return self._leaves < (self.grower.settings.max_leaves or DEFAULT_LEAVES) and depth != deepest

    def _min_sample(self, depth: int) -> float:
        first = self.settings.min_sample
        return max(first * self.settings.sample_decay**depth, min(first, SMALLEST_SAMPLE))

    def _review(self, node: TgNode, layout: Pack, branch: Branch, depth: int) -> None:
        """Split a leaf if a test is significant. Do the same to an inner node if one is far better than its own."""
        count, squares = node.moments.count, node.moments.squares
        weights, _ = layout.weights(frozenset(), branch.scope.spent(self.grower.language.bias.modes))
        _, gain, index = best_flag(node.passed, weights, [count, node.moments.total], self._criterion)
        own = node.gain()
        varied = squares > max(count * self.grower.settings.min_variance, 1e-9 * node.moments.squared)
        # Which of two actions is better may show in no single test, so a lone leaf does not wait for ever.
        overdue = depth == 0 and not node.test and node.examples >= PATIENCE * self.settings.min_sample
        level = 1 if overdue else self.settings.significance
        if varied and own < UNDO_BELOW * gain and f_test(gain - own, squares, count) <= level:
            self._undo(node)
            node.test, node.place = layout.candidate(index, False, branch.scope.types), index
            node.children = tuple(TgNode(total / count) for count, total in node.sides())
            self._leaves += 1
            self.grower.on_split()
        elif (
            depth
            and node.test
            and not any(child.test for child in node.children)
            and f_test(own, squares, count) > IDLE
        ):
            self._undo(node)

    def _undo(self, node: TgNode) -> None:
        self._leaves -= sum(bool(inner.children) for inner in node.walk())
        self.stream.undone += bool(node.test)
        node.test, node.children = None, ()

    def tree(self, labels: tuple[Term, ...] = ()) -> Tree:
        """The tree so far. With two labels, the targets were 0 for the first and 1 for the second."""
        nodes, following = [], 1
        for node in self.stream.root.walk():
            count, value = node.examples, float(f"{node.value:.12g}")
            sums = (float(count), count * node.moments.squares / (node.moments.count or 1))
            if labels:
                sums, value = (count * (1 - value), count * value), int(value > 0.5)
            links = (node.test.literals, following, following + 1) if node.test else ((), 0, 0)
            nodes.append(Node(value, count, *links, sums))
            following += len(node.children)
        return Tree(self.grower.language.bias.root, tuple(nodes), labels).simplified()


@lru_cache(maxsize=1024)
def _layout(panels: tuple[tuple[Pack, frozenset[Instance]], ...]) -> tuple[Pack, NDArray[np.intp]]:
    """A node's candidates in an order that is the same for every batch, and where this batch has their sums."""
    found, offset = {}, 0
    for pack, retired in panels:
        for instance, family, start in zip(pack.instances, pack.families, pack.starts[0], strict=False):
            if instance not in retired:
                places = 2 * (offset + start) + np.arange(2 * len(family.flags))
                found[len(instance.given), instance.given] = instance, family, places
        offset += pack.flag_count
    ordered = [found[key] for key in sorted(found)]
    layout = Pack(0, [instance for instance, _, _ in ordered], [family for _, family, _ in ordered])
    return layout, np.concatenate([np.arange(0), *(places for _, _, places in ordered)])


def grow_stream(
    grower: Grower, settings: TgSettings, examples: Examples, rows: Rows, targets: Column, labels: tuple[Term, ...] = ()
) -> Tree:
    """The tree from one pass over the rows, in their order."""
    tg = Tg(grower, settings, Stream())
    tg.learn(examples, np.asarray(rows, np.int32), np.asarray(targets, np.float64))
    return tg.tree(labels)
