"""The Gymnasium environment that a config names, with its observations as facts and its actions as terms."""

import ast
import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces

from rrl.config.config import Config
from rrl.errors import InputError
from rrl.logic.terms import Term
from rrl.worlds.gym_facts import FactFile, default_facts, described, ground_fact

Environment = gymnasium.Env[Any, Any]
_MOST_ACTIONS = 4096


class Arrival(NamedTuple):
    """What an environment answers to a reset or a step."""

    observation: Any
    info: Mapping[str, Any]
    reward: float = 0.0
    terminated: bool = False
    truncated: bool = False


class GymSource:
    def __init__(self, config: Config) -> None:
        self._config = config
        # Loaded first, since it may register the environment.
        self.file = FactFile(config) if config.problem.facts else None
        self.environment = self.make()
        self._commands = self._list_commands(self.environment.action_space)
        self.actions = self._name_actions()
        self._command_of = dict(zip(self.actions, self._commands, strict=True))
        self.facts: Callable[[Any], list[Term]] = self.file.facts if self.file else self._default_facts()

    def make(self, **options: Any) -> Environment:
        options |= {"max_episode_steps": self._config.problem.max_steps, "disable_env_checker": True}
        options |= {name: _python_value(text) for name, text in self._config.parameters.items()}
        try:
            return gymnasium.make(str(self._config.problem.environment), **options)
        except Exception as error:
            remedy = "check the name, and that [parameters] holds only its keyword arguments"
            raise self._error(f"cannot be made ({described(error)}); {remedy}") from None

    def _error(self, message: str) -> InputError:
        return self._config.error("problem.environment", f"{self._config.problem.environment} {message}")

    def _default_facts(self) -> Callable[[Any], list[Term]]:
        try:
            return default_facts(self.environment.observation_space)
        except ValueError as error:
            raise self._error(f"needs a fact function ({error}); name one in problem.facts") from None

    def _list_commands(self, space: spaces.Space[Any]) -> list[Any]:
        """Every action, as the environment takes it."""
        if isinstance(space, spaces.Discrete) and space.n <= _MOST_ACTIONS:
            return list(range(int(space.start), int(space.start + space.n)))
        if isinstance(space, spaces.MultiDiscrete) and math.prod(space.nvec.ravel().tolist()) <= _MOST_ACTIONS:
            offsets = itertools.product(*map(range, space.nvec.flat))
            return [(space.start + np.reshape(offset, space.shape)).astype(space.dtype) for offset in offsets]
        raise self._error(
            f"has the actions {space}, but rrl chooses among at most {_MOST_ACTIONS:,} Discrete or MultiDiscrete ones; "
            "in the file of problem.facts, register a version that is wrapped in DiscretizeAction"
        )

    def _name_actions(self) -> list[Term]:
        if self.file is None or "ACTIONS" not in self.file.names:
            return [("act", *np.ravel(command).tolist()) for command in self._commands]
        given, count = self.file.names["ACTIONS"], len(self._commands)
        try:
            actions = [ground_fact(action) for action in given] if isinstance(given, list | tuple) else []
        except ValueError as error:
            raise InputError(f"ACTIONS has {error}", self.file.path) from None
        if not len(actions) == len(set(actions)) == count:
            raise InputError(f"ACTIONS must be a list of {count} different names, one for each action", self.file.path)
        return actions

    def legal(self, info: Mapping[str, Any]) -> list[Term]:
        mask = info.get("action_mask")
        if mask is None:
            return self.actions
        if np.shape(mask) != (len(self.actions),):
            raise self._error(f"gave an action_mask that is not {len(self.actions)} flags, one for each action")
        return list(itertools.compress(self.actions, mask))

    def command(self, action: Term) -> Any:
        return self._command_of[action]

    def reset(self, environment: Environment, seed: int) -> Arrival:
        try:
            observation, info = environment.reset(seed=seed)
        except Exception as error:
            raise self._error(f"failed in reset(seed={seed}): {described(error)}") from None
        return Arrival(observation, info)

    def step(self, environment: Environment, action: Term) -> Arrival:
        try:
            observation, reward, terminated, truncated, info = environment.step(self.command(action))
            arrival = Arrival(observation, info, float(reward), bool(terminated), bool(truncated))
        except Exception as error:
            raise self._error(f"failed in step({self.command(action)}): {described(error)}") from None
        if not math.isfinite(arrival.reward):
            raise self._error(f"paid the reward {reward}; rewards must be finite")
        return arrival


def _python_value(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize() if text.lower() in ("true", "false") else text)
    except ValueError, SyntaxError:
        return text
