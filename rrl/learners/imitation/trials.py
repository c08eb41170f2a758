"""Real episodes and searches, within one budget of decisions."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

from rrl.errors import InputError
from rrl.experience import sizes
from rrl.experience.paired_race import ONE_STANDARD_ERROR, PairedRace
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.search.explorer import Explorer, Limits
from rrl.seeds import derive_seed
from rrl.worlds.world import FEW_SAMPLES, Batch, Outcome, Player

_TRIAL, _TRIAL_EPISODES = 8000, 300
_RACE, _LARGER_RACE = 30_000, 5000  # decisions
_LARGER_EPISODES = 32


class Trials(ExitStack):
    """Plays and races policies, and opens state spaces, which it closes at its end. It counts all their decisions."""

    def __init__(self, problem: Problem, rivals: Sequence[Player | None], budget: int, seed: int) -> None:
        super().__init__()
        self._problem, self.rivals, self._budget, self._seed = problem, rivals, budget, seed
        self.played: list[Outcome] = []
        self._explorers: list[Explorer] = []

    @property
    def decisions(self) -> int:
        return sum(explorer.decisions for explorer in self._explorers) + sum(one.steps for one in self.played)

    def seed_for(self, purpose: str) -> int:
        return derive_seed(self._seed, "imitate", len(self._explorers), purpose)

    def _room(self, wanted: int, share: float) -> int:
        return int(min(wanted, share * (self._budget - self.decisions)))

    def explorer(self, problem: Problem, limits: Limits, samples: int = FEW_SAMPLES, ordered: bool = False) -> Explorer:
        assert problem.world.simulator
        space = self.enter_context(closing(problem.world.simulator.space(samples, ordered)))
        limits = limits._replace(decisions=self._room(limits.decisions, 0.8))
        self._explorers.append(Explorer(space, limits, problem.breadth))
        return self._explorers[-1]

    def play(self, tree: Tree | None, problem: Problem | None = None) -> list[Outcome]:
        """Whole episodes against random play. With no tree, all play at random, and more briefly."""
        batch = Batch(self.seed_for("trial"), Player.of(tree) if tree else Player(), Player(), episodes=_TRIAL_EPISODES)
        problem = problem or self._problem
        room = self._room(problem.breadth.playable(_TRIAL if tree else _TRIAL // 4), 0.5)
        outcomes = problem.world.play(batch._replace(most_decisions=room)).outcomes if room > 0 else []
        self.played += outcomes
        return [outcome for outcome in outcomes if outcome.end != "budget"]

    def raced(self, trees: Sequence[Tree | None]) -> Tree:
        """The best on the configured starts. On a tie, it is the first."""
        race = PairedRace(
            self._problem, self.seed_for("race"), rivals=self.rivals, most_decisions=self._room(_RACE, 0.5)
        )
        winner = race.winner(list(filter(None, trees)), ONE_STANDARD_ERROR)
        self.played += race.played
        return winner

    def best_when_larger(self, trees: Sequence[Tree]) -> Tree:
        """The best at the largest size at which any gets anywhere. On a tie, it is the first."""
        for resized in reversed(sizes.larger(self._problem)) if len(set(trees)) > 1 else ():
            room = self._room(_LARGER_RACE, 0.4)
            race = PairedRace(
                resized.problem, self.seed_for("larger"), most_decisions=room, most_episodes=_LARGER_EPISODES
            )
            try:
                winner = race.winner(trees)
            except InputError:  # a size that its author never meant
                continue
            finally:
                self.played += race.played
            if not self._problem.world.has_goal or any(outcome.result == "win" for outcome in race.played):
                return winner
        return trees[0]


def all_arrive(outcomes: Sequence[Outcome]) -> bool:
    """Whether a lone team reached its goal in every one."""
    return bool(outcomes) and all(outcome.teams == 1 and outcome.result == "win" for outcome in outcomes)
