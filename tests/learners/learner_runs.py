"""Runs a learner with no run folder."""

from typing import Any, NamedTuple

from rrl.experience.evaluate import evaluate
from rrl.learners.learner import Learner, Metrics, learner_class
from rrl.logic.tree import Tree
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem


class Run(NamedTuple):
    learner: Learner[Any]
    rounds: list[Metrics]
    tree: Tree


def learn(
    config: str, algorithm: str, steps: int | None, settings: dict[str, object] | None = None, seed: int = 0
) -> Run:
    learner, rounds = learner_class(algorithm)(Workers(Problem.load(config, settings)), seed, steps), []
    while not learner.state.finished:
        rounds.append(learner.advance())
        learner.state.round += 1
    return Run(learner, rounds, learner.policy())


def optimal_rate(config: str, tree: Tree, blocks: int) -> float:
    problem = Problem.load(config, {"parameters.blocks": blocks, "problem.max_steps": 25})
    return float(evaluate(Workers(problem), tree, episodes=40)["optimal_rate"])
