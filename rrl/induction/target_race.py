"""Finds which of a few trees plays best, in short episodes from the same starts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from rrl.experience import estimates
from rrl.experience.evaluate import greedy_batch, summarise
from rrl.experience.race import fitness_of, has_arrived
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.progress import Progress
from rrl.seeds import derive_seed
from rrl.worlds.world import Outcome

_RANDOM = "random"
_LONGEST = 5000  # decisions of an episode, unless problem.train_max_steps says
_DECISIONS, _TEAM_DECISIONS = 30_000, 150_000  # after which a player starts no more episodes; games are long
_FEWEST, _MOST = 8, 2048  # episodes of a player
_TELLING = 128  # episodes after which equal returns mean that neither fails more often
_CLEARLY = 1.5  # times the margin of a 95% interval, since the question is asked again and again
_REPORTED = ("episodes", "success_rate", "mean_score", "mean_return", "mean_steps")


class Race:
    """A race on one problem, played in this process. Making it raises InputError if the problem cannot be played."""

    def __init__(self, problem: Problem, seed: int, progress: Progress) -> None:
        self._problem, self._seed, self._progress = problem, seed, progress
        self._batches = {_RANDOM: greedy_batch(problem, _RANDOM)}
        self._outcomes: dict[str, list[Outcome]] = defaultdict(list)
        problem.world.play(self._batches[_RANDOM]._replace(episodes=1, most_decisions=1))

    def run(self, trees: Mapping[str, Tree]) -> dict[str, Any]:
        """The best `target`, the first on a tie; whether it `beats_random`; and each player's figures in the `race`."""
        self._batches |= {name: greedy_batch(self._problem, tree) for name, tree in trees.items()}
        winner = self._best(list(trees))
        beats_random = self._best([_RANDOM, winner]) == winner
        figures = {}
        for name, outcomes in self._outcomes.items():
            summary = summarise(outcomes, teams=False)
            figures[name] = {key: summary[key] for key in _REPORTED if key in summary}
        return {"target": winner, "race": figures, "beats_random": beats_random}

    def _best(self, names: list[str]) -> str:
        """The first, unless a later one is significantly better.

        They play in heats of doubling length, after each of which those that are clearly behind drop out.
        """
        budget = _TEAM_DECISIONS if self._problem.world.has_teams else _DECISIONS
        spent, heat = dict.fromkeys(names, 0), _FEWEST
        for episodes in range(1, _MOST + 1):
            for name in names:
                spent[name] += self._outcome(name, episodes - 1).steps
            if episodes >= _FEWEST and max(spent[name] for name in names) >= budget:
                break
            if episodes == heat:
                self._progress(episodes, None, "episodes of a race")
                leader = self._leader(names, episodes)
                names = [name for name in names if name == leader or not self._is_behind(name, leader, episodes)]
                heat *= 2
            if len(names) == 1:
                break
        return reduce(lambda best, name: name if self._beats(name, best, episodes) else best, names)

    def _outcome(self, name: str, episode: int) -> Outcome:
        played = self._outcomes[name]
        if episode == len(played):
            longest = self._problem.config.problem.train_max_steps or _LONGEST
            seed = derive_seed(self._seed, "race", episode)
            batch = self._batches[name]._replace(seed=seed, episodes=1, most_decisions=longest)
            played += self._problem.world.play(batch).outcomes
        return played[episode]

    def _gaps(self, name: str, rival: str, episodes: int) -> list[Sequence[float]]:
        """For each episode, a player's lead over a rival in fitness, success and fewer steps, in that priority."""
        pairs = list(zip(self._outcomes[name][:episodes], self._outcomes[rival], strict=False))
        teams = self._problem.world.has_teams
        return [
            [fitness_of(own, teams) - fitness_of(other, teams) for own, other in pairs],
            [has_arrived(own) - has_arrived(other) for own, other in pairs],
            [(other.steps - own.steps) * (has_arrived(own) and has_arrived(other)) for own, other in pairs],
        ]

    def _leader(self, names: Sequence[str], episodes: int) -> str:
        return max(names, key=lambda name: list(map(estimates.mean, self._gaps(name, names[0], episodes))))

    def _is_behind(self, name: str, leader: str, episodes: int) -> bool:
        for gaps in self._gaps(leader, name, episodes):
            if any(gaps) or episodes < _TELLING:
                return estimates.mean(gaps) > _CLEARLY * estimates.margin(gaps)
        return True  # it plays just as the leader does, who comes first

    def _beats(self, name: str, rival: str, episodes: int) -> bool:
        """Whether it is ahead in the first respect in which the two differ by more than noise."""
        for gaps in self._gaps(name, rival, episodes):
            if abs(estimates.mean(gaps)) > estimates.margin(gaps):
                return estimates.mean(gaps) > 0
        return False
