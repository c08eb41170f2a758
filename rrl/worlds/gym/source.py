"""The Gymnasium environment that a config names, with its observations as facts and its actions as terms."""

import ast
import itertools
import math
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from rrl.config.config import Config
from rrl.errors import InputError
from rrl.logic.terms import Term
from rrl.worlds.gym.actions import MOST_ACTIONS, FiniteActions
from rrl.worlds.gym.facts import SLIPS, FactFile, brief, default_facts, described, ground_fact
from rrl.worlds.gym.modules import UserModules
from rrl.worlds.gym.seeding import GlobalRandom, seed_generators, seed_globals
from rrl.worlds.gym.success import success_rule

GymEnv = gymnasium.Env[Any, Any]
# For draws made while loading and constructing, so that a random maze is the same in training and in evaluation.
_MAKING_SEED = 0
_BINS = 5
_MASK_NAMES, _SUCCESS_NAMES = ("action_mask", "action_masks"), ("is_success", "success")
# What the last problem's own code has put in Gymnasium's registry, each with the entry that it replaced.
_left_registered: list[tuple[EnvSpec, EnvSpec | None]] = []


class StepResult(NamedTuple):
    """What an environment answers to a reset or a step."""

    observation: Any
    info: Mapping[str, Any]
    reward: float = 0.0
    terminated: bool = False
    truncated: bool = False
    success: bool | None = None  # if the environment says


class GymSource:
    """Makes and calls the environment, and reports its slips as bad input.

    Call `reset`, `step`, `facts`, `legal` and `render` inside `running`.
    """

    def __init__(self, config: Config) -> None:
        self._config = config
        self.file = FactFile(config) if config.problem.facts else None
        script = self.file.path if self.file else None
        self._modules = UserModules([path.parent for path in (script, config.path) if path])
        self._registered: list[EnvSpec] = []
        self._other_files: list[Path] = []
        with self.running(GlobalRandom(_MAKING_SEED)):
            with self._noting_registrations():
                if self.file:
                    self.file.load()  # first, since it may register the environment
                self._import_module()
                self.environment = self._make()
            self._registry = dict(gymnasium.registry)
            layers = _layers(self.environment)
            classes = (kind for layer in layers for kind in type(layer).__mro__)
            defining = [getattr(sys.modules.get(kind.__module__), "__spec__", None) for kind in classes]
            files, self.import_folders = self._modules.survey(script, defining)
        self._other_files = [path for path in files if not (script and path.resolve() == script.resolve())]
        self.success_rule = success_rule(layers)
        self._mask_method = next(filter(self.environment.has_wrapper_attr, _MASK_NAMES), None)
        self._finite = self._list_actions()
        self.actions = self._name_actions()
        self._values_of = dict(zip(self.actions, self._finite.values, strict=True))
        if self.file and self.file.has_function(required=not self._registered):
            self.facts: Callable[[Any], list[Term]] = self.file.facts
        else:
            self.facts = self._default_facts()

    def other_files(self) -> list[Path]:
        """The user's Python files that define the environment or that the fact file imports, but not that file."""
        return self._other_files

    @contextmanager
    def running(self, chance: GlobalRandom) -> Iterator[None]:
        with self._modules.active(), chance:
            yield

    @contextmanager
    def _noting_registrations(self) -> Iterator[None]:
        """They stay in Gymnasium's registry for the caller to use, until another problem is loaded."""
        registry = gymnasium.registry
        while _left_registered:
            spec, replaced = _left_registered.pop()
            if registry.get(spec.id) is spec:
                del registry[spec.id]
                registry.update({spec.id: replaced} if replaced else {})
        before = dict(registry)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*Overriding environment")
                yield
        finally:
            self._registered = [spec for name, spec in registry.items() if spec is not before.get(name)]
            # An installed package registers only once, so what it made must stay for all.
            _left_registered.extend((spec, before.get(spec.id)) for spec in self._registered if self._is_own(spec))

    def _is_own(self, spec: EnvSpec) -> bool:
        entry = spec.entry_point
        module = entry.partition(":")[0] if isinstance(entry, str) else getattr(entry, "__module__", "")
        return self._is_users(module)

    def _is_users(self, module: str) -> bool:
        return module == FactFile.MODULE or self._modules.has(module)

    def _import_module(self) -> None:
        module, colon, _ = str(self._config.problem.environment).partition(":")
        try:
            if colon:
                __import__(module)
        except SLIPS as error:
            raise self._slip("cannot be made", error, f"; check {module}, and that Python can find it") from None

    def make(self, **options: Any) -> GymEnv:
        """Another copy of the environment, whatever has been registered under its name since."""
        latest = dict(gymnasium.registry)
        gymnasium.registry.update(self._registry)
        try:
            with self.running(GlobalRandom(_MAKING_SEED)):
                return self._make(**options)
        finally:
            gymnasium.registry.clear()
            gymnasium.registry.update(latest)

    def _make(self, **options: Any) -> GymEnv:
        limit = self._config.problem.max_steps
        options |= {"max_episode_steps": limit, "disable_env_checker": True}
        options |= {name: _python_value(text) for name, text in self._config.parameters.items()}
        seed_globals(_MAKING_SEED)
        try:
            environment = gymnasium.make(str(self._config.problem.environment), **options)
        except SLIPS as error:
            remedy = "; check the name, and that [parameters] holds only its keyword arguments"
            raise self._slip("cannot be made", error, remedy) from None
        for layer in _layers(environment):
            if limit and isinstance(layer, gymnasium.wrappers.TimeLimit):
                layer._max_episode_steps = limit  # an entry point that calls `make` has a second limit inside
        return environment

    def _error(self, message: str) -> InputError:
        return self._config.error("problem.environment", f"{self._config.problem.environment} {message}")

    def _slip(self, what: str, error: BaseException, remedy: str = "") -> InputError:
        """With the last line of the user's own code that it came through."""
        own = {*map(str, self._other_files), str(self.file and self.file.path)}
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own]
        where = f" (at {frames[-1].filename}:{frames[-1].lineno})" if frames else ""
        return self._error(f"{what}: {described(error)}{where}{remedy}")

    def _space(self, name: str) -> spaces.Space[Any]:
        space = getattr(self.environment, name, None)
        if not isinstance(space, spaces.Space):
            raise self._error(f"has no {name} from gymnasium.spaces; set one in its class")
        return space

    def _default_facts(self) -> Callable[[Any], list[Term]]:
        space = self._space("observation_space")
        try:
            describe = default_facts(space)
        except ValueError as error:
            raise self._error(f"needs a fact function ({error}); name one in problem.facts") from None

        def facts(observation: Any) -> list[Term]:
            try:
                return describe(observation)
            except ValueError, TypeError, LookupError, OverflowError:
                raise self._error(
                    f"gave the observation {brief(observation)}, which does not fit its space {brief(space)}; "
                    "correct one of them, or name a fact function in problem.facts"
                ) from None

        return facts

    def _list_actions(self) -> FiniteActions:
        space = self._space("action_space")
        try:
            return FiniteActions(space)
        except ValueError as error:
            raise self._error(f"has the actions {space}, but {error}{self._remedy_for(space)}") from None

    def _remedy_for(self, space: spaces.Space[Any]) -> str:
        fitting = [bins for bins in range(2, _BINS + 1) if bins ** math.prod(space.shape or ()) <= MOST_ACTIONS]
        if not (isinstance(space, spaces.Box) and space.is_bounded() and fitting):
            return "; register a version with an ActionWrapper that offers a few, in the file of problem.facts"
        return (
            ". To use it wrapped in DiscretizeAction, set problem.environment to Binned-v0, and put this in the "
            "Python file that problem.facts names:\n\n"
            "    import gymnasium\n\n"
            "    def binned(**options):\n"
            f'        environment = gymnasium.make("{self._config.problem.environment}", **options)\n'
            f"        return gymnasium.wrappers.DiscretizeAction(environment, bins={fitting[-1]})\n\n"
            '    gymnasium.register("Binned-v0", binned)'
        )

    def _name_actions(self) -> list[Term]:
        if self.file is None or "ACTIONS" not in self.file.names:
            return [("act", *values) for values in self._finite.values]
        given, count = self.file.names["ACTIONS"], len(self._finite.values)
        try:
            actions = [ground_fact(action) for action in given] if isinstance(given, list | tuple) else []
        except ValueError as error:
            raise InputError(f"ACTIONS has {error}", self.file.path) from None
        if not len(actions) == len(set(actions)) == count:
            raise InputError(f"ACTIONS must be a list of {count} different names, one for each action", self.file.path)
        return actions

    def legal(self, info: Mapping[str, Any], observation: Any = None, environment: Any = None) -> list[Term]:
        mask = _first_in(info, _MASK_NAMES)
        if mask is None and isinstance(observation, dict):
            mask = _first_in(observation, _MASK_NAMES)
        if mask is None and self._mask_method and environment is not None:
            try:
                mask = environment.get_wrapper_attr(self._mask_method)
                mask = mask() if callable(mask) else mask
            except SLIPS as error:
                raise self._slip(f"failed in {self._mask_method}()", error) from None
        if mask is None:
            return self.actions
        try:
            return list(itertools.compress(self.actions, self._finite.allowed(mask)))
        except ValueError, TypeError:
            raise self._error(
                f"gave the action_mask {brief(mask)}, which does not fit {self.environment.action_space}; give "
                f"{len(self.actions)} flags of 0 or 1, one for each action, or a mask that the space's `sample` takes"
            ) from None

    def perceive(self, observation: Any, info: Mapping[str, Any], seed: int) -> tuple[list[Term], list[Term]]:
        """The facts and legal actions, in an environment that the caller runs."""
        with self.running(GlobalRandom(seed)):
            return self.facts(observation), self.legal(info, observation)

    def command(self, action: Term) -> Any:
        return self._finite.command(self._values_of[action])

    def seed(self, environment: GymEnv, seed: int) -> None:
        """Seed the generators that a reset may miss."""
        seed_globals(seed)
        bare = environment.unwrapped
        own, *others = np.random.SeedSequence(seed).spawn(3)
        bare.np_random = np.random.default_rng(own)
        holders = [*self._modules.loaded(), self.file.names if self.file else {}, *_layers(environment)]
        seed_generators(holders, self._is_users, seed)
        for name, sequence in zip(("action_space", "observation_space"), others, strict=True):
            for layer in (environment, bare):
                if isinstance(space := getattr(layer, name, None), spaces.Space):
                    space.seed(int(sequence.generate_state(1)[0]))

    def reset(self, environment: GymEnv, seed: int) -> StepResult:
        try:
            observation, info = environment.reset(seed=seed)
            return StepResult(observation, _checked(info))
        except SLIPS as error:
            raise self._slip(f"failed in reset(seed={seed})", error) from None

    def step(self, environment: GymEnv, action: Term) -> StepResult:
        try:
            observation, reward, terminated, truncated, info = environment.step(self.command(action))
            said = _first_in(_checked(info), _SUCCESS_NAMES)
            success = None if said is None else bool(said)
            result = StepResult(observation, info, float(reward), bool(terminated), bool(truncated), success)
        except SLIPS as error:
            raise self._slip(f"failed in step({self.command(action)})", error) from None
        if not math.isfinite(result.reward):
            raise self._error(f"paid the reward {reward}; rewards must be finite")
        return result

    def render(self, environment: GymEnv) -> str:
        try:
            return str(environment.render())
        except SLIPS as error:
            raise self._slip("failed in render()", error) from None

    def close(self, environment: GymEnv) -> None:
        try:
            environment.close()
        except SLIPS as error:
            raise self._slip("failed in close()", error) from None


def _layers(environment: GymEnv) -> list[GymEnv]:
    """The wrappers from the outside in, and then the bare environment."""
    return [environment, *(_layers(environment.env) if isinstance(environment, gymnasium.Wrapper) else ())]


def _checked(info: Any) -> Mapping[str, Any]:
    if type(info) is not dict and not isinstance(info, Mapping):
        raise TypeError(f"the info that it returns last must be a dict, such as {{}}, not {brief(info)}")
    return info


def _first_in(entries: Mapping[str, Any], names: tuple[str, str]) -> Any:
    found = entries.get(names[0])
    return entries.get(names[1]) if found is None else found


def _python_value(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize() if text.lower() in ("true", "false") else text)
    except ValueError, SyntaxError, TypeError:
        return text
