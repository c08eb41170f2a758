"""A problem as a Gymnasium environment."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rrl.adapters.encoding import SURVEYED_DECISIONS, Encoding, Offer, Vector
from rrl.adapters.episodes import RENDER_MODES, EpisodeSeries
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.worlds.world import CALLER, Batch, Player

_MOST_REFUSALS = 100  # illegal actions in a row, after which the episode is truncated


class ProblemEnv(gymnasium.Env[Vector, Any]):
    """With teams, the caller decides for every agent of one team, and `opponent` plays the others."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        problem: Problem,
        opponent: str | Path | Tree | None = None,
        illegal_reward: float | None = -1.0,
        survey: int = SURVEYED_DECISIONS,
        spare_actions: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        """An illegal action changes nothing and pays `illegal_reward`; if that is None, it raises."""
        batch = Batch(0, CALLER, problem.opponent(opponent) or Player(), problem.seats(CALLER))
        self.encoding, self.render_mode = Encoding(problem, survey, spare_actions), render_mode
        self.observation_space = self.encoding.vector_space()
        self.action_space = spaces.Discrete(self.encoding.action_count)
        self._episodes = EpisodeSeries(problem, self.encoding, batch, render_mode)
        self._illegal_reward, self._refusals = illegal_reward, 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.reset(self.np_random)
        self._refusals = 0
        return self._observe()

    def step(self, action: Any) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        episodes = self._episodes
        legal = episodes.step(action, strict=self._illegal_reward is None)
        self._refusals = 0 if legal else self._refusals + 1
        reward = episodes.collect().get(episodes.episode.seat, 0.0) if legal else float(self._illegal_reward or 0)
        terminated, truncated = episodes.ending()
        observation, info = self._observe()
        info["illegal_action"] = not legal
        if outcome := episodes.episode.outcome:
            info["is_success"] = outcome.result == "win"
        return observation, reward, terminated, truncated or self._refusals >= _MOST_REFUSALS, info

    def _view(self) -> tuple[list[Any], Offer]:
        episode = self._episodes.episode
        return self._episodes.view(episode.decision.team if episode.decision else episode.seat)

    def _observe(self) -> tuple[Vector, dict[str, Any]]:
        facts, offered = self._view()
        info = {"action_mask": self.encoding.mask(offered), **self.encoding.info(facts, offered)}
        return self.encoding.vector(facts), info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that maskable learners call."""
        return self.encoding.mask(self._view()[1]).astype(bool)

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.close()
