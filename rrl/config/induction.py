"""The section that says how trees are grown."""

from dataclasses import dataclass

from rrl.config.values import choice, number, setting, whole


@dataclass(frozen=True)
class InductionSettings:
    algorithm: str = setting("batch", choice("batch", "tg"))
    target: str | None = setting(None, choice("q", "p", "policy"))
    max_depth: int | None = setting(None, whole(0))
    max_leaves: int | None = setting(None, whole())
    min_leaf: int = setting(1, whole())
    min_split: int = setting(2, whole())
    min_split_share: float = setting(0.0, number(0, 1))
    min_variance: float = setting(0.0, number(0))
    significance: float = setting(1.0, number(0, 1, above=True))
    heuristic: str = setting("gain", choice("gain", "gainratio"))
    lookahead: str = setting("auto", choice("auto", "declared", "none"))
    max_constants: int = setting(64, whole())
