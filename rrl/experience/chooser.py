"""A player's choice in one decision at a time, with its reason."""

from collections.abc import Sequence
from typing import NamedTuple

from rrl.logic.priority_list import is_priority_list
from rrl.logic.tree import Tree
from rrl.policies.policy import NO_ADVICE, Decision
from rrl.problem.problem import Problem
from rrl.prolog.engine import in_turn
from rrl.worlds.world import Player, selector_for


class Choice(NamedTuple):
    """The action that a player takes in a decision, and why."""

    action: int  # the index of the one that the player takes
    tree: Tree | None = None  # none for a script or random play
    values: Sequence[float] = ()
    leaf: int = -1  # that gave the action its value; negative where the root tests fail
    rules: int = 0  # how many the tree has, if it is a priority list
    advised: bool = True  # false for random play


class Chooser:
    """Chooses as a player would in an episode. What depends only on the player is worked out once."""

    @in_turn
    def __init__(self, problem: Problem, player: Player) -> None:
        self._problem, self._player, self._tree = problem, player, player.policy.tree
        self._rules = self._tree.leaves if self._tree and is_priority_list(self._tree) else 0
        self._selector = selector_for(problem.predictor, [player], 0, 0)

    @in_turn
    def choice(self, decision: Decision, seed: int) -> Choice:
        if self._selector.forest is not self._problem.predictor.forest:  # it has forgotten its trees, to make room
            self._selector = selector_for(self._problem.predictor, [self._player], 0, 0)
        selector, tree = self._selector, self._tree
        advice = self._player.policy.advice(self._problem, decision)
        selector.random = seed
        selector.set_decision(decision.facts, decision.actions)
        if tree is None:
            action = selector.choose(0, decision.agent, decision.team, decision.step, False, advice)
            return Choice(action, advised=advice != NO_ADVICE)
        action, values, node = selector.appraise(0)
        # In the forest, the tree's nodes lie between its root tests and the leaf for where those fail.
        return Choice(action, tree, values, node - 1 if node <= len(tree.nodes) else -1, self._rules)
