"""Learns a small policy from a teacher: a priority list, or a tree where no list keeps up."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rrl.compiler.language import Language
from rrl.learners.imitation.teacher import Teacher
from rrl.logic.tree import Node, Tree
from rrl.seeds import derive_seed
from rrl.trees.arrays import Floats
from rrl.trees.invented import Inventions, tests_of
from rrl.trees.learner import TreeLearner
from rrl.trees.list_learner import ListSample
from rrl.trees.list_search import PRICES, Judged, ListSearch, front
from rrl.trees.thorough import ThoroughTreeLearner

CLOSE = 0.005  # of the regret of random play: a policy with no more keeps up, if its results are as good too
# The rows of the sample, the work of finding features, and the work of the search.
_STAGES = ((2500, 3e7, 8e8), (10_000, 8e7, 6e8), (24_000, 1.5e8, 6e8))
_ROW, _QUESTION = 60, 2000  # the work of judging a list on one row, and of asking Prolog
_RIVALS, _GROWN_LEAVES = 4, 1024


class _Lesson(NamedTuple):
    """How one stage weighs the teacher's states, and how much it may do."""

    weights: Floats
    rows: int
    feature_work: float
    work: float
    stage: int


class Student:
    """Looks for the smallest list without regret. While regret remains, it fits the states of its own mistakes too."""

    def __init__(
        self, teacher: Teacher, tree_learner: TreeLearner, inventions: Inventions, given: Tree | None = None
    ) -> None:
        """A `given` policy competes with the lists."""
        self.teacher, self._tree_learner = teacher, tree_learner
        self._inventions, self._invented = inventions, tests_of(filter(None, [given]))
        self.sample: ListSample | None = None  # the last
        # Where chances are estimated, the smallest gains are noise.
        self._prices = PRICES if teacher.graph.is_exact else PRICES[:-1]
        blank = Tree(tree_learner.language.bias.root, (Node(0.0),))
        self.tried = [self.judged(tree) for tree in (blank, given) if tree]

    def judged(self, tree: Tree) -> Judged:
        return Judged(self.teacher.regret(tree), tree.leaves - 1 + len(tree.literals()), tree)

    def best(self) -> Judged:
        """The smallest without regret, or else the smallest that keeps up, or else the one of least regret and size."""
        cheapest = min(self.tried, key=lambda one: one.cost(self._prices[-1]))
        if not cheapest.regret:
            return cheapest
        return next(filter(self.keeps_up, front(self.tried)), cheapest)

    def keeps_up(self, policy: Judged) -> bool:
        return not policy.regret or (policy.regret <= CLOSE and self.teacher.is_matched_by(policy.tree))

    def optimal(self) -> list[Tree]:
        """A few policies without regret, the smallest first."""
        found = sorted((one for one in self.tried if not one.regret), key=lambda one: one.size)
        return list(dict.fromkeys(one.tree for one in found))[:_RIVALS]

    def rivals(self) -> list[Tree]:
        """Those that might be best on other starts than the teacher's: the best at each price, the smallest first."""
        found = [self.best(), *(min(self.tried, key=lambda one: one.regret + price * one.size) for price in PRICES)]
        smallest = sorted(found, key=lambda one: one.size)
        return list(dict.fromkeys([*(one.tree for one in smallest), *self.optimal()[:2]]))

    def rounds(self, stages: int | None = None, may_grow: bool = False) -> Iterator[Judged]:
        """The best policy after each step. A tree that `may_grow` serves only starts like the teacher's."""
        teacher = self.teacher
        weights = taught = _shares(teacher.visits(teacher.optimal))
        for stage, (rows, feature_work, work) in enumerate(_STAGES[:stages]):
            before = self._least_regret if stage else self.tried[0].regret  # a given policy may be larger than need be
            if not before:
                return
            lesson = _Lesson(weights, rows, feature_work, work, stage)
            if not (stage and self._inventions):
                yield from self._search(lesson)
            if self._inventions:
                # Even without regret: on small instances, a long chain of tests can do the job of a closure.
                known = len(self._invented)
                yield from self._search(lesson, self._inventions.everything())
                self._invented = list(dict.fromkeys([*self._invented, *tests_of(self.rivals())]))
                if self._least_regret and len(self._invented) > known:  # they may serve in longer features too
                    yield from self._search(lesson)
            if self._least_regret > 0.8 * before:
                break
            taken = teacher.choices(self.best().tree)
            mistakes = np.bincount(teacher.graph.decisions.owner, teacher.mistakes(taken))
            weights = 2 * taught + _shares(teacher.visits(taken)) + _shares(mistakes)
        if may_grow and not self.keeps_up(self.best()):
            self._grow(taught)
            yield self.best()

    def _search(self, lesson: _Lesson, wider: Language | None = None) -> Iterator[Judged]:
        """Among lists of the tests that are admitted so far, and short features of a `wider` language."""
        seed, teacher = derive_seed(self._tree_learner.seed, "stage", lesson.stage), self.teacher
        tree_learner = replace(self._tree_learner, language=self._inventions.admitting(self._invented), seed=seed)
        self.sample = ListSample(
            tree_learner,
            teacher.graph.examples,
            teacher.regrets,
            lesson.weights,
            lesson.rows,
            lesson.feature_work,
            wider,
        )
        search, earlier = ListSearch(self.sample.fit, self._judge, seed), self.tried
        for _ in search.run(lesson.work, self._prices[-2:] if lesson.stage else self._prices):
            self.tried = [*earlier, *search.tried.values()]
            yield self.best()

    @property
    def _least_regret(self) -> float:
        return min(one.regret for one in self.tried)

    def _judge(self, tree: Tree) -> tuple[float, float]:
        machine = self._tree_learner.language.compiler.machine
        before, regret = machine.questions, self.teacher.regret(tree)
        return regret, _ROW * len(self.teacher.regrets) + _QUESTION * (machine.questions - before)

    def _grow(self, taught: Floats) -> None:
        """Try a tree that tells the optimal actions from the others in all the teacher's states, however large."""
        teacher, settings, best = self.teacher, self._tree_learner.settings, self.best()
        decisions = teacher.graph.decisions
        rows = decisions.rows[(taught[decisions.owner] > 0) & (decisions.total(teacher.regrets) > 0)]
        settings = replace(settings, max_leaves=settings.max_leaves or _GROWN_LEAVES, pruning="none")
        tree_learner = ThoroughTreeLearner(
            self._inventions.admitting(self._invented), settings, self._tree_learner.jobs
        )
        tree = tree_learner.regression(teacher.graph.examples, rows, (teacher.regrets[rows] == 0).astype(np.float64))
        grown = self.judged(tree)
        if self.keeps_up(grown) or grown.regret < best.regret / 2:
            # It has earned its size, so that counts as only just above the lists'.
            self.tried.append(grown._replace(size=max(one.size for one in front(self.tried)) + 1))


def _shares(amounts: Floats) -> Floats:
    return amounts / (amounts.sum() or 1)
