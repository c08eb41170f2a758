"""The `Simulator` of a Prolog world."""

import itertools
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

from rrl.compiler.vocabulary import INTERFACE
from rrl.errors import RrlError
from rrl.logic.terms import Items, Term
from rrl.prolog import engine
from rrl.prolog.clauses import remembers
from rrl.prolog.knowledge import SEEDS
from rrl.worlds.prolog.loop import STOPPED, EpisodeLoop, PrologEpisode
from rrl.worlds.world import CALLER, FEW_SAMPLES, SOLO, Batch, Outcome, State, StateSpace, Successor

_ONLOOKERS = ("distance", "render", "script", "named_policy")  # they do not move the world
_space_numbers = itertools.count()


class PrologSimulator:
    """Answers with the episode loop's own rules of play, so that it cannot disagree with an episode."""

    def __init__(self, loop: EpisodeLoop, has_limit_reward: bool) -> None:
        self._loop, self.has_own_rewards, self.has_limit_reward = loop, loop.own_rewards, has_limit_reward

    @cached_property
    def is_markov(self) -> bool:
        return not remembers(self._loop.knowledge, sorted(one for one in INTERFACE if one[0] not in _ONLOOKERS))

    def space(self, samples: int = FEW_SAMPLES, ordered: bool = False) -> StateSpace:
        return PrologSpace(self._loop, samples, ordered)

    def step_limit(self, size: int) -> int:
        base, per_fact = self._loop.limit(training=False)
        return base + per_fact * size

    def state(self, facts: list[Term]) -> State:
        with closing(self._from(facts)) as episode:
            return _state_of(episode)

    def sample(self, state: State, action: int) -> tuple[State, float]:
        with closing(self._from(state.facts)) as episode:
            episode.step(action)
            return _state_of(episode), episode.paid().get(SOLO, 0.0)

    def _from(self, facts: list[Term]) -> PrologEpisode:
        return PrologEpisode(self._loop, Batch(0, CALLER, episodes=1, starts=(Items(facts),), unlimited=True))


def _state_of(episode: PrologEpisode) -> State:
    return State(episode.first_view(SOLO), episode.decision.actions if episode.decision else [], episode.outcome)


class PrologSpace:
    """A `StateSpace` whose states stay in Prolog (space.pl), so that only new ones are ever copied out."""

    def __init__(self, loop: EpisodeLoop, samples: int, ordered: bool) -> None:
        self.states: list[State] = []
        self.size, self.transitions, self.is_exact = 0, 0, True
        self._module, self._number = loop.knowledge.module, next(_space_numbers)
        game = {
            "world": loop.world,
            "modes": loop.modes,
            "first": loop.config.teams.first,
            "own_rewards": loop.own_rewards,
            "rounds": SEEDS,
            "max_size": SEEDS,
            "max_steps": "search",
            "learner": "all",
            "whole_game": True,
            "paused": False,
            "samples": samples,
            "ordered": ordered,
        }
        engine.use_module(Path(__file__).with_name("space.pl"))
        engine.call("rrl_space", "open_space", self._module, self._number, [("-", *pair) for pair in game.items()])

    def draw_starts(self, seed: int, count: int) -> list[tuple[int, int]]:
        (starts,) = self._ask("draw_starts", seed % SEEDS, count)
        return [start[1:] for start in starts]

    def successors(self, states: Sequence[int], most_states: int) -> list[list[list[Successor]]]:
        found, exact = self._ask("successors", most_states, list(states))
        self.transitions += sum(len(outcomes) for by_action in found for outcomes in by_action)
        self.is_exact &= exact == "true"
        return [[_merged(outcomes) for outcomes in by_action] for by_action in found]

    def enter(self, facts: list[Term]) -> int:
        (state,) = self._ask("enter", Items(facts))
        return int(state)

    def follow(self, moves: Sequence[tuple[int, int]]) -> list[list[Successor]]:
        found, exact = self._ask("follow", [("-", *move) for move in moves])
        self.transitions += sum(map(len, found))
        self.is_exact &= exact == "true"
        return list(map(_merged, found))

    def order_matters(self) -> bool:
        return engine.call("rrl_space", "order_matters", self._module, self._number) is not None

    def _ask(self, name: str, *arguments: object) -> list[Any]:
        reply = engine.call("rrl_space", name, self._module, self._number, len(self.states), *arguments)
        if reply is None:
            raise RrlError(STOPPED)
        _, *answer, new = reply
        for _, facts, actions, end, result, team, score, agents, size in new:
            ending = None if actions else Outcome(end, result, 0, 0.0)
            self.states.append(State(facts, actions, ending, team, score, agents))
            self.size += size + len(actions)
        return list(answer)

    def close(self) -> None:
        engine.call("rrl_space", "close_space", self._number)


def _merged(outcomes: Sequence[Any]) -> list[Successor]:
    if len(outcomes) == 1:
        return [Successor(1.0, *outcomes[0][2:])]
    chances: dict[tuple[int, tuple[float, ...]], float] = {}
    for _, chance, state, rewards in outcomes:
        chances[state, tuple(rewards)] = chances.get((state, tuple(rewards)), 0) + chance
    return [Successor(chance, *outcome) for outcome, chance in chances.items() if chance]
