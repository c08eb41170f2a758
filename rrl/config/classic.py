"""The sections for the Q-learning algorithms."""

from dataclasses import dataclass
from pathlib import Path

from rrl.config.values import choice, name, number, path, setting, several, truth, whole


@dataclass(frozen=True)
class QLearningSettings:
    steps: int | None = setting(None, whole())
    episodes: int | None = setting(None, whole())
    rounds: int | None = setting(None, whole())
    schedule: str | None = setting(None, choice("constant", "linear", "exponential"))
    bonus: str = setting("none", choice("none", "optimism", "interval"))
    bonus_size: float = setting(2.0, number(0, above=True))
    step_size: str = setting("auto", choice("auto", "visits", "replace"))
    p_start: float = setting(0.5, number(0, 1))
    p_tolerance: float | None = setting(None, number(0, 1))
    drop_actions: tuple[str, ...] = setting((), several(name))
    scale_actions: tuple[str, ...] = setting((), several(name))
    scale: float = setting(0.5, number(0))


@dataclass(frozen=True)
class TgSettings:
    min_sample: int = setting(100, whole(3))
    sample_decay: float = setting(0.8, number(0, 1, above=True))
    significance: float = setting(0.0001, number(0, 1, above=True))
    thresholds: int = setting(8, whole())
    window: int | None = setting(None, whole())
    undo: bool = setting(True, truth)


@dataclass(frozen=True)
class GuidanceSettings:
    policy: str | None = setting(None, name)
    mode: str = setting("start", choice("start", "interleaved", "ask"))
    share: float = setting(0.2, number(0, 1, above=True))
    experience: int = setting(20, whole())
    bootstrap: str | None = setting(None, name)
    examples: Path | None = setting(None, path)
