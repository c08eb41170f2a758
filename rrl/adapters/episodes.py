"""What the two kinds of environment share: one episode after another, played by action index."""

import operator
from typing import Any

import numpy as np

from rrl.adapters.encoding import Encoding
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

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise RrlError("there is no episode yet; call reset")
        return self._episode

    def reset(self, chance: np.random.Generator) -> None:
        """Neither API lets an episode be over at its start, so such starts are drawn again."""
        self._collected = {}
        for _ in range(_MOST_DRAWS):
            self.close()
            self._episode = self._problem.world.reset(self._batch._replace(seed=int(chance.integers(2**46))))
            if self._episode.decision:
                return self._show()
        raise InputError("the episodes end before the first decision; check the starts", self._problem.config.path)

    def view(self, team: Term) -> tuple[list[Term], list[Term]]:
        """The facts and legal actions of the team's deciding agent, or else its first agent's facts and no action."""
        decision = self.episode.decision
        if decision and decision.team == team:
            return decision.facts, decision.actions
        return next((facts for its, facts in self.episode.views().values() if its == team), []), []

    def step(self, index: Any, strict: bool) -> bool:
        """False if the action is illegal, and then nothing has changed."""
        if (decision := self.episode.decision) is None:
            raise RrlError("the episode is over; call reset")
        offered, index = self._encoding.offer(decision.actions), operator.index(index)
        if index in offered:
            self.episode.step(decision.actions.index(offered[index]))
            self._show()
        elif strict:
            legal = ", ".join(f"{at} for {spell(one)}" for at, one in offered.items())
            raise InputError(f"the action {index} is illegal here; follow the action mask, which allows {legal}")
        return index in offered

    def collect(self, team: Term) -> float:
        """The team's rewards since the last call."""
        before, self._collected[team] = self._collected.get(team, 0.0), self.episode.paid().get(team, 0.0)
        return float(self._collected[team] - before)

    def ending(self) -> tuple[bool, bool]:
        """Whether the episode is terminated, and whether it is truncated."""
        if (outcome := self.episode.outcome) is None:
            return False, False
        truncated = outcome.end in _TRUNCATIONS and not self._limit_ends
        return not truncated, truncated

    def render(self) -> str | None:
        self._show()
        return self.episode.render() if self._render_mode == "ansi" else None

    def _show(self) -> None:
        if self._render_mode == "human":
            print(self.episode.render())

    def close(self) -> None:
        if self._episode:
            self._episode.close()
            self._episode = None
