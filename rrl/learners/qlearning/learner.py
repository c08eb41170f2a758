"""What the Q-learners share: each round they play some episodes by their Q function, and then improve it."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from rrl.experience.action_scaling import scaled, unscaled
from rrl.experience.batches import split_decisions
from rrl.experience.transitions import Transitions
from rrl.learners.learner import Learner, Metrics, State
from rrl.learners.qlearning.exploration import scheduled, with_bonus
from rrl.learners.qlearning.guidance import Guidance
from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.parallel.workers import Workers
from rrl.trees.arrays import Floats
from rrl.trees.rows import all_rows
from rrl.worlds.world import Batch, Played, Player, exploration_of

TEAM_FACTOR = 10  # times the decisions that one agent gets by default
UNLIMITED = 2_000_000_000
DECISIONS_A_BATCH, MOST_BATCHES = 2500, 8


def keys(section: str, *names: str) -> frozenset[str]:
    return frozenset(f"{section}.{name}" for name in names)


TREE_READS = keys("induction", "max_depth", "max_leaves", "min_leaf", "min_variance", "lookahead", "max_constants")


@dataclass
class QState(State):
    """The Q function so far, as a tree."""

    tree: Tree = Tree((), (Node(0.0),), estimates_q=True)  # noqa: RUF009  (it is immutable)


class QLearner[Q: QState](Learner[Q]):
    """Q-learning in rounds (Watkins and Dayan, 1992): play by the Q function, with exploration, and then improve it.

    Subclasses differ in `learn`: in what they keep of the transitions, and how they generalise from them.
    """

    READS = (
        frozenset({"problem", "parameters", "teams", "exploration", "guidance"})
        | keys("learning", "discount", "next_state", "goal_examples")
        | keys("qlearning", "steps", "episodes", "rounds", "schedule", "bonus", "bonus_size")
    )
    STEPS: ClassVar[int]
    ROUNDS: ClassVar[int]

    def __init__(self, workers: Workers, seed: int, steps: int | None) -> None:
        config = workers.problem.config
        self.settings, self.discount = config.qlearning, config.learning.discount
        super().__init__(workers, seed, steps)
        self.guidance, self.rivals = Guidance(self.problem), list(self.opponents().values())
        # With nothing to go by, all actions need trying. A guide or a bonus shows where to look instead.
        informed = self.guidance.guide or self.guidance.bootstrap or self.settings.bonus != "none"
        self.exploration = exploration_of(config.exploration, "epsilon" if informed else "k")

    @abstractmethod
    def learn(self, examples: Examples) -> Metrics:
        """Improve the state's tree with a round's examples."""

    def default_steps(self) -> int:
        usual = self.STEPS * (TEAM_FACTOR if self.problem.world.has_teams else 1)
        return self.settings.steps or (UNLIMITED if self.settings.episodes else self.affordable(usual))

    def policy(self) -> Tree:
        return self.state.tree

    def extend(self, steps: int) -> None:
        if self.state.episodes >= (self.settings.episodes or math.inf):
            raise self.config.error("qlearning.episodes", "this run has played them all; start a longer one")
        super().extend(steps)

    def advance(self) -> Metrics:
        played, guided = self.play()
        learnt = self.learn(played.examples) if len(played.examples) > played.examples.observations else {}
        metrics = self.account(played.outcomes)
        if all(outcome.end == "budget" for outcome in played.outcomes):
            metrics = {}  # what is left of the budget was too little to show anything
        self.state.finished = self.elapsed() >= 1
        help_given = {"guided": round(guided, 4)} if self.guidance.guide else {}
        return {"phase": "learn", **metrics, **help_given, **learnt, "leaves": self.state.tree.leaves}

    def elapsed(self) -> float:
        """The share of the budget that is spent."""
        return max(self.state.decisions / self.steps, self.state.episodes / (self.settings.episodes or math.inf))

    def current_tree(self) -> Tree:
        """The tree to act by: a bootstrap at first, and for as long as its own is one leaf and so plays at random."""
        early = self.elapsed() < self.guidance.share or len(self.state.tree.nodes) == 1
        return (self.guidance.bootstrap if early else None) or self.state.tree

    def estimates(self, examples: Examples) -> Floats:
        """The Q value of every legal action."""
        tree = self.current_tree() if self.current_tree().estimates_q else self.state.tree
        values = np.asarray(self.problem.predictor.values([tree], examples, all_rows(examples)))
        return unscaled(self.settings, examples, values) if tree is self.state.tree else values

    def optimal(self, examples: Examples, transitions: Transitions) -> NDArray[np.bool_]:
        """Whether each legal action is optimal, once those of `qlearning.scale_actions` are scaled."""
        scale = partial(scaled, self.settings, examples)
        return transitions.optimal(self.estimates(examples), self.discount, self.settings.p_tolerance, scale)

    def explorer(self) -> Player:
        tree, exploration = self.current_tree(), scheduled(self.exploration, self.settings.schedule, self.elapsed())
        return Player.of(
            tree if tree is self.guidance.bootstrap else with_bonus(tree, self.settings), exploration=exploration
        )

    def play(self) -> tuple[Played, float]:
        """A round's episodes, and the share of their decisions that the guide made."""
        state, guide = self.state, self.guidance.guide
        led = self.guidance.leads(state.round, self.elapsed())
        player = guide if guide and led else self.explorer()
        rival = self.rivals[state.round % len(self.rivals)]
        batch = Batch(self.seed_for("play"), player, rival, self.problem.seats(player), training=True, record="all")
        batch, played = batch._replace(guide=self.guidance.adviser(self.elapsed())), Played([], Examples())
        for part in self.workers.play(self.batches(batch)):
            played.outcomes.extend(part.outcomes)
            played.examples.extend(part.examples)
        asked = sum(outcome.guided for outcome in played.outcomes)
        return played, float(led) or asked / max(len(played.examples), 1)

    def batches(self, batch: Batch) -> list[Batch]:
        rounds, left = self.settings.rounds or self.ROUNDS, self.steps - self.state.decisions
        if total := self.settings.episodes:
            episodes = min(math.ceil(total / rounds), total - self.state.episodes)
            return [batch._replace(episodes=episodes, most_decisions=left)]
        storable = self.problem.breadth.storable
        quota = storable(min(math.ceil(self.steps / rounds), left))
        return split_decisions(batch, quota, min(quota // DECISIONS_A_BATCH, MOST_BATCHES), storable(left))
