"""The sections of a config, with their defaults. None means that the value follows from the problem or the target."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rrl.config.exploration import ExplorationSettings, SeatSettings
from rrl.config.induction import InductionSettings
from rrl.config.qlearning import GuidanceSettings, QLearningSettings, TgSettings
from rrl.config.values import choice, name, number, path, setting, several, truth, whole


@dataclass(frozen=True)
class ProblemSettings:
    """The section [problem]: its files, its goal and its limits."""

    knowledge: Path | None = setting(None, path)
    bias: Path | None = setting(None, path)
    initial_states: Path | None = setting(None, path)
    environment: str | None = setting(None, name)
    facts: Path | None = setting(None, path)  # FILE.py or FILE.py:FUNCTION
    goal: str | None = setting(None, str)
    max_steps: int | None = setting(None, whole())
    train_max_steps: int | None = setting(None, whole())
    max_inferences: int = setting(50_000_000, whole(100_000, 10**15))
    native_tests: bool = setting(True, truth)


@dataclass(frozen=True)
class TeamSettings:
    """The section [teams]: the order of play, who learns, and against whom."""

    agent_fact: str = setting("a", name)
    team_fact: str = setting("t", name)
    modes: tuple[str, ...] = setting(("main",), several(name))
    sweeps: tuple[int, ...] = setting((), several(whole()))
    play_out: tuple[str, ...] = setting((), several(name))
    first: str = setting("random", name)
    train_rounds: int = setting(200, whole())
    test_rounds: int = setting(200, whole())
    learner: str = setting("all", name)
    opponents: tuple[str, ...] = setting(("self", "random"), several(name))


@dataclass(frozen=True)
class LearningSettings:
    """The section [learning]: how rewards become Q values and credit."""

    discount: float = setting(0.9, number(0, 1))
    credit_decay: float = setting(0.97, number(0, 1))
    next_state: str = setting("decision", choice("decision", "action"))
    goal_examples: bool = setting(False, truth)


@dataclass(frozen=True)
class GenerateSettings:
    """The section [generate]: how much `rrl generate` plays."""

    episodes: int | None = setting(None, whole())
    decisions: int = setting(100_000, whole())


@dataclass(frozen=True)
class EvaluationSettings:
    """The section [evaluation]: how much `rrl evaluate` plays, and how long a search may take."""

    episodes: int | None = setting(None, whole())
    search_seconds: float = setting(60.0, number(0, above=True))


@dataclass(frozen=True)
class GradientSettings:
    """The section [gradient]: the budget and the phases of the gradient learner."""

    steps: int | None = setting(None, whole())
    rounds: int = setting(60, whole())
    tree_leaves: int = setting(20, whole(2))
    step_size: float = setting(2.0, number(0, above=True))
    entropy: float = setting(0.005, number(0))
    students: int = setting(8, whole())
    pool: int = setting(5000, whole())
    race_share: float = setting(0.25, number(0, 0.9))
    curriculum: bool = setting(True, truth)


@dataclass(frozen=True)
class Settings:
    """All the fixed sections, each with its defaults. docs/config.md explains every key."""

    problem: ProblemSettings = field(default_factory=ProblemSettings)
    teams: TeamSettings = field(default_factory=TeamSettings)
    learning: LearningSettings = field(default_factory=LearningSettings)
    exploration: ExplorationSettings = field(default_factory=ExplorationSettings)
    generate: GenerateSettings = field(default_factory=GenerateSettings)
    evaluation: EvaluationSettings = field(default_factory=EvaluationSettings)
    induction: InductionSettings = field(default_factory=InductionSettings)
    gradient: GradientSettings = field(default_factory=GradientSettings)
    qlearning: QLearningSettings = field(default_factory=QLearningSettings)
    tg: TgSettings = field(default_factory=TgSettings)
    guidance: GuidanceSettings = field(default_factory=GuidanceSettings)
    # These have names of the user's choosing.
    parameters: Mapping[str, str] = field(default_factory=dict)
    seats: Mapping[str, SeatSettings] = field(default_factory=dict)  # by section: opponent, team.NAME, agent.NAME
