"""A teacher: the regret of every action in a graph of states, and so of any policy."""

from copy import copy
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from rrl.logic.priority_list import is_priority_list, list_tree, rule_bodies
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.search.graph import StateGraph
from rrl.search.values import always_ends, best_within, q_values, timed_q_values
from rrl.trees.arrays import Floats, Ints

PATIENT = 0.99999  # the discount, unless the config has one: the return counts, and then fewer steps
HASTY = 0.99  # the discount by which states are weighed, and at which a wasted step has its regret
_LONGEST = 5000  # steps that a policy is followed
_REMEMBERED = 10_000_000  # values of rules on rows
_SLIGHT = 0.01  # of a return
ROUNDING = 1e-6  # of a return
_TIE = 1e-11  # of a value
CUT_OFF = 0.01  # of episodes: if the limit ends more, it may bear on what is best


class Result(NamedTuple):
    """What a policy is expected to reach in an episode. In a game, that is the mean over both seats."""

    success_rate: float
    loss_rate: float
    mean_return: float
    mean_steps: float
    mean_gain: float  # what the teacher maximises: the return, and any score that stands in for rewards
    turnover: float  # the same, with each gain and loss counted as positive
    unfinished: float  # the share that the limit ends


class Teacher:
    """Solves a graph of one team, or of two in a zero-sum game. An action's regret is 0 just if it is optimal."""

    def __init__(self, problem: Problem, graph: StateGraph, limits: Ints, agents: float = 1) -> None:
        """`limits` are by start, on the decisions of an episode, which the `agents` make in turn."""
        self.problem, self.graph, self.limits = problem, graph, limits
        assert problem.world.simulator
        self._values = lru_cache(maxsize=_REMEMBERED // len(graph.decisions.rows) + 1)(self._values_of)
        self.regret = lru_cache(self._regret_of)
        self.result_of = lru_cache(lambda tree: self.result(self.choices(tree)))
        self._gains = graph.rewards
        if graph.teams == 1 and not problem.world.simulator.has_own_rewards:
            scores = np.array([state.score for state in graph.states])
            self._gains = graph.rewards + scores[graph.targets] - scores[graph.decisions.owner[graph.edge_rows]]
        self.discount = problem.config.learning.discount if problem.config.is_set("learning.discount") else None
        self.regrets = self._regrets(
            self._patient if self.discount is None else min(self.discount ** (1 / agents), self._patient)
        )
        self.optimal = graph.decisions.evenly(self.regrets == 0)  # by row, the probability that the teacher takes it
        self.best = self.result(self.optimal)
        self.most: float | None = None  # that any policy can gain within the limit, if that is known and is the aim
        if self.is_by_return and not graph.is_frontier.any() and self.is_whole(self.best):
            self._heed_limit()

    def from_every_state(self) -> Teacher:
        """The teacher of the same graph, if an episode could start in any state that has an action."""
        graph = copy(self.graph)
        graph.starts = (np.diff(graph.row_starts) > 0) / len(graph.examples)
        return Teacher(self.problem, graph, np.full_like(self.limits, self.limits[self.graph.starts > 0].max()))

    def _heed_limit(self) -> None:
        """Where the limit on steps changes what is best, value each state by the steps that are left on reaching it."""
        self.most = best_within(self.graph, self._gains, self.limits)
        negligible = (_SLIGHT if self.is_endless else ROUNDING) * self.best.turnover
        if self.most is None or self.most - self.best.mean_gain <= negligible:
            return
        regrets = self._shortfalls(timed_q_values(self.graph, self._gains, self.limits, PATIENT))
        hurried = self.result(optimal := self.graph.decisions.evenly(regrets == 0))
        if self.is_whole(hurried) and hurried.mean_gain > self.best.mean_gain:
            self.regrets, self.optimal, self.best = regrets, optimal, hurried

    @cached_property
    def _patient(self) -> float:
        """A game that must end needs no hurry. Elsewhere a policy without any could put off its goal for ever."""
        return 1.0 if self.graph.teams == 2 and always_ends(self.graph) else PATIENT

    def _regrets(self, discount: float) -> Floats:
        def regrets_at(discount: float) -> Floats:
            return self._shortfalls(q_values(self.graph, self._gains, discount))

        if discount <= HASTY or discount == 1:
            return self._bounded(regrets_at(discount))
        # A loop is only a series of wasted steps, so those must weigh something.
        if self.graph.is_frontier.any():
            return self._bounded(regrets_at(HASTY))
        exact = regrets_at(discount)
        return np.where(exact > 0, np.maximum(exact, regrets_at(HASTY)), 0)

    def _shortfalls(self, values: Floats) -> Floats:
        best = self.graph.decisions.greatest(values)
        scale = np.abs(best)
        if self._gains.min() < 0:  # a value may be near 0 only because its parts cancel
            scale = np.maximum(scale, np.quantile(scale, 0.1))
            scale += self.graph.mean_by_row(np.abs(self._gains))
        return np.where(best - values > _TIE * scale, best - values, 0)

    def _bounded(self, regrets: Floats) -> Floats:
        """An action that leads out of the graph may be as good as any, so it is charged only a typical mistake."""
        graph = self.graph
        if not graph.is_frontier.any() or not regrets.any():
            return regrets
        ended = np.array([bool(state.ending) for state in graph.states])
        unknown = graph.mean_by_row(ended[graph.targets].astype(np.float64)) == 0
        return np.where(unknown, np.minimum(regrets, np.quantile(regrets[regrets > 0], 0.02)), regrets)

    def choices(self, tree: Tree) -> Floats:
        """By row, the probability that a greedy player of this tree takes it."""
        if is_priority_list(tree):  # the lists of a search share most of their rules
            matches = [self._values(list_tree(tree.root, [body])) for body in rule_bodies(tree)[:-1]]
            values = np.max([(len(matches) - place) * own for place, own in enumerate(matches)], axis=0)
        else:
            values = self._values(tree)
        return self.graph.decisions.evenly(values == self.graph.decisions.greatest(values))

    def _values_of(self, tree: Tree) -> Floats:
        return np.asarray(self.problem.predictor.values([tree], self.graph.examples, self.graph.decisions.rows))

    def visits(self, taken: Floats) -> Floats:
        """By decision, how often a policy must make it. In a game the opponent is half perfect and half random."""
        graph, total = self.graph, np.zeros(len(self.graph.examples))
        for team in range(graph.teams):
            own = graph.row_teams == team
            both = taken if graph.teams == 1 else np.where(own, taken, (self.optimal + self.graph.random) / 2)
            total += graph.visits(both, HASTY, 10**9, 0.02).by_state[: len(total)] * own[graph.decisions.starts]
        return total

    def mistakes(self, taken: Floats) -> Floats:
        """By row, the regret that a policy is expected to collect there."""
        return self.visits(taken)[self.graph.decisions.owner] * taken * self.regrets

    def _regret_of(self, tree: Tree) -> float:
        """As a share of random play's. It is 0 just if the tree is optimal in every state that it can reach."""
        return float(self.mistakes(self.choices(tree)).sum()) / self._random_regret

    @cached_property
    def _random_regret(self) -> float:
        return float(self.mistakes(self.graph.random).sum()) or 1.0

    @property
    def is_rewarded(self) -> bool:
        return bool(self._gains.any())

    def shortfall(self, tree: Tree) -> float:
        """How much more often than the teacher it fails. In a game, that is how much more often it loses."""
        own, best = self.result_of(tree), self.best
        return own.loss_rate - best.loss_rate if self.graph.teams == 2 else best.success_rate - own.success_rate

    def is_matched_by(self, tree: Tree) -> bool:
        """Whether it fails no more often, and is all but as good in its return or, with no rewards, in its steps."""
        own, best = self.result_of(tree), self.best
        assert self.problem.world.simulator
        if self.shortfall(tree) > 1e-6 or self.graph.teams == 2:
            return self.shortfall(tree) <= 1e-6
        is_quick = self.problem.world.simulator.has_own_rewards or own.mean_steps <= (1 + 2 * _SLIGHT) * best.mean_steps
        return is_quick and own.mean_gain >= best.mean_gain - _SLIGHT * abs(best.mean_gain)

    def loss(self, tree: Tree) -> float:
        """How much less one team gains than it could. Under a discount of the config's, only regret tells."""
        if self.discount is not None and not self.regret(tree):
            return 0.0
        return (self.best.mean_gain if self.most is None else self.most) - self.result_of(tree).mean_gain

    def prefers(self, tree: Tree, other: Tree) -> bool:
        return self.regret(tree) < self.regret(other) and self.gains_no_less(tree, other)

    def gains_no_less(self, tree: Tree, other: Tree) -> bool:
        """Where the plain return does not decide, that holds of any two."""
        if not self.is_by_return:
            return True
        return self.result_of(tree).mean_gain - self.result_of(other).mean_gain >= -1e-9 * self.best.turnover

    @property
    def is_by_return(self) -> bool:
        """Whether the aim is one team's plain return, and not a discounted one or a game's value."""
        return self.discount is None and self.graph.teams == 1

    @property
    def is_endless(self) -> bool:
        """Whether only the limit ever ends the teacher's episodes."""
        if self.best.unfinished <= 1 - CUT_OFF:
            return False
        return not self.graph.visits(self.optimal, HASTY, 10**9, 0.02).by_state[len(self.graph.examples) :].any()

    def is_whole(self, result: Result) -> bool:
        """Whether it is of whole episodes. Very long ones are not followed to their end."""
        return int(self.limits.max()) <= _LONGEST or result.unfinished < CUT_OFF

    def figures(self, result: Result) -> dict[str, float]:
        """Those that apply, under the names that `rrl evaluate` uses."""
        names = ["success_rate"] * self.problem.world.has_goal + ["loss_rate"] * (self.graph.teams == 2)
        return {name: float(f"{getattr(result, name):.7g}") for name in [*names, "mean_return", "mean_steps"]}

    def result(self, taken: Floats) -> Result:
        """Within the limit on an episode. In a game, it is against random play."""
        graph, results = self.graph, []
        ends = np.array([state.ending.result if state.ending else "" for state in graph.states])
        for team, sign in enumerate([1, -1][: graph.teams]):
            both = np.where(graph.row_teams == team, taken, self.graph.random)
            visits, unfinished = graph.visits(both, 1.0, np.minimum(self.limits, _LONGEST))
            rows = visits[graph.decisions.owner] * both
            ended = visits + graph.starts  # an episode may be over at its start
            wins, losses = (ended[ends == result].sum() for result in ("win", "loss")[::sign])
            paid, gained, turnover = (
                (rows * graph.mean_by_row(by_edge)).sum()
                for by_edge in (graph.rewards, self._gains, np.abs(self._gains))
            )
            results.append((wins, losses, sign * paid, rows.sum(), sign * gained, turnover, unfinished))
        return Result(*np.mean(results, axis=0).tolist())
