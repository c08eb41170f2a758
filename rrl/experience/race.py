"""Picks the best of several trees: all play the same starts, and each heat drops the worse half."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rrl.digits import rounded
from rrl.experience.cut_episodes import weighed_outcomes
from rrl.logic.priority_list import size_in_leaves
from rrl.logic.tree import Tree
from rrl.worlds.world import Outcome

EPISODES_AN_ENTRANT = 14  # with fewer, a race cannot tell them apart
_TELLING_TIE = 40  # episodes after which equal results mean that the smaller tree is as good
_DIGITS = 14  # means that agree in so many are tied
_SIZES = (64, 48, 32, 24, 16, 20, 12, 8, 6, 10, 4, 14, 3, 5, 7, 9, 2, 11)  # in the order that they are let in


class RacedTree(NamedTuple):
    """A tree in a race, with its results so far."""

    tree: Tree
    episodes: int = 0
    fitness: float = 0.0  # summed, as are the steps
    steps: float = 0

    def after(self, outcomes: Sequence[Outcome], teams: bool, hurry: bool) -> RacedTree:
        """With `hurry`, fewer steps count before fewer leaves."""
        weighed = weighed_outcomes(outcomes)
        return RacedTree(
            self.tree,
            self.episodes + len(outcomes),
            self.fitness + math.fsum(weight * fitness_of(outcome, teams) for outcome, weight in weighed),
            self.steps + sum(weight * outcome.steps for outcome, weight in weighed if hurry and has_arrived(outcome)),
        )

    def rank(self) -> tuple[float, float, int]:
        episodes = max(self.episodes, 1)
        return (
            -rounded(self.fitness / episodes, 0, _DIGITS),
            rounded(self.steps / episodes, 0, _DIGITS),
            size_in_leaves(self.tree),
        )


def has_arrived(outcome: Outcome) -> bool:
    """Whether the episode ended well, so that fewer steps would have been better."""
    paid_off = outcome.end == "terminated" and outcome.total_reward > 0
    return outcome.result == "win" or (outcome.result == "unknown" and paid_off)


def fitness_of(outcome: Outcome, teams: bool) -> float:
    """What an episode is worth in a race: its return and score, or with scored teams the win and the share."""
    if teams and outcome.share is not None:
        return (outcome.result == "win") + outcome.share
    return outcome.total_reward + (outcome.share or 0)


def entrants(students: Sequence[Sequence[Tree]], affordable_episodes: float) -> list[RacedTree]:
    """Each student whole, and at as many smaller sizes as the budget can test. Later students come first."""
    room = max(affordable_episodes / EPISODES_AN_ENTRANT, 1)
    wholes = [sizes[-1] for sizes in reversed(students)]
    smaller = [tree for size in _SIZES for sizes in reversed(students) for tree in sizes[:-1] if tree.leaves == size]
    smallest = [sizes[0] for sizes in reversed(students)]
    trees = list(dict.fromkeys([*wholes, *smaller, *smallest]))
    return [RacedTree(tree) for tree in trees[: int(room)]]


def heats_left(count: int) -> int:
    return max(math.ceil(math.log2(count)), 1)


def is_dead_heat(field: Sequence[RacedTree]) -> bool:
    """Whether the two leaders of a sorted field have done exactly alike, for long enough to tell."""
    return len(field) > 1 and field[0].episodes >= _TELLING_TIE and field[0].rank()[:2] == field[1].rank()[:2]


def survivors(field: Sequence[RacedTree]) -> list[RacedTree]:
    ranked, places = sorted(field, key=RacedTree.rank), math.ceil(len(field) / 2)
    last = ranked[places - 1]
    if last.episodes >= _TELLING_TIE:
        return ranked[:places]
    # An early tie says little, so it must not knock out all the large trees.
    ahead = [entrant for entrant in ranked if entrant.rank()[:2] < last.rank()[:2]]
    tied, left = [entrant for entrant in ranked if entrant.rank()[:2] == last.rank()[:2]], places - len(ahead)
    return ahead + [tied[math.ceil((place + 1) * len(tied) / left) - 1] for place in range(left)]
