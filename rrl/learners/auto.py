"""The default learner, which chooses its teacher."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rrl.config.sections import GradientSettings
from rrl.experience import race
from rrl.experience.decisions import Decisions
from rrl.experience.paired_race import RANDOM, PairedRace
from rrl.job import current_job
from rrl.learners.gradient.budgeted import FINAL_SHARE
from rrl.learners.gradient.learner import LEAST_STEPS, STUDENT_LEAVES, Gradient
from rrl.learners.gradient.state import GradientState
from rrl.learners.imitation.routes import MOST_DECISIONS, Routes
from rrl.learners.imitation.trials import Trials
from rrl.learners.learner import Metrics
from rrl.logic.priority_list import size_in_leaves
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.trees.list_learner import imitating_lists
from rrl.worlds.world import Outcome, Player

# Credit in a long game is so noisy that it pays to play more, and a large budget allows more and bolder steps.
LONG_GAME, LONG_STEPS = 600, 9_000_000  # decisions of a random game, and the default budget from there on
LONG_RUN, LONG_LEAVES = 2_500_000, 64
LONG_SETTINGS = GradientSettings(rounds=120, step_size=3.0, entropy=0.002, students=4, pool=20_000)
LISTS, LIST_ROWS, LIST_WORK = 4, 20_000, 6e8  # students that are lists, and the most that each may take
RANDOM_TRIAL, RARELY = 20_000, 0.02  # decisions, and a share of their episodes
GROWN_LEAVES = (128, 512)
CLEARLY_LESS = 0.05  # of the teacher's lead over random play


@dataclass
class AutoState(GradientState):
    """The state of the gradient learner, and what came before it."""

    lessons: int = 0  # rounds of imitation so far
    is_boosting: bool = False
    given: Tree | None = None  # the incumbent when those rounds began
    findings: dict[str, Any] = field(default_factory=dict)  # about the incumbent
    obstacle: str = ""
    ceiling: int = 0  # a budget that is lower than the default one, if there is any


class Auto(Gradient[AutoState]):
    """Learns a priority list from a teacher that searches the problem's states, and stops if nothing is left to gain.

    Otherwise the gradient learner takes over. Lists then race with its trees, and the winner with the best so far.
    """

    STATE = AutoState
    READS = Gradient.READS - {"gradient"} | {"learning.discount"}

    def default_steps(self) -> int:
        sample = self.random_episodes()
        is_long_game = sample[0].teams > 1 and sum(one.steps for one in sample) >= LONG_GAME * len(sample)
        usual = LONG_STEPS if is_long_game else self.steps_for(sample) + MOST_DECISIONS // 2
        return self.affordable(usual)

    @property
    def settings(self) -> GradientSettings:
        return (
            LONG_SETTINGS
            if self.problem.has_teams and self.steps - self.state.earlier >= LONG_RUN
            else GradientSettings()
        )

    @property
    def budget(self) -> int:
        return self.steps - int(FINAL_SHARE * (self.steps - self.state.earlier))

    @property
    def student_count(self) -> int:
        return self.settings.students + LISTS

    @property
    def student_leaves(self) -> int:
        return LONG_LEAVES if self.settings is LONG_SETTINGS else STUDENT_LEAVES

    def advance(self) -> Metrics:
        self.steps = self.state.ceiling or self.steps
        return super().advance() if self.state.is_boosting else self.imitate()

    def start_from(self, policy: Tree | Player | Examples) -> None:
        super().start_from(policy)
        self.state.given = self.state.incumbent

    def extend(self, steps: int) -> None:
        state, was_short = self.state, not self.state.ceiling and self.steps < 2 * MOST_DECISIONS
        proof = self.findings().get("optimal_on", {})
        if proof.get("proved") and proof["share"] == 1:
            self.steps = steps
            return
        if state.is_boosting and self.policy() != state.incumbent:
            state.findings = self._about_the_problem()
        super().extend(steps)
        state.given, state.lessons, state.ceiling = state.incumbent, 0, 0
        vars(self).pop("_routes", None)
        if not was_short:  # the same search would find the same
            self.begin_boosting()
        else:
            state.is_boosting = False

    def findings(self) -> dict[str, Any]:
        state = self.state
        if not state.is_boosting or self.policy() == state.incumbent:
            return {"route": "given", **state.findings, "boosted": state.is_boosting}
        return {**self._about_the_problem(), "route": "gradient", "obstacle": state.obstacle}

    def _about_the_problem(self) -> dict[str, Any]:
        """The findings that hold for any policy."""
        return {key: found for key, found in self.state.findings.items() if key in ("teacher", "look_alikes")}

    def teacher(self) -> Player | None:
        return super().teacher() if self.state.is_boosting else None

    @cached_property
    def _routes(self) -> tuple[Routes, Iterator[Metrics]]:
        """With the rounds that the state has already seen done again."""
        budget = min((self.steps - self.state.earlier) // 2, MOST_DECISIONS)
        trials = Trials(self.problem, self.named_rivals(), budget, self.seed)
        routes = Routes(self.problem, self.tree_learner, trials, self.state.given)
        rounds = routes.rounds()
        for _ in range(self.state.lessons):
            next(rounds)
        return routes, rounds

    def imitate(self) -> Metrics:
        state, (routes, rounds) = self.state, self._routes
        metrics = next(rounds, None)
        state.lessons += 1
        state.decisions, state.leader = state.earlier + routes.trials.decisions, routes.best
        if metrics:
            return metrics
        state.episodes += len(routes.trials.played)
        state.rewarded |= routes.is_rewarded
        state.findings, state.obstacle, state.leader = routes.findings, routes.obstacle, None
        if routes.best and routes.is_settled:
            state.entrants, state.finished = [race.RacedTree(routes.best)], True
            return {"phase": "check", "leaves": routes.best.leaves}
        state.incumbent = routes.best
        if routes.findings.get("look_alikes"):
            current_job().tell(
                "the bias lacks a test, and the report will show where; the gradient learner tries first"
            )
        if routes.is_promising and self.has_default_budget:
            self.steps = state.ceiling = min(self.steps, state.decisions + LEAST_STEPS)
        self.begin_boosting()
        return self.boost()

    def begin_boosting(self) -> None:
        state = self.state
        state.is_boosting, outcomes = True, self.random_trial() if state.incumbent or state.sizes else []
        paid = sum(one.result == "win" or one.total_reward > 0 for one in outcomes)
        if outcomes and 2 * paid >= len(outcomes):
            state.admitted = len(state.sizes)  # no curriculum is needed, and the small starts might mislead
        is_lost = paid <= RARELY * len(outcomes)
        if state.incumbent and (state.incumbent != state.given or not state.trees) and (state.given or is_lost):
            self.warm_up()
        state.earlier = state.decisions

    def random_trial(self) -> list[Outcome]:
        room = min((self.steps - self.state.decisions) // 20, RANDOM_TRIAL)
        return self.try_out(Player(), room, purpose=("random",)).outcomes

    def student(self, number: int) -> list[Tree]:
        if number < self.settings.students:
            return super().student(number)
        pool, decisions = self.state.pool, Decisions(self.state.pool)
        scores = np.asarray(self.problem.predictor.values(self.state.trees, pool, decisions.rows))
        tree_learner = replace(self.inventive_learner, seed=self.seed_for("list"))
        work = min(LIST_WORK, 300.0 * (self.steps - self.state.earlier))
        lists = imitating_lists(tree_learner, pool, decisions.preference_regrets(scores), LIST_ROWS, work)
        return lists or super().student(number)[:1]

    def final(self, winner: Tree) -> Tree:
        """The winner, or a larger tree where the sum of trees is clearly better."""
        for leaves in () if self.config.induction.max_leaves else GROWN_LEAVES:
            if not self.lags(winner):
                break
            pool = self.practise(Player.of(*self.state.trees), LONG_SETTINGS.pool, f"teacher {leaves}")
            pool.extend(self.practise(Player.of(winner), LONG_SETTINGS.pool, f"student {leaves}"))
            sizes = self.distilled(self.state.trees, pool, leaves) if len(pool) else [winner]
            grown = [sizes[len(sizes) // 2].simplified(), sizes[-1].simplified()]
            winner = self.race([winner, *grown], (self.steps - self.state.decisions) // 3)
        return super().final(winner)

    def finalists(self, incumbent: Tree, winner: Tree) -> list[Tree]:
        """Only a policy that the user gave is held on to. Among the run's own, a tie goes to the smaller."""
        both = [incumbent, winner]
        return both if self.state.given else sorted(both, key=size_in_leaves)

    def lags(self, tree: Tree) -> bool:
        room = (self.steps - self.state.decisions) // 3
        paired = PairedRace(
            self.problem, self.seed_for("lag", tree.leaves), rivals=self.named_rivals(), most_decisions=room
        )
        names = paired.enter({"policy": tree, "teacher": Player.of(*self.state.trees)})
        lags = paired.best(names) == "teacher"
        if lags:
            paired.best([RANDOM])
            own, taught, plain = map(paired.fitness, (*names, RANDOM))
            lags = taught - own > CLEARLY_LESS * abs(taught - plain)
        self.account(paired.played)
        return lags
