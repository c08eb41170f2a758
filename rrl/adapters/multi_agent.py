"""A problem as a PettingZoo AEC environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rrl.adapters.encoding import SURVEYED_DECISIONS, Encoding
from rrl.adapters.episodes import RENDER_MODES, EpisodeSeries
from rrl.logic.terms import spell
from rrl.problem.problem import Problem
from rrl.worlds.world import CALLER, Batch


class TeamsEnv(AECEnv):  # type: ignore[misc]
    """Each team is one PettingZoo agent, since rewards are a team's and its members may change sides."""

    metadata = {"name": "rrl", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        problem: Problem,
        survey: int = SURVEYED_DECISIONS,
        spare_actions: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.encoding, self.render_mode = Encoding(problem, survey, spare_actions), render_mode
        count = self.encoding.action_count
        self._episodes = EpisodeSeries(problem, self.encoding, Batch(0, CALLER, CALLER, whole_game=True), render_mode)
        self._teams = {spell(team): team for team in self.encoding.teams}
        self._chance = np.random.default_rng()
        self.possible_agents = list(self._teams)
        self.action_spaces = {name: spaces.Discrete(count) for name in self._teams}
        self.observation_spaces = {
            name: spaces.Dict(observation=self.encoding.vector_space(), action_mask=spaces.Box(0, 1, (count,), np.int8))
            for name in self._teams
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._chance = np.random.default_rng(seed)
        self._episodes.reset(self._chance)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._catch_up()

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episodes.step(action, strict=True)
        self._cumulative_rewards[self.agent_selection] = 0.0
        paid = self._episodes.collect()
        self.rewards = {name: paid.get(self._teams[name], 0.0) for name in self.agents}
        self._accumulate_rewards()
        self._catch_up()

    def _catch_up(self) -> None:
        episodes = self._episodes
        terminated, truncated = episodes.ending()
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self.infos = {name: self.encoding.info(*episodes.view(self._teams[name])) for name in self.agents}
        self.agent_selection: str = (
            spell(episodes.episode.decision.team) if episodes.episode.decision else self.agents[0]
        )

    def observe(self, agent: str) -> dict[str, Any]:
        facts, offered = self._episodes.view(self._teams[agent])
        return {"observation": self.encoding.vector(facts), "action_mask": self.encoding.mask(offered)}

    def render(self) -> str | None:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.close()
