"""One episode taken a decision at a time, with what the policy thinks at each."""

from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rrl.config.origin import read_origin
from rrl.errors import InputError
from rrl.learning.seeds import derive_seed
from rrl.logic.example_file import read_examples
from rrl.logic.terms import Term, spell
from rrl.logic.tree import Tree
from rrl.native.backup import back_up
from rrl.native.examples import Examples
from rrl.worlds.problem import Problem
from rrl.worlds.world import Batch, Decision, Player, referee_for


class Opinion(NamedTuple):
    action: int  # the index of the one that the player takes
    tree: Tree | None = None  # none for a script or random play
    values: Sequence[float] = ()
    leaf: int = -1  # that gave the action its value
    advised: bool = True  # false for random play


def opinion_of(problem: Problem, player: Player, decision: Decision, seed: int) -> Opinion:
    advice = problem.world.advise(player.script, decision) if player.script else -1
    referee = referee_for(problem.predictor, [player], seed, 0)
    referee.show(decision.facts, decision.actions)
    action = referee.choose(0, decision.agent, decision.team, decision.step, True, advice)
    if not player.trees:
        return Opinion(action, advised=advice >= 0)
    values = problem.predictor.values(player.trees, referee.examples, array("i", range(len(decision.actions))))
    leaf = problem.predictor.leaves(player.trees[0], referee.examples, array("i", [action]))[0]
    return Opinion(action, player.trees[0], values, leaf)


class Match:
    def __init__(
        self,
        problem: Problem,
        player: Player,
        opponent: Player | None,
        seed: int,
        number: int = 0,
        record: bool = False,
        starts: tuple[Term, ...] = (),
    ) -> None:
        self._problem, self._players = problem, (opponent or Player(), player)
        self._seats = {(kind, name): own for kind, name, own in problem.seats(player)}
        self._seed, outside = derive_seed(seed, "play", number), Player(outside=True)
        seats = tuple((kind, name, outside) for kind, name in self._seats)
        self.episode = problem.world.reset(
            Batch(self._seed, outside, outside, seats, record="all" if record else "none", starts=starts)
        )

    @property
    def seat(self) -> Term:
        return self.episode.seat

    def opinion(self) -> Opinion:
        decision = self.episode.decision
        assert decision
        seated = self._seats.get(("agent", _name(decision.agent))) or self._seats.get(("team", _name(decision.team)))
        return opinion_of(
            self._problem, seated or self._players[decision.own], decision, derive_seed(self._seed, decision.step)
        )

    def examples(self) -> Examples:
        if self.episode.outcome is None:
            self.episode.referee.settle(False)
        return self.episode.referee.examples

    def close(self) -> None:
        self.episode.close()


def _name(term: Term) -> str:
    """An agent or a team as a config's section writes it."""
    return term if isinstance(term, str) else spell(term)


class Recording:
    """Examples from matches, added to those that a file already has."""

    def __init__(self, problem: Problem, path: Path) -> None:
        self._problem, self._path, self._new, self._earlier = problem, path, Examples(), Examples()
        if path.is_file() and path.stat().st_size:
            origin = read_origin(path)
            if origin is None or origin.digest != problem.digest or origin.examples is None:
                raise InputError("it is not a recording of this problem; give another file", path)
            if origin.examples:
                self._earlier = read_examples(path, problem.knowledge.module, ("qvalue", "legal"))
        else:
            self.save()  # a path that cannot be written should fail before the game, not after

    def add(self, examples: Examples) -> None:
        self._new.extend(examples)

    def save(self) -> int:
        back_up(self._new, self._problem.config.learning.discount)
        everything = Examples()
        everything.extend(self._earlier)
        everything.extend(self._new)
        return self._problem.save_examples(everything, self._path)
