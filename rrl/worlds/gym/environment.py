"""A Gymnasium environment as one of rrl's."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from copy import copy
from pathlib import Path
from typing import Self

from rrl.config.config import Config
from rrl.errors import InputError
from rrl.logic.terms import Term
from rrl.worlds.environment import Environment, Transition
from rrl.worlds.gym.seeding import GlobalRandom
from rrl.worlds.gym.source import GymEnv, GymSource, StepResult


class GymEnvironment(Environment):
    """One copy of the Gymnasium environment that the config names, with its latest observation."""

    PARAMETERS = None  # they are its keyword arguments

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.source = source = GymSource(config)
        self.actions, self.import_folders = source.actions, source.import_folders
        self.fact_file = source.file.path if source.file else None
        assert source.environment.spec
        self.step_limit = source.environment.spec.max_episode_steps or self.step_limit
        self._use(source.environment)

    def _use(self, env: GymEnv) -> None:
        self._env, self._chance = env, GlobalRandom(0)
        self._latest = StepResult(None, {})
        self._success: bool | None = None  # the environment's last word on it

    def another(self) -> Self:
        other = copy(self)
        other._use(self._drawable())
        return other

    def _drawable(self) -> GymEnv:
        if "ansi" in self.source.environment.metadata.get("render_modes", ()):
            with suppress(InputError):  # its entry point may take no render_mode
                return self.source.make(render_mode="ansi")
        return self.source.make()

    def running(self, aside: bool = False) -> AbstractContextManager[object]:
        return self.source.running(GlobalRandom(0) if aside else self._chance)

    def seed(self, seed: int) -> None:
        self.source.seed(self._env, seed)

    def reset(self, seed: int) -> None:
        self._latest, self._success = self.source.reset(self._env, seed), None

    def facts(self) -> list[Term]:
        return self.source.facts(self._latest.observation)

    def legal(self) -> Sequence[Term]:
        return self.source.legal(self._latest.info, self._latest.observation, self._env)

    def step(self, action: Term) -> Transition:
        self._latest = latest = self.source.step(self._env, action)
        if latest.success is not None:
            self._success = latest.success
        return Transition(latest.reward, latest.terminated, latest.truncated)

    def success(self, end: str) -> bool | None:
        if self._success is None and self.source.success_rule:
            return self.source.success_rule(self._env.unwrapped, end, self._latest.reward)
        return self._success

    def picture(self) -> str | None:
        return self.source.render(self._env) if self._env.render_mode == "ansi" else None

    def files(self) -> list[Path]:
        return [*filter(None, [self.fact_file]), *self.source.other_files()]

    def close(self) -> None:
        self.source.close(self._env)
