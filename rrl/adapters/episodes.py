"""What the two kinds of environment share: one episode after another, played by action index."""

import operator
from typing import Any

import numpy as np

from rrl.adapters.encoding import Encoding, Offer
from rrl.errors import InputError, RrlError, suggestion
from rrl.logic.terms import Term, spell
from rrl.problem.problem import Problem
from rrl.worlds.world import Batch, Episode

RENDER_MODES = ["ansi", "human"]
_TRUNCATIONS = ("limit", "loop", "budget")
_MOST_DRAWS = 1000


class EpisodeSeries:
    """Plays a problem's episodes one after another, for a caller who names actions by their index in an `Encoding`."""

    def __init__(self, problem: Problem, encoding: Encoding, batch: Batch, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"unknown render_mode {render_mode}{suggestion(str(render_mode), RENDER_MODES)}")
        self._problem, self._encoding, self._batch, self._render_mode = problem, encoding, batch, render_mode
        self._limit_ends = problem.environment is None and problem.knowledge.defines("at_limit", 2 + problem.has_teams)
        self._episode: Episode | None = None
        self._collected: dict[Term, float] = {}
        self._chance: np.random.Generator | None = None  # of the last episode
        self._offered: Offer = {}  # in the present decision

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise RrlError("there is no episode yet; call reset")
        return self._episode

    def reset(self, chance: np.random.Generator) -> None:
        """Neither API lets an episode be over at its start, so such starts are drawn again.

        Unless `chance` is a new generator, as after seeding, the world's draws go on from the last episode.
        """
        is_seeded = chance is not self._chance
        self._collected, self._chance = {}, chance
        for _ in range(_MOST_DRAWS):
            if is_seeded:
                self.close()
            last, self._episode = self._episode, None
            self._episode = self._problem.world.reset(self._batch._replace(seed=int(chance.integers(2**46))), last)
            if self._episode.decision:
                return self._arrive()
        raise InputError("the episodes end before the first decision; check the starts", self._problem.config.path)

    def view(self, team: Term) -> tuple[list[Term], Offer]:
        """The facts and legal actions of the team's deciding agent, or else its first agent's facts and no action."""
        decision = self.episode.decision
        if decision and decision.team == team:
            return decision.facts, self._offered
        return self.episode.first_view(team), {}

    def step(self, index: Any, strict: bool) -> bool:
        """False if the action is illegal, and then nothing has changed."""
        if (decision := self.episode.decision) is None:
            raise RrlError("the episode is over; call reset")
        offered, index = self._offered, operator.index(index)
        if index in offered:
            self.episode.step(decision.actions.index(offered[index]))
            self._arrive()
        elif strict:
            legal = ", ".join(f"{at} for {spell(one)}" for at, one in offered.items())
            raise InputError(f"the action {index} is illegal here; follow the action mask, which allows {legal}")
        return index in offered

    def collect(self) -> dict[Term, float]:
        """The rewards since the last call, of each team that has ever been paid."""
        before, self._collected = self._collected, self.episode.paid()
        return {team: total - before.get(team, 0.0) for team, total in self._collected.items()}

    def ending(self) -> tuple[bool, bool]:
        """Whether the episode is terminated, and whether it is truncated."""
        if (outcome := self.episode.outcome) is None:
            return False, False
        truncated = outcome.end in _TRUNCATIONS and not self._limit_ends
        return not truncated, truncated

    def render(self) -> str | None:
        self._show()
        return self.episode.render() if self._render_mode == "ansi" else None

    def _arrive(self) -> None:
        decision = self.episode.decision
        self._offered = self._encoding.offer(decision.actions) if decision else {}
        self._show()

    def _show(self) -> None:
        if self._render_mode == "human":
            print(self.episode.render())

    def close(self) -> None:
        if self._episode:
            self._episode.close()
            self._episode = None
