"""The sections that say how agents choose."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from rrl.config.values import choice, name, number, setting

AMOUNTS = {"epsilon": "epsilon", "boltzmann": "temperature", "k": "k"}  # the key that each strategy reads


@dataclass(frozen=True)
class ExplorationSettings:
    """The section [exploration]: how a player departs from its best action."""

    strategy: str | None = setting(None, choice("random", "greedy", "epsilon", "boltzmann", "k"))
    epsilon: float = setting(0.1, number(0, 1))
    temperature: float = setting(0.1, number(0, above=True))
    k: float = setting(0.5, number(0, 1, above=True))


@dataclass(frozen=True)
class SeatSettings(ExplorationSettings):
    """For the opponent, one team or one agent."""

    policy: str | None = setting(None, name)


def implied_strategy(groups: Iterable[Collection[str]]) -> str | None:
    """The first strategy whose amount is among the keys of the first group that has any."""
    return next((strategy for keys in groups for strategy, key in AMOUNTS.items() if key in keys), None)
