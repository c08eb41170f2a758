"""Finds which of a few policies plays best, in episodes from the same starts."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from rrl.experience import estimates
from rrl.experience.evaluate import summarise
from rrl.experience.race import fitness_of, has_arrived
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.progress import Progress, silent
from rrl.seeds import derive_seed
from rrl.worlds.world import Batch, Outcome, Player

RANDOM = "random"
ONE_STANDARD_ERROR = 0.5  # as a `sureness`, which is in margins of a 95% interval
_LONGEST = 5000  # decisions of an episode, unless problem.train_max_steps says
_DECISIONS, _TEAM_DECISIONS = 30_000, 150_000  # after which a player starts no more episodes; games are long
_FEWEST, _MOST = 8, 2048  # episodes of a player
_SOME = 3  # episodes, with fewer of which no lead counts
_TELLING = 128  # episodes after which equal returns mean that neither fails more often
_CLEARLY = 1.5  # times the margin of a 95% interval, since the question is asked again and again
_DAWDLING = 2  # times the steps, which is more than care could explain
_REPORTED = ("episodes", "success_rate", "mean_score", "mean_return", "mean_steps")


class PairedRace:
    """A race on one problem, played in this process. Players are compared episode by episode, and known by name."""

    def __init__(
        self,
        problem: Problem,
        seed: int,
        progress: Progress = silent,
        rivals: Sequence[Player | None] = (),
        most_decisions: float = math.inf,
        hurry: bool = True,
        most_episodes: int | None = None,
    ) -> None:
        """The `rivals` take turns as the opponent. By default that is the config's, or random play.

        With `hurry`, fewer steps to the goal decide among players that are otherwise equal.
        """
        self._hurry, self._most_episodes = hurry, most_episodes or _MOST
        self._problem, self._seed, self._progress, self._most = problem, seed, progress, most_decisions
        self._rivals = rivals or [problem.opponent(None) or Player()]
        self._players = {RANDOM: Player()}
        self.outcomes: dict[str, list[Outcome]] = defaultdict(list)
        self.played: list[Outcome] = []  # those that the budget cut short too

    def enter(self, players: Mapping[str, Tree | Player]) -> list[str]:
        self._players |= {name: Player.of(one) if isinstance(one, Tree) else one for name, one in players.items()}
        return list(players)

    def winner(self, trees: Sequence[Tree], sureness: float = 1.0) -> Tree:
        """The first of these trees, unless a later one is better."""
        named = {f"tree {len(self._players) + place}": tree for place, tree in enumerate(dict.fromkeys(trees))}
        return named[self.best(self.enter(named), sureness)]

    def fitness(self, name: str) -> float:
        """A player's mean so far."""
        return estimates.mean([fitness_of(one, self._problem.world.has_teams) for one in self.outcomes[name]] or [0])

    def figures(self) -> dict[str, dict[str, Any]]:
        """Of each player that has played."""
        summaries = {name: summarise(outcomes, teams=False) for name, outcomes in self.outcomes.items() if outcomes}
        return {name: {key: own[key] for key in _REPORTED if key in own} for name, own in summaries.items()}

    def best(self, names: list[str], sureness: float = 1.0, longer: int = 1) -> str:
        """The first, unless a later one is better by `sureness` times the margin of a 95% interval.

        They play in heats of doubling length, after each of which those that are clearly behind drop out. `longer` is a
        factor for the most episodes, and not for the most decisions.
        """
        budget = self._problem.breadth.playable(_TEAM_DECISIONS if self._problem.world.has_teams else _DECISIONS)
        spent, heat, episodes = dict.fromkeys(names, 0), _FEWEST, 0
        while episodes < longer * self._most_episodes and all(self._has_played(name, episodes) for name in names):
            for name in names:
                spent[name] += self.outcomes[name][episodes].steps
            episodes += 1
            if episodes >= _FEWEST and max(spent[name] for name in names) >= budget:
                break
            if episodes == heat:
                self._progress(episodes, None, "episodes of a race")
                leader = self._leader(names, episodes)
                names = [name for name in names if name == leader or not self._is_behind(name, leader, episodes)]
                heat *= 2
            if len(names) == 1:
                break
        return reduce(lambda best, name: name if self._beats(name, best, episodes, sureness) else best, names)

    def is_nearly_as_good(self, name: str, rival: str, share: float) -> bool:
        """Whether the episodes so far show that it falls short by at most a share of the lead over random play."""
        gaps = self._gaps(name, rival, len(self.outcomes[name]))[0]
        lead = max(map(self.fitness, (name, rival, RANDOM))) - self.fitness(RANDOM)
        return estimates.mean(gaps) - estimates.margin(gaps) >= -share * lead

    def _has_played(self, name: str, episode: int) -> bool:
        """Play that episode, unless the player has. False if the budget does not allow it."""
        if episode < len(self.outcomes[name]):
            return True
        longest = self._problem.config.problem.train_max_steps or self._problem.breadth.playable(_LONGEST)
        room, player = int(min(longest, self._most)), self._players[name]
        if room < 1:
            return False
        rival = self._rivals[episode % len(self._rivals)]
        batch = Batch(derive_seed(self._seed, "race", episode), player, rival, self._problem.seats(player))
        [outcome] = self._problem.world.play(batch._replace(episodes=1, most_decisions=room)).outcomes
        self.played.append(outcome)
        self._most -= outcome.steps
        if outcome.end == "budget" and room < longest:
            return False
        self.outcomes[name].append(outcome)
        return True

    def _gaps(self, name: str, rival: str, episodes: int) -> list[Sequence[float]]:
        """For each episode, a player's lead over a rival in fitness, success and fewer steps, in that priority."""
        pairs = list(zip(self.outcomes[name][:episodes], self.outcomes[rival], strict=False))
        teams = self._problem.world.has_teams
        gaps: list[Sequence[float]] = [
            [fitness_of(own, teams) - fitness_of(other, teams) for own, other in pairs],
            [has_arrived(own) - has_arrived(other) for own, other in pairs],
            [(other.steps - own.steps) * (has_arrived(own) and has_arrived(other)) for own, other in pairs],
        ]
        return gaps if self._hurry else gaps[:-1]

    def _leader(self, names: Sequence[str], episodes: int) -> str:
        return max(names, key=lambda name: list(map(estimates.mean, self._gaps(name, names[0], episodes))))

    def _is_behind(self, name: str, leader: str, episodes: int) -> bool:
        for gaps in self._gaps(leader, name, episodes):
            if any(gaps) or episodes < _TELLING:
                return estimates.mean(gaps) > _CLEARLY * estimates.margin(gaps)
        return True  # it plays just as the leader does, who comes first

    def _beats(self, name: str, rival: str, episodes: int, sureness: float) -> bool:
        """Whether it is ahead in the first respect in which the two differ by more than noise."""
        if self._dawdles(name, rival, episodes) or self._dawdles(rival, name, episodes):
            return self._dawdles(rival, name, episodes)
        for gaps in self._gaps(name, rival, episodes):
            if len(gaps) >= _SOME and abs(estimates.mean(gaps)) > sureness * estimates.margin(gaps):
                return estimates.mean(gaps) > 0
        return False

    def _dawdles(self, name: str, rival: str, episodes: int) -> bool:
        """Whether it takes far more steps to its goal, and only one episode, if any, speaks for it."""
        pairs = list(zip(self.outcomes[name][:episodes], self.outcomes[rival], strict=False))
        if self._problem.world.has_teams or sum(gap > 0 for gap in self._gaps(name, rival, episodes)[0]) > 1:
            return False
        steps = [(own.steps, other.steps) for own, other in pairs if has_arrived(own) and has_arrived(other)]
        return len(steps) >= _FEWEST and sum(own - _DAWDLING * other for own, other in steps) > 0
