"""The sections for the Q-learning algorithms."""

from dataclasses import dataclass
from pathlib import Path

from rrl.config.values import choice, name, number, path, setting, several, truth, whole


@dataclass(frozen=True)
class QLearningSettings:
    """The section [qlearning]: the budget and the variations of the five Q-learners."""

    steps: int | None = setting(None, whole())  # decisions, unless --steps is given
    episodes: int | None = setting(None, whole())  # also stop after so many
    rounds: int | None = setting(None, whole())  # updates of the Q function
    schedule: str = setting("constant", choice("constant", "linear", "exponential"))  # from random play
    bonus: str = setting("none", choice("none", "optimism", "interval"))  # for actions that are little known
    bonus_size: float = setting(2.0, number(0, above=True))  # in standard errors
    step_size: str = setting("auto", choice("auto", "visits", "replace"))  # tabular: visits is 1/(1+visits)
    p_start: float = setting(0.5, number(0, 1))  # p-tg: the share of the run before P-learning
    p_tolerance: float | None = setting(None, number(0, 1))  # of the best value's lead over playing for ever
    drop_actions: tuple[str, ...] = setting((), several(name))  # names of actions whose examples are left out
    scale_actions: tuple[str, ...] = setting((), several(name))  # names of actions whose Q values are scaled
    scale: float = setting(0.5, number(0))  # the factor for those


@dataclass(frozen=True)
class TgSettings:
    """The section [tg]: when a tree that grows from a stream splits, and what it forgets."""

    min_sample: int = setting(100, whole(3))  # examples before the root may split
    sample_decay: float = setting(0.8, number(0, 1, above=True))  # its factor for each level
    significance: float = setting(0.0001, number(0, 1, above=True))  # the F-test's level for a split
    thresholds: int = setting(32, whole())  # for each number that the bias gives none
    window: int | None = setting(None, whole())  # examples after which an old one weighs 1/e
    undo: bool = setting(True, truth)  # replace splits that have gone bad


@dataclass(frozen=True)
class GuidanceSettings:
    """The section [guidance]: a guide or an earlier tree that helps a Q-learner to find rewards."""

    policy: str | None = setting(None, name)  # the guide: a file or a named policy
    mode: str = setting("start", choice("start", "interleaved", "ask"))  # when the guide plays
    share: float | None = setting(None, number(0, 1, above=True))  # of the run that has help: 0.2, or 0.5 for ask
    experience: int = setting(20, whole())  # ask: a leaf with fewer examples is unsure
    bootstrap: str | None = setting(None, name)  # a policy file to start from
    examples: Path | None = setting(None, path)  # recorded games, cloned to make the guide
