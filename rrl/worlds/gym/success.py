"""What success is in Gymnasium's own environments, which do not report it.

Rewards and ends cannot tell: termination is the goal in one environment and a fall in the next, and a registered
`reward_threshold` is a mark for the mean of many episodes.
"""

from collections.abc import Callable
from typing import Any

import gymnasium
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, RecordEpisodeStatistics, TimeLimit

type Rule = Callable[[Any, str, float], bool]  # of the bare environment, how the episode ended, and its last reward


def _terminates(environment: Any, end: str, reward: float) -> bool:
    return end == "terminated"


_RULES: dict[str, Rule] = {
    "AcrobotEnv": _terminates,
    "CliffWalkingEnv": _terminates,
    "Continuous_MountainCarEnv": _terminates,
    "MountainCarEnv": _terminates,
    "TaxiEnv": _terminates,
    "BlackjackEnv": lambda _, end, reward: end == "terminated" and reward > 0,
    "CartPoleEnv": lambda _, end, reward: end == "limit",
    "FrozenLakeEnv": lambda lake, end, reward: lake.desc.flat[lake.s] == b"G",
}
# Any other wrapper may change the rewards or the ends.
_HARMLESS = (
    gymnasium.ActionWrapper,
    gymnasium.ObservationWrapper,
    OrderEnforcing,
    PassiveEnvChecker,
    RecordEpisodeStatistics,
    TimeLimit,
)


def success_rule(layers: list[gymnasium.Env[Any, Any]]) -> Rule | None:
    """The layers are the wrappers, and then the bare environment."""
    *wrappers, bare = map(type, layers)
    if bare.__module__.startswith("gymnasium.envs.") and all(issubclass(one, _HARMLESS) for one in wrappers):
        return _RULES.get(bare.__name__)
    return None
