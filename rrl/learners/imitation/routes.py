"""The teachers that need no gradient, in the order that they are tried, and when one is enough."""

import math
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rrl.errors import InputError
from rrl.experience import estimates, sizes
from rrl.learners.imitation import claims, searching
from rrl.learners.imitation.look_alikes import look_alikes
from rrl.learners.imitation.student import Student
from rrl.learners.imitation.teacher import Teacher
from rrl.learners.imitation.trials import Trials, all_arrive
from rrl.learners.learner import Metrics
from rrl.logic.priority_list import with_a_last_resort
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.search.explorer import Explorer, Limits, Start
from rrl.search.graph import StateGraph
from rrl.trees.invented import Inventions
from rrl.trees.learner import TreeLearner
from rrl.worlds.world import FEW_SAMPLES, Outcome, Player

MOST_DECISIONS = 400_000  # of all these routes together
ENUMERATION = Limits(states=40_000, facts=2_000_000, work=12_000_000, decisions=200_000)
SEARCH = Limits(states=100_000, facts=4_000_000, work=12_000_000, decisions=150_000)
_LAST_RESORTS = 10  # that are tried
_FINE = 200  # samples of an action, where there is time for so many


class Enumeration(NamedTuple):
    """The starts that were drawn, and those of them whose states were all expanded."""

    explorer: Explorer
    starts: list[Start]
    fitting: list[Start]

    @property
    def is_whole(self) -> bool:
        return len(self.fitting) == len(self.starts)

    @property
    def covers_sizes(self) -> bool:
        return max(start.size for start in self.fitting) == self.starts[-1].size


class Routes:
    """Tries the exact teacher on the configured starts, then on smaller sizes, and then a teacher by search.

    Its rounds depend only on the problem, the seed and the budget, so a run that is resumed does them again.
    """

    def __init__(self, problem: Problem, tree_learner: TreeLearner, trials: Trials, given: Tree | None) -> None:
        """`given` is the policy that the run starts from."""
        self._problem, self._tree_learner, self.trials = problem, tree_learner, trials
        self._given = given
        self.best: Tree | None = given
        self.findings: dict[str, Any] = {}  # about `best`, for the report
        self.obstacle = ""  # why no exact teacher serves the configured starts
        self.is_settled = False  # there is nothing left to gain
        self.is_rewarded = False  # some teacher has seen a reward
        self._arrives = False  # `best` reached the goal in every episode of its trial

    @property
    def is_promising(self) -> bool:
        """Whether `best` is optimal on its teacher's states, and is not known to fail on the others."""
        return self.findings.get("regret") == 0 and (self._arrives or not self._problem.world.has_goal)

    def rounds(self) -> Iterator[Metrics]:
        self.obstacle = claims.obstacle(self._problem)
        if self.obstacle:
            return
        with self.trials:
            found = self._careful_enumeration()
            if found.fitting:
                yield from self._exact(found)
            else:
                is_cut = found.explorer.limits.decisions < ENUMERATION.decisions
                self.obstacle = "the starts reach too many states to enumerate" + " within --steps" * is_cut
                yield from self._smaller()
            if not self._arrives and not self.is_settled and self._suits_search(found.explorer):
                yield from self._searched()

    def _enumeration(self, explorer: Explorer) -> Enumeration:
        return Enumeration(explorer, *explorer.enumerate_from_starts(self.trials.seed_for("starts")))

    def _careful_enumeration(self) -> Enumeration:
        """It starts again if the order of facts turns out to matter, or if there is time for more samples."""
        problem, trials = self._problem, self.trials
        found = self._enumeration(trials.explorer(problem, ENUMERATION))
        if ordered := bool(found.fitting) and found.explorer.space.order_matters():
            found = self._enumeration(trials.explorer(problem, ENUMERATION, ordered=True))
        if not found.explorer.space.is_exact and found.explorer.work * _FINE / FEW_SAMPLES < ENUMERATION.work / 4:
            finer = self._enumeration(trials.explorer(problem, ENUMERATION, _FINE, ordered))
            return finer if finer.is_whole else found
        return found

    def _teacher(self, problem: Problem, explorer: Explorer, starts: Sequence[Start]) -> Teacher | None:
        """None if the graph has no choices, or is of a game that minimax does not solve."""
        assert problem.world.simulator
        if not any(start.state in explorer.expanded for start in starts):
            return None
        graph = StateGraph(explorer, starts)
        if graph.teams > 1 and not (graph.teams == 2 and graph.is_zero_sum):
            self.obstacle = "minimax needs two teams, of which one loses what the other gains"
            return None
        step_limit, agents = problem.world.simulator.step_limit, 1.0
        most = np.iinfo(np.int32).max
        if problem.has_teams:  # whose limit is in rounds
            cut = [one.steps for one in self.trials.play(None, problem) if one.end == "limit"]
            agents = max(estimates.mean(cut) / problem.config.teams.test_rounds, 1) if cut else graph.agents
            most = min(most, round(agents * problem.config.teams.test_rounds))
        start_sizes, places = np.unique(graph.start_sizes, return_inverse=True)
        limits = np.array([min(step_limit(size), most) for size in start_sizes.tolist()], dtype=np.int32)
        return Teacher(problem, graph, limits[places], agents)

    def _exact(self, found: Enumeration) -> Iterator[Metrics]:
        teacher = self._teacher(self._problem, found.explorer, found.fitting)
        if teacher is None:
            return
        student = Student(teacher, self._tree_learner, self._problem.inventions, self.best)
        yield from self._lessons(student, may_grow=found.covers_sizes)
        self.obstacle = claims.blind_spot(teacher)
        tree = None if self.obstacle else self._choice_by_teacher(student, found)
        is_confirmed = tree is not None and self._confirms(teacher, tree, found)
        is_general = False
        if tree is None or not is_confirmed:
            if tree and found.is_whole:
                self.obstacle = "real episodes went worse than the enumerated states foretold"
            tree = self.trials.raced([self.best, *student.rivals()])
            self._try(tree)
            if not (found.is_whole or self._arrives or self.obstacle) and self._problem.world.has_goal:
                tree, is_general = yield from self._from_every_state(teacher, tree)
        self._adopt(tree, student, {"route": "exact", "states": len(teacher.graph.states)})
        if self.obstacle:
            return
        if found.covers_sizes and teacher.is_whole(teacher.best) and all(one == Player() for one in self.trials.rivals):
            self.findings["teacher"] = teacher.figures(teacher.best)
        self.findings |= claims.optimal_on(teacher, tree, found.fitting, found.starts)
        self.is_settled = (is_confirmed and claims.is_near_optimal(teacher, tree)) or (
            not found.is_whole and self._is_enough(teacher, tree, is_general)
        )

    def _from_every_state(self, teacher: Teacher, tree: Tree) -> Generator[Metrics, None, tuple[Tree, bool]]:
        """The ways from a few small starts may never need a test that larger ones do, but other small states may.

        Returns the list that plays best, and whether it is all but optimal from each of those states.
        """
        student = Student(teacher.from_every_state(), self._tree_learner, self._problem.inventions, tree)
        yield from self._lessons(student, stages=1)
        tree = self.trials.raced([*student.rivals(), tree])
        # Rules that cover every small state may leave a large one to chance.
        if tree.leaves < (self._problem.config.induction.max_leaves or math.inf):
            tree = self.trials.raced([tree, *with_a_last_resort(tree)[:_LAST_RESORTS]])
        self._try(tree)
        return tree, student.teacher.regret(tree) <= claims.NEAR

    def _choice_by_teacher(self, student: Student, found: Enumeration) -> Tree | None:
        """None where the teacher's states are too few to decide."""
        best, given = student.best(), self.best
        if not found.is_whole:
            if not (found.covers_sizes and student.keeps_up(best)):
                return None
        elif given and student.teacher.graph.is_exact:
            if not student.teacher.prefers(best.tree, given):
                as_good = [tree for tree in student.optimal() if student.teacher.gains_no_less(tree, given)]
                return self.trials.best_when_larger([*as_good, given])
            given = None
        tree = best.tree if best.regret else self.trials.best_when_larger(student.optimal())
        return self.trials.raced([given, tree]) if given else tree

    def _confirms(self, teacher: Teacher, tree: Tree, found: Enumeration) -> bool:
        """Whether real play bears the teacher out. Failures that it does not foretell show that starts were missing."""
        outcomes = self._try(tree)
        may_fail = found.is_whole or teacher.graph.teams == 2 or teacher.best.success_rate < 0.999
        return claims.is_borne_out(teacher, tree, outcomes) and (self._arrives or may_fail)

    def _smaller(self) -> Iterator[Metrics]:
        """The two largest sizes that fit, since a list for one size may be wrong for the other parity."""
        fits: deque[tuple[sizes.Resized, Enumeration]] = deque(maxlen=2)
        limits = Limits(*(limit // 2 for limit in ENUMERATION))
        for resized in sizes.smaller(self._problem):
            try:
                found = self._enumeration(self.trials.explorer(resized.problem, limits))
            except InputError:  # a size that its author never meant
                continue
            limits = limits._replace(work=limits.work - found.explorer.work)
            if found.fitting:
                fits.append((resized, found))
            if not found.is_whole:
                break
        for resized, found in reversed(fits):
            if not self._arrives and (teacher := self._teacher(resized.problem, found.explorer, found.fitting)):
                language = resized.problem.language
                inventions = Inventions(language, self._problem.widest_bias)
                student = Student(teacher, replace(self._tree_learner, language=language), inventions)
                yield from self._lessons(student, stages=1)
                self._conclude(student, {"route": "smaller", "parameters": dict(resized.values)})

    def _suits_search(self, explorer: Explorer) -> bool:
        """With chance, a way that search finds may be luck, so it is only for rewards that random play never gets."""
        if not (self._problem.world.has_goal and explorer.is_cut) or any(one.team for one in explorer.space.states):
            return False
        if all(len(outcomes) == 1 for actions in explorer.expanded.values() for outcomes in actions):
            return True
        return not any(one.result == "win" or one.total_reward > 0 for one in self.trials.play(None))

    def _searched(self) -> Iterator[Metrics]:
        """It learns from the ways that were found and their neighbours, and again with the states of its own play."""
        explorer = self.trials.explorer(self._problem, SEARCH)
        starts = searching.solved_starts(explorer, explorer.draw_starts(self.trials.seed_for("starts")))
        teacher, student = self._teacher(self._problem, explorer, starts), None
        for _ in range(2):
            if not teacher or self.is_settled:
                return
            if student:
                searching.follow(explorer, teacher, student.best().tree, starts)
            else:
                searching.widen(explorer, teacher)
            if teacher := self._teacher(self._problem, explorer, starts):
                student = Student(teacher, self._tree_learner, self._problem.inventions, self.best)
                yield from self._lessons(student, stages=1)
                self._conclude(student, {"route": "search", "solved": len(starts)})

    def _lessons(self, student: Student, stages: int | None = None, may_grow: bool = False) -> Iterator[Metrics]:
        teacher, incumbent = student.teacher, self.best
        self.is_rewarded |= teacher.is_rewarded
        yield {"phase": "solve", "states": len(teacher.graph.states)}
        for best in student.rounds(stages, may_grow):
            self.best = incumbent or best.tree  # for a run that is interrupted
            figures = teacher.figures(teacher.result_of(best.tree))
            yield {"phase": "rules", **figures, "regret": float(f"{best.regret:.3g}"), "leaves": best.tree.leaves}
        self.best = incumbent

    def _conclude(self, student: Student, findings: dict[str, Any]) -> None:
        """After a teacher on other starts, or one that may be wrong, real play decides."""
        tree = self.trials.raced([self.best, *student.rivals()])
        if tree != self.best:
            self._adopt(tree, student, findings)
        self._try(tree)
        self.is_settled = self._is_enough(student.teacher, tree)

    def _adopt(self, tree: Tree, student: Student, findings: dict[str, Any]) -> None:
        teacher, self.best = student.teacher, tree
        self.findings = findings | {"regret": teacher.regret(tree)}
        if tree == self._given:
            self.findings["route"] = "given"
        if student.sample and not student.keeps_up(student.judged(tree)) and not teacher.graph.is_frontier.any():
            self.findings["look_alikes"] = look_alikes(teacher, student.sample, tree)

    def _try(self, tree: Tree) -> list[Outcome]:
        outcomes = self.trials.play(tree)
        self._arrives = all_arrive(outcomes)
        return outcomes

    def _is_enough(self, teacher: Teacher, tree: Tree, is_general: bool = False) -> bool:
        """Whether only the goal counts, and the tree always gets there, by ways that the teacher approves of.

        With rewards or a score, the gradient learner has something to go by, and may do better on the larger starts.
        A score alone is not enough against a list that `is_general`: all but optimal from every small state.
        """
        world = self._problem.world
        assert world.simulator
        is_guided = world.simulator.has_own_rewards or world.simulator.has_limit_reward
        is_guided |= world.has_score and not is_general
        return self._arrives and not is_guided and teacher.regret(tree) <= claims.NEAR
