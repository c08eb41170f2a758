"""The sections that say how agents choose."""

from dataclasses import dataclass

from rrl.config.values import choice, name, number, setting


@dataclass(frozen=True)
class ExplorationSettings:
    strategy: str | None = setting(None, choice("random", "greedy", "epsilon", "boltzmann", "k"))
    epsilon: float = setting(0.1, number(0, 1))
    temperature: float = setting(0.1, number(0, above=True))
    k: float = setting(0.5, number(0, 1, above=True))


@dataclass(frozen=True)
class SeatSettings(ExplorationSettings):
    """For the opponent, one team or one agent."""

    policy: str | None = setting(None, name)
