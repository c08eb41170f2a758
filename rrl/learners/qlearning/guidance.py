"""Help from outside: a guide to follow, or a tree to start from."""

import math

import numpy as np

from rrl.config.induction import InductionSettings
from rrl.experience.decisions import Decisions
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.worlds.world import Exploration, Guide, Player


class Guidance:
    """A guide that plays or advises for part of a run, after Driessens and Džeroski (2004), or a tree to start from."""

    def __init__(self, problem: Problem) -> None:
        self._problem, config = problem, problem.config
        self.settings = settings = config.guidance
        if settings.policy and settings.examples:
            raise config.error("guidance.examples", "there can be one guide; remove this or guidance.policy")
        self.guide = problem.player(settings.policy) if settings.policy else self._clone()
        self.bootstrap = self._bootstrap()
        # A learner that can always ask never meets its own mistakes, so even asking ends.
        self.share = settings.share or (0.5 if self.asks else 0.2)
        unused = {
            "mode": None if self.guide else "guidance.policy or guidance.examples",
            "experience": None if self.asks else "guidance.mode = ask",
            "share": None if self.bootstrap or self.guide else "a guide or a bootstrap",
        }
        for key, needed in unused.items():
            if needed and f"guidance.{key}" in config.entries:
                raise config.error(f"guidance.{key}", f"this applies only with {needed}")

    def _bootstrap(self) -> Tree | None:
        if not self.settings.bootstrap:
            return None
        tree = self._problem.player(self.settings.bootstrap).policy.tree
        if tree is None:
            raise self._problem.config.error("guidance.bootstrap", "this must be a tree; use guidance.policy instead")
        return tree

    def _clone(self) -> Player | None:
        """A player that imitates recorded games: what was chosen is optimal, and the rest is not."""
        if not self.settings.examples:
            return None
        examples = self._problem.read_play(self.settings.examples)
        decisions = Decisions(examples)
        rows = decisions.rows[decisions.has_choice[decisions.owner]]
        if not len(rows):
            raise self._problem.config.error("guidance.examples", "none of its decisions had a choice of actions")
        # Other actions may be as good as the chosen one, so leaves keep the share chosen rather than a label.
        tree_learner = TreeLearner(self._problem.language, InductionSettings(significance=0.01))
        return Player.of(tree_learner.regression(examples, rows, np.isin(rows, decisions.chosen).astype(float)))

    @property
    def asks(self) -> bool:
        return bool(self.guide) and self.settings.mode == "ask"

    def leads(self, round_number: int, elapsed: float) -> bool:
        """Whether the guide plays the whole of this round."""
        share = self.share
        if self.guide is None or self.asks:
            return False
        if self.settings.mode == "start":
            return elapsed < share
        return math.ceil((round_number + 1) * share) > math.ceil(round_number * share)

    def adviser(self, elapsed: float) -> Guide | None:
        """The guide, while it is there to be asked."""
        if not (self.guide and self.asks and elapsed < self.share):
            return None
        # A guide that never erred would leave the tree with no reason to prefer its actions.
        exploration = Exploration(amount=self._problem.config.exploration.epsilon)
        return Guide(self.guide._replace(exploration=exploration), self.settings.experience)
