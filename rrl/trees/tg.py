"""TG: a tree that grows from a stream of examples, and keeps statistics instead of the examples.

Examples arrive in batches, so that the engine can run a node's candidate tests on many at once. Inner nodes keep their
statistics too, and old examples fade, so a split that has gone bad can be undone.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrl.bias.refinements import Candidate
from rrl.config.qlearning import TgSettings
from rrl.digits import rounded
from rrl.logic.terms import Term
from rrl.logic.tree import Node, Tree
from rrl.native.criterion import Measure
from rrl.native.examples import Examples
from rrl.native.splitter import best_flag
from rrl.trees.learner import DEFAULT_LEAVES, TreeLearner
from rrl.trees.query_packs import Instance, QueryPack
from rrl.trees.rows import Column, Rows, ones
from rrl.trees.significance import f_test
from rrl.trees.split_search import Criterion, NodeRows, Split, SplitSearch, Values
from rrl.trees.tg_moments import Moments, likeness
from rrl.trees.tg_values import mixed_numbers, revised_constants, revised_thresholds

SMALLEST_BATCH, LARGEST_BATCH = 250, 10_000
SMALLEST_SAMPLE = 8  # to which the minimal sample may fall with depth
SHORTEST_WINDOW, WINDOW_SHARE = 20_000, 0.1  # unless it is set, the window is this share of the stream so far
RESAMPLING = 1.25  # the growth of the stream after which its constants and numbers are looked at again
SAMPLED_ROWS = 1000  # of a batch, for that
PATIENCE = 10  # times `min_sample`: the examples after which a leaf that finds no test puts one on trial
RARE = 100  # times `min_sample`: the stream after which a leaf no longer waits for its minimal sample
TRIAL_LEAVES = 16  # a larger tree holds no trials, since they double the work at its leaves
UNDO_BELOW = 0.5  # of the best test's gain
UNDO_SAMPLES = 10  # minimal samples before a split is undone, since that loses a whole subtree
IDLE = 0.2  # the F-test's level above which a split between two leaves explains nothing any more


@dataclass
class TgNode:
    """A node of the growing tree. Its `moments`, `passed` and `own` cover the same examples, from the same origin."""

    value: float = 0.0
    weight: float = 0.0  # of the examples behind the value
    examples: int = 0
    updated: int = 0  # how many examples the stream had when this node was last updated
    moments: Moments = field(default_factory=Moments)
    passed: NDArray[np.float64] | None = None  # for each candidate, the count and total of the examples that pass it
    test: Candidate | None = None
    own: tuple[float, float] = (0.0, 0.0)  # the same for its own test
    children: tuple[TgNode, ...] = ()  # yes, no
    on_trial: bool = False  # its test is no part of the tree until a test below it is significant
    trials: int = 0  # tests that it has put on trial
    made: int = 0  # how many examples the stream had when this node was made

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "place" in state:  # a checkpoint without `own`: the tree and its values stay, and the sums start again
            del state["place"]
            state |= {"weight": state["moments"].count, "moments": Moments(), "passed": None}
        vars(self).update(state)

    @property
    def is_split(self) -> bool:
        return self.test is not None and not self.on_trial

    def walk(self) -> Iterator[TgNode]:
        """The subtree's nodes, level by level."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
            yield node


@dataclass
class Stream:
    """All that TG remembers, as plain data."""

    root: TgNode = field(default_factory=TgNode)
    seen: int = 0
    undone: int = 0  # splits
    values: Values = field(default_factory=dict)
    numbers: Values | None = None  # a sample of each number that needs thresholds
    sampled: int = 0  # the stream's length when values were last looked for
    changed: int = 0  # and when they last changed


class _Batch(NamedTuple):
    search: SplitSearch
    targets: NDArray[np.float64]
    episodes: NDArray[np.intp]  # of each row, numbered from 0
    centre: float  # the mean target, which the splitter's sums leave out
    shared_error: bool


class _Visit(NamedTuple):
    """A node, with the rows of a batch that reach it."""

    node: TgNode
    batch: _Batch
    branch: NodeRows
    depth: int = 0
    trial: TgNode | None = None  # its parent, if that is on trial

    def places(self, branch: NodeRows | None = None) -> NDArray[np.int32]:
        rows = self.branch if branch is None else branch
        return np.asarray(self.batch.search.splitter.indices(rows.start, rows.stop))

    def passing(self, test: Candidate) -> NodeRows:
        return self.batch.search.split(self.branch, Split(test), final=True)[0]

    def candidate(self, layout: QueryPack, index: int) -> Candidate:
        return layout.candidate(index, False, self.branch.scope.types)


class Tg:
    """TG (Driessens, Ramon and Blockeel, 2001): grows a tree from a stream of examples.

    For each candidate test, a leaf keeps the count and the sum of the targets that pass it, beside those of all its
    targets and their squares. Once it has a minimal sample, it takes the test that lowers the variance most, if

        (n_yes σ²_yes + n_no σ²_no) / n

    is significantly below its own σ² by an F-test.
    """

    def __init__(self, tree_learner: TreeLearner, settings: TgSettings, stream: Stream) -> None:
        self.tree_learner, self.settings, self.stream = tree_learner, settings, stream
        self._criterion = Criterion(Measure.SQUARES, least_mass=tree_learner.settings.min_leaf - 0.5)._asdict()
        self._leaves = 1 + sum(node.is_split for node in stream.root.walk())

    def learn(
        self, examples: Examples, rows: Rows, targets: Column, shared_error: bool = False, groups: Rows | None = None
    ) -> None:
        """Take in more of the stream. If the targets have a `shared_error`, a jump in them shows no drift.

        Rows with the same number in `groups` are one piece of evidence. By default, those are the rows of an episode.
        """
        episodes = np.asarray(examples.column("owner"))[rows]
        if groups is not None:
            episodes = groups
        elif np.any(examples.column("step")):  # a file need not say which decisions belong together
            episodes = np.asarray(examples.column("episode"))[episodes]
        targets, ends, start = np.asarray(targets, np.float64), np.flatnonzero(np.diff(episodes)) + 1, 0
        largest = min(LARGEST_BATCH, self.settings.window or LARGEST_BATCH)
        while start < len(rows):
            stop = start + min(max(self.stream.seen // 8, SMALLEST_BATCH), largest)
            # The parts of an episode would pass for independent episodes.
            whole = int(ends[ends >= stop].min(initial=len(rows))) if len(ends) else stop
            whole = whole if groups is None else len(rows)
            part = slice(start, start := whole if whole - start <= largest else stop)
            search = SplitSearch(self.tree_learner.language, examples, rows[part], self.tree_learner.jobs)
            self.stream.seen += len(search.rows)
            self._revise_values(search, examples)
            search.allow(self.tree_learner.settings.lookahead, self.stream.values)
            centre, numbered = float(targets[part].mean()), np.unique(episodes[part], return_inverse=True)[1]
            search.set_statistics([ones(len(search.rows)), targets[part] - centre])
            batch = _Batch(search, targets[part], numbered, centre, shared_error)
            waiting = [_Visit(self.stream.root, batch, search.root())]
            for visit in waiting:
                waiting += self._visit(visit)

    def _visit(self, visit: _Visit) -> list[_Visit]:
        """Let a node learn from its rows, and pass them on to its children."""
        node, batch, branch, depth, _ = visit
        layout, test = self._update(visit), node.test
        parts = batch.search.split(branch, Split(test)) if test else ()
        if parts and layout:
            count, total = batch.search.totals(parts[0])
            node.own = node.own[0] + count, node.own[1] + total + (batch.centre - node.moments.origin) * count
        if layout and node.moments.count >= self._min_sample(node, depth):
            self._review(visit, layout)
        if node.test is not test:
            if test:  # the old children have taken over its results
                branch.pack_results, branch.current = (), False
            parts = batch.search.split(branch, Split(node.test)) if node.test else ()
        branch.pack_results, trial = (), node if node.on_trial else None
        children = zip(node.children, parts, strict=True)
        return [_Visit(child, batch, part, depth + 1, trial) for child, part in children if len(part)]

    def _window(self) -> float:
        return self.settings.window or max(SHORTEST_WINDOW, WINDOW_SHARE * self.stream.seen)

    def _revise_values(self, search: SplitSearch, examples: Examples) -> None:
        """Now and then, bring the constants and thresholds up to date."""
        stream, most_constants = self.stream, self.tree_learner.settings.max_constants
        if stream.seen < min(RESAMPLING * stream.sampled, stream.sampled + self._window()):
            return
        share = min((stream.seen - stream.sampled) / min(stream.seen, self._window()), 1)
        rows = np.ascontiguousarray(np.asarray(search.rows)[:: math.ceil(len(search.rows) / SAMPLED_ROWS)])
        stream.numbers = mixed_numbers(
            stream.numbers or {}, SplitSearch(self.tree_learner.language, examples, rows), share
        )
        # A change costs every node its sums, so one that is not urgent waits until the stream has doubled.
        due, values = stream.seen >= 2 * stream.changed, dict(stream.values)
        for place, found in search.constants(most_constants).items() if due else ():
            values[place] = revised_constants(values.get(place, ()), found, most_constants)
        for place, numbers in stream.numbers.items():
            values[place] = revised_thresholds(values.get(place, ()), numbers, self.settings.thresholds, due)
        if values != stream.values:
            stream.values, stream.changed = values, stream.seen
            for node in stream.root.walk():
                node.passed = None
        stream.sampled = stream.seen

    def _update(self, visit: _Visit) -> QueryPack | None:
        """Add a batch to a node's statistics. The result lists its candidates, if it keeps statistics for them."""
        node, batch, places = visit.node, visit.batch, visit.places()
        new = Moments.of(batch.targets[places], batch.episodes[places])
        drifted = not batch.shared_error and node.moments.has_drifted(new)
        kept = 0.0 if drifted else math.exp((node.updated - self.stream.seen) / self._window())
        node.weight = kept * node.weight + new.count
        earlier = node.value - new.mean if abs(node.value - new.mean) > self._resolution(new) else 0
        node.value = new.mean + earlier * (1 - new.count / node.weight)
        node.examples, node.updated = node.examples + len(places), self.stream.seen
        if not (self.settings.undo if node.is_split else self._has_room(visit)):
            node.moments, node.passed = node.moments.added(kept, new), None
            return None
        pack_results = batch.search.pack_results(visit.branch)
        layout, order = _layout(tuple((results.pack, results.retired) for results in pack_results))
        if node.passed is None:
            node.passed, kept = np.zeros(len(order)), 0.0
        node.moments = node.moments.added(kept, new)
        sums = np.concatenate([np.empty(0), *(results.sums.as_array() for results in pack_results if results.sums)])[
            order
        ]
        sums[1::2] += (batch.centre - node.moments.origin) * sums[::2]
        node.passed, node.own = kept * node.passed + sums, (kept * node.own[0], kept * node.own[1])
        return layout

    def _resolution(self, moments: Moments) -> float:
        """The difference between targets that may be rounding, in them or in the splitter's sums."""
        root = self.stream.root.moments
        return 1e-13 * abs(moments.mean) + 1e-11 * (root.greatest - root.least)

    def _has_room(self, visit: _Visit) -> bool:
        limits, leaves = self.tree_learner.settings, self._leaves + bool(visit.trial and visit.trial.on_trial)
        return leaves < (limits.max_leaves or DEFAULT_LEAVES) and visit.depth != limits.max_depth

    def _min_sample(self, node: TgNode, depth: int) -> float:
        first = self.settings.min_sample
        least = min(first, SMALLEST_SAMPLE)
        if not node.is_split and self.stream.seen - node.made > RARE * first:
            return least  # old examples fade, so a leaf that few reach would never have more
        return max(first * self.settings.sample_decay**depth, least) * (UNDO_SAMPLES if node.is_split else 1)

    def _review(self, visit: _Visit, layout: QueryPack) -> None:
        """Split a leaf if a test is significant. Do the same to an inner node if one is far better than its own."""
        node, moments = visit.node, visit.node.moments
        weights, _ = layout.weights(frozenset(), visit.branch.scope.spent(self.tree_learner.language.bias.modes))
        _, gain, index = best_flag(node.passed, weights, [moments.count, moments.total], self._criterion)
        own = moments.gain(*node.own) if node.is_split else 0.0
        least_variance = max(self.tree_learner.settings.min_variance, self._resolution(moments) ** 2)
        varied = moments.squares > moments.count * least_variance
        if varied and own < UNDO_BELOW * gain and self._is_significant(visit, layout, index, own):
            self._split(visit, layout, index)
            for accepted in filter(None, (visit.trial, node)):
                if accepted.on_trial:
                    accepted.on_trial, self._leaves = False, self._leaves + 1
                    self.tree_learner.on_split()
        elif node.is_split:
            # Taking the rows as independent errs here towards keeping the split.
            idle = not varied or f_test(own, moments.squares, moments.count) > IDLE
            if idle and not any(child.is_split for child in node.children):
                self._undo(node)
        elif varied and self._is_due_a_trial(visit):
            # Which of two actions is better may show in no single test, but only in a second one below it.
            if node.trials % 2 == 0 or index < 0:
                index = self._even_test(visit, layout, weights)
            if index >= 0:
                self._split(visit, layout, index)
                node.trials += 1

    def _is_significant(self, visit: _Visit, layout: QueryPack, index: int, own: float) -> bool:
        """Whether chance cannot explain what a candidate gains beyond the node's `own` gain."""
        node, moments = visit.node, visit.node.moments
        assert node.passed is not None
        counts, (count, total) = node.passed[::2], node.passed[2 * index : 2 * index + 2].tolist()
        # The best of many candidates looks better than it is (Bonferroni).
        dividing = int(np.count_nonzero((counts > 0) & (counts < moments.count - 1e-6)))
        level = self.settings.significance / max(dividing, 1)

        def holds(alike: float) -> bool:
            """Whether it is significant after Moulton's correction. `alike` is its correlation within an episode."""
            effect = 1 + alike * (moments.design_effect - 1)
            return (
                moments.count / effect >= min(self.settings.min_sample, SMALLEST_SAMPLE)
                and f_test(moments.gain(count, total) - own, moments.squares, moments.count / effect) <= level
                # A few rare rewards can fool the F-test, and so would start a tree where there is only noise.
                and (self._leaves > 1 or moments.chance_of(count, total) ** (1 / effect) <= level)
            )

        if not holds(0) or holds(1) or node.test:  # trying the candidate would disturb the children's rows
            return holds(1)
        episodes, passing = visit.batch.episodes, visit.passing(visit.candidate(layout, index))
        return holds(likeness(episodes[visit.places()], episodes[visit.places(passing)], count / moments.count))

    def _is_due_a_trial(self, visit: _Visit) -> bool:
        """Each trial lasts longer than the one before, so that a weak effect shows in the end."""
        waited = visit.node.examples >= PATIENCE * self.settings.min_sample * (visit.node.trials + 1) ** 2
        return waited and not visit.trial and self._leaves < TRIAL_LEAVES

    def _even_test(self, visit: _Visit, layout: QueryPack, weights: Column) -> int:
        """The next candidate to put on trial: those on the action first, and of those the most even. -1 for none."""
        node, reads = visit.node, self.tree_learner.language.compiler.reads
        assert node.passed is not None
        smaller = np.minimum(node.passed[::2], node.moments.count - node.passed[::2]) * weights

        def rank(index: int) -> tuple[bool, float]:
            return all("action" not in reads(one) for one in visit.candidate(layout, index).literals), -smaller[index]

        ranked = sorted(np.flatnonzero(smaller > self._criterion["least_mass"]).tolist(), key=rank)
        return ranked[node.trials // 2 % len(ranked)] if ranked else -1

    def _split(self, visit: _Visit, layout: QueryPack, index: int) -> None:
        """Put a candidate on trial. The new leaves' values come from before this batch, which has yet to reach them."""
        node, batch, moments = visit.node, visit.batch, visit.node.moments
        assert node.passed is not None
        self._undo(node)
        node.test, node.on_trial = visit.candidate(layout, index), True
        count, total = node.own = float(node.passed[2 * index]), float(node.passed[2 * index + 1])
        yes = np.array([count, total + count * (moments.origin - batch.centre)])
        yes -= batch.search.totals(visit.passing(node.test))
        both = np.array([moments.count, moments.count * (moments.mean - batch.centre)])
        both -= batch.search.totals(visit.branch)
        node.children = tuple(
            TgNode(batch.centre + total / weight, weight, updated=self.stream.seen, made=self.stream.seen)
            if weight > 1e-3
            else TgNode(node.value, made=self.stream.seen)
            for weight, total in (yes.tolist(), (both - yes).tolist())
        )

    def _undo(self, node: TgNode) -> None:
        self._leaves -= sum(inner.is_split for inner in node.walk())
        self.stream.undone += node.is_split
        node.test, node.children, node.on_trial = None, (), False

    def tree(self, labels: tuple[Term, ...] = ()) -> Tree:
        """The tree so far. With two labels, the targets were 0 for the first and 1 for the second."""
        grown, nodes, following = list(self.stream.root.walk()), [], 1
        span = grown[0].moments.greatest - grown[0].moments.least
        for node in grown:
            count, value = node.examples, rounded(node.value, span)
            sums = (float(count), count * node.moments.squares / (node.moments.count or 1))
            if labels:
                sums, value = (count * (1 - value), count * value), int(value > 0.5)
            links = (node.test.literals, following, following + 1) if node.test else ((), 0, 0)
            nodes.append(Node(value, count, *links, sums))
            following += len(node.children)
        tree = Tree(self.tree_learner.language.bias.root, tuple(nodes), labels)
        return tree.collapsed({index for index, node in enumerate(grown) if node.on_trial}).simplified()


@lru_cache(maxsize=1024)
def _layout(pack_results: tuple[tuple[QueryPack, frozenset[Instance]], ...]) -> tuple[QueryPack, NDArray[np.intp]]:
    """A node's candidates in an order that is the same for every batch, and where this batch has their sums."""
    found, offset = {}, 0
    for pack, retired in pack_results:
        for instance, family, start in zip(pack.instances, pack.families, pack.starts[0], strict=False):
            if instance not in retired:
                places = 2 * (offset + start) + np.arange(2 * len(family.flags))
                found[len(instance.given), instance.given] = instance, family, places
        offset += pack.flag_count
    ordered = [found[key] for key in sorted(found)]
    layout = QueryPack(0, [instance for instance, _, _ in ordered], [family for _, family, _ in ordered])
    return layout, np.concatenate([np.arange(0), *(places for _, _, places in ordered)])


def grow_stream(
    tree_learner: TreeLearner,
    settings: TgSettings,
    examples: Examples,
    rows: Rows,
    targets: Column,
    labels: tuple[Term, ...] = (),
) -> Tree:
    """The tree from one pass over the rows, in their order."""
    tg = Tg(tree_learner, settings, Stream())
    tg.learn(examples, np.asarray(rows, np.int32), np.asarray(targets, np.float64))
    return tg.tree(labels)
