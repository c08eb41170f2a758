"""The sections for the Q-learning algorithms."""

from dataclasses import dataclass


@dataclass(frozen=True)
class QLearningSettings:
    pass


@dataclass(frozen=True)
class TgSettings:
    pass


@dataclass(frozen=True)
class GuidanceSettings:
    pass
