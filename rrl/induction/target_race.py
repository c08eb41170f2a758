"""Finds which target of `rrl induce` plays best."""

from collections.abc import Mapping
from typing import Any

from rrl.experience.evaluate import greedy_batch
from rrl.experience.paired_race import RANDOM, PairedRace
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.progress import Progress

_SLIGHT = 0.25  # of the margin of a 95% interval
_SHORTFALL = 0.25  # of the lead over random play: the most that a tie may hide
_LONGER = 4  # times the episodes, so that a slight lead shows where they are short and noisy


class TargetRace(PairedRace):
    """A race in which random play runs too. Making it raises InputError if the problem cannot be played."""

    def __init__(self, problem: Problem, seed: int, progress: Progress) -> None:
        super().__init__(problem, seed, progress)
        problem.world.play(greedy_batch(problem, RANDOM)._replace(episodes=1, most_decisions=1))

    def run(self, trees: Mapping[str, Tree], holder: str | None = None) -> dict[str, Any]:
        """The best `target`, the first on a tie; whether it `beats_random`; and each player's figures in the `race`.

        The `holder` won an earlier race, and a slight lead is enough for it to stay. So is a race too short to tell.
        """
        names = self.enter(trees)
        winner = self.best([*names, holder], _SLIGHT) if holder else self.best(names)
        if holder and winner != holder:
            winner = self.best([winner, holder], _SLIGHT, _LONGER)
            winner = winner if self.is_nearly_as_good(winner, holder, _SHORTFALL) else holder
        beats_random = self.best([RANDOM, winner]) == winner
        return {"target": winner, "race": self.figures(), "beats_random": beats_random}
