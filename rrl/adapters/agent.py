"""A policy as a function from an observation to an action."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.experience.chooser import Chooser
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.policies.policy import Decision
from rrl.problem.problem import Problem
from rrl.seeds import derive_seed
from rrl.worlds.world import SOLO


class Agent:
    """Plays greedily. The seed breaks ties."""

    def __init__(self, problem: Problem, policy: str | Path | Tree, seed: int = 0) -> None:
        self.problem, self._chooser = problem, Chooser(problem, problem.player(policy))
        self._seeds = (derive_seed(seed, "agent", call) for call in itertools.count())
        self._fact_seeds = (derive_seed(seed, "facts", call) for call in itertools.count())

    def __call__(self, observation: Any, info: Mapping[str, Any] | None = None) -> Any:
        """The action to give to `step`, in one of rrl's environments or in the one that the config names."""
        info = info or {}
        if "legal_actions" in info and "facts" in info:
            indices = {action: index for index, action in info["legal_actions"]}
            return indices[self.choose(info["facts"], list(indices))]
        if source := getattr(self.problem.environment, "source", None):  # of a Gymnasium environment
            return source.command(self.choose(*source.perceive(observation, info, next(self._fact_seeds))))
        raise InputError("the policy reads the facts in the environment's info; call agent(observation, info)")

    def choose(self, facts: Sequence[Term], actions: Sequence[Term]) -> Term:
        """The best of these actions."""
        if not actions:
            raise InputError("there is no legal action to choose; the episode is over, or it is another team's turn")
        decision = Decision(SOLO, SOLO, 0, list(facts), list(actions))
        return actions[self._chooser.choice(decision, next(self._seeds)).action]
