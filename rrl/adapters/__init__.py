"""rrl's problems and policies, for code written against Gymnasium or PettingZoo."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rrl.adapters.agent import Agent
from rrl.extras import require_extra
from rrl.problem.problem import Problem

if TYPE_CHECKING:
    from rrl.adapters.multi_agent import TeamsEnv
    from rrl.adapters.single_agent import ProblemEnv

__all__ = ["Agent", "gymnasium_env", "load_agent", "pettingzoo_env"]

Overrides = Mapping[str, object] | None


def gymnasium_env(config: str | Path, overrides: Overrides = None, **options: Any) -> ProblemEnv:
    """A problem as a Gymnasium environment. `overrides` are as for --set, and `options` go to ProblemEnv."""
    require_extra("gymnasium", "a Gymnasium environment")
    from rrl.adapters.single_agent import ProblemEnv

    return ProblemEnv(Problem.load(config, overrides), **options)


def pettingzoo_env(config: str | Path, overrides: Overrides = None, **options: Any) -> TeamsEnv:
    """A problem as a PettingZoo AEC environment. `overrides` are as for --set, and `options` go to TeamsEnv."""
    require_extra("pettingzoo", "a PettingZoo environment")
    from rrl.adapters.multi_agent import TeamsEnv

    return TeamsEnv(Problem.load(config, overrides), **options)


def load_agent(
    policy: str | Path, config: str | Path | None = None, overrides: Overrides = None, seed: int = 0
) -> Agent:
    """A policy file or a named policy as a callable. A file that records its problem needs no config."""
    return Agent(Problem.load(config, overrides, Path(policy)), policy, seed)
