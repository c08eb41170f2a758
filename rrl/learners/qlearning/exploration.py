"""How exploration changes during a run, and how it is drawn towards what is uncertain."""

import math

from rrl.config.qlearning import QLearningSettings
from rrl.logic.tree import Node, Tree
from rrl.native.choice import Strategy
from rrl.worlds.world import Exploration

HOTTEST = 100  # times the final temperature
LEAST_EPSILON = 0.01  # an exponential schedule cannot aim at 0


def scheduled(final: Exploration, schedule: str, elapsed: float) -> Exploration:
    """From random play when `elapsed` is 0 to the final exploration when it is 1."""
    if schedule == "constant":
        return final
    first = HOTTEST * final.amount if final.strategy == Strategy.BOLTZMANN else 1.0
    if schedule == "linear":
        return final._replace(amount=first + (final.amount - first) * elapsed)
    return final._replace(amount=first * ((final.amount or LEAST_EPSILON) / first) ** elapsed)


def with_bonus(tree: Tree, settings: QLearningSettings) -> Tree:
    """The tree to explore by, in which a leaf is worth more the less is known of it."""
    if settings.bonus == "none":
        return tree
    scale = max(abs(node.value) for node in tree.nodes) or 1.0

    def deviation(node: Node) -> float:
        if settings.bonus == "optimism":
            return scale
        # One imagined example at a distance of `scale` keeps the interval open while the real ones all agree.
        squares = node.sums[1] if node.sums else 0.0
        return math.sqrt((squares + scale**2) / (node.examples + 1))

    def raised(node: Node) -> Node:
        return node._replace(value=node.value + settings.bonus_size * deviation(node) / math.sqrt(node.examples + 1))

    return tree._replace(nodes=tuple(map(raised, tree.nodes)))
