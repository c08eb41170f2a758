"""One episode taken a decision at a time, with the policy's choice and its reason at each."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from rrl.experience.recording import Recording
from rrl.logic.terms import Term, spell
from rrl.logic.tree import Tree
from rrl.policies.policy import NO_ADVICE, Decision
from rrl.problem.problem import Problem
from rrl.seeds import derive_seed
from rrl.worlds.world import CALLER, Batch, Player, selector_for


class Choice(NamedTuple):
    """The action that a player takes in a decision, and why."""

    action: int  # the index of the one that the player takes
    tree: Tree | None = None  # none for a script or random play
    values: Sequence[float] = ()
    leaf: int = -1  # that gave the action its value
    advised: bool = True  # false for random play


def choice_of(problem: Problem, player: Player, decision: Decision, seed: int) -> Choice:
    """What a player does in one decision, as it would in an episode."""
    policy, selector = player.policy, selector_for(problem.predictor, [player], seed, 0)
    advice = policy.advice(problem, decision)
    selector.set_decision(decision.facts, decision.actions)
    action = selector.choose(0, decision.agent, decision.team, decision.step, True, advice)
    if policy.tree is None:
        return Choice(action, advised=advice != NO_ADVICE)
    values = problem.predictor.values(policy.trees, selector.examples, array("i", range(len(decision.actions))))
    leaf = problem.predictor.leaves(policy.tree, selector.examples, array("i", [action]))[0]
    return Choice(action, policy.tree, values, leaf)


class SteppedEpisode:
    """An episode that waits at each decision. It adds its decisions to any recording."""

    def __init__(
        self,
        problem: Problem,
        player: Player,
        opponent: Player | None,
        seed: int,
        number: int = 0,
        recording: Recording | None = None,
        starts: tuple[Term, ...] = (),
    ) -> None:
        self._problem, self._players = problem, (opponent or Player(), player)
        self._recording = recording
        self._seats = {(kind, name): own for kind, name, own in problem.seats(player)}
        self._seed = derive_seed(seed, "play", number)
        seats = tuple((kind, name, CALLER) for kind, name in self._seats)
        self.episode = problem.world.reset(
            Batch(self._seed, CALLER, CALLER, seats, record="all" if recording else "none", starts=starts)
        )

    @property
    def seat(self) -> Term:
        return self.episode.seat

    def choice(self) -> Choice:
        decision = self.episode.decision
        assert decision
        seated = self._seats.get(("agent", _name(decision.agent))) or self._seats.get(("team", _name(decision.team)))
        return choice_of(
            self._problem, seated or self._players[decision.own], decision, derive_seed(self._seed, decision.step)
        )

    def step(self, action: int) -> None:
        """Take the legal action with this index."""
        self.episode.step(action)
        if self._recording and self.episode.outcome is None:
            self._recording.note(self.episode.selector.examples)

    def close(self) -> None:
        """End the episode, however far it has got, and complete its part of the recording."""
        try:
            if self._recording:
                if self.episode.outcome is None:
                    self.episode.selector.end_episode(False)
                self._recording.add(self.episode.selector.examples)
        finally:
            self.episode.close()


def _name(term: Term) -> str:
    """An agent or a team as a config's section writes it."""
    return term if isinstance(term, str) else spell(term)
