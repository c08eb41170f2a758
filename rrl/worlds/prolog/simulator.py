"""The `Simulator` of a Prolog world for one agent."""

from collections.abc import Callable, Hashable
from contextlib import closing

from rrl.logic.terms import Items, Term, spell
from rrl.worlds.world import CALLER, SOLO, Batch, Episode, State, Successor


class PrologSimulator:
    """Answers each question by a short episode from that state, so that it cannot disagree with the episode loop."""

    def __init__(self, reset: Callable[[Batch], Episode]) -> None:
        self._reset = reset

    def start(self, seed: int) -> State:
        with closing(self._reset(Batch(seed, CALLER))) as episode:
            return _state_of(episode)

    def state(self, facts: list[Term]) -> State:
        with closing(self._from(facts, 0)) as episode:
            return _state_of(episode)

    def successor(self, state: State, action: int, seed: int = 0) -> Successor:
        with closing(self._from(state.facts, seed)) as episode:
            episode.step(action)
            return Successor(_state_of(episode), episode.paid().get(SOLO, 0.0))

    def key(self, state: State) -> Hashable:
        return tuple(sorted(map(spell, state.facts)))

    def _from(self, facts: list[Term], seed: int) -> Episode:
        return self._reset(Batch(seed, CALLER, starts=(Items(facts),), unlimited=True))


def _state_of(episode: Episode) -> State:
    return State(episode.views()[SOLO][1], episode.decision.actions if episode.decision else [], episode.outcome)
