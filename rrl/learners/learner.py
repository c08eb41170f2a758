"""What every training algorithm is to the loop that runs it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, ClassVar

from rrl.errors import InputError
from rrl.experience.cut_episodes import whole_episode_means
from rrl.experience.diagnosis import must_have_decisions
from rrl.job import current_job
from rrl.learners.registry import ALGORITHMS
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.parallel.workers import Workers
from rrl.seeds import derive_seed
from rrl.trees.learner import TreeLearner
from rrl.worlds.world import Outcome, Player

Metrics = dict[str, float | int | str]


@dataclass
class State:
    """All that a learner must keep to go on after a break. It holds plain data, trees, examples and arrays."""

    decisions: int = 0
    episodes: int = 0
    round: int = 0
    finished: bool = False
    rewarded: bool = False  # some episode differed from another in reward or score
    earlier: int = 0  # the decisions that were made before the present budget was planned


class Learner[S: State](ABC):
    """A training algorithm, as a series of rounds. The loop in runs/train.py saves its state between them.

    A subclass sets `READS` and has the four abstract methods. It must never make more than `steps` decisions, and must
    pass every outcome to `account`. If a round depends only on the seed, the config and the state, then a run repeats
    for any number of workers, and resumes to the same end.
    """

    READS: ClassVar[frozenset[str]]  # the sections and keys of the config that apply to it
    state: S

    def __init__(self, workers: Workers, seed: int, steps: int | None) -> None:
        self.workers, self.problem, self.config, self.seed = workers, workers.problem, workers.problem.config, seed
        self.steps, self.has_default_budget = steps or self.default_steps(), not steps
        self.tree_learner = TreeLearner(self.problem.language, self.config.induction, workers.jobs, seed=seed)
        self.state = self.first_state()

    @abstractmethod
    def default_steps(self) -> int:
        """The budget in decisions, if the user gives none."""

    def affordable(self, usual: int, keeps_all: bool = False) -> int:
        """A default budget, which is less than the usual one if decisions have very many legal actions."""
        breadth = self.problem.breadth
        if (fewer := breadth.storable(usual) if keeps_all else breadth.playable(usual)) < usual:
            current_job().tell(
                f"a decision has about {breadth.actions:,.0f} legal actions, so the budget is only {fewer:,} "
                "decisions; --steps gives another"
            )
        return fewer

    @abstractmethod
    def first_state(self) -> S:
        """The state before the first round."""

    @abstractmethod
    def advance(self) -> Metrics:
        """Do one round. What it does may depend only on the seed, the config and the state."""

    @abstractmethod
    def policy(self) -> Tree:
        """The result, once the state says that it is finished."""

    def best_so_far(self) -> Tree | None:
        """The policy to leave behind if the run is interrupted now."""
        return None

    def start_from(self, policy: Tree | Player | Examples) -> None:
        """Before the first round: begin with a tree, a script or recorded play."""
        raise InputError(
            "--from applies to the default learner and to gradient; to guide this one, see the section [guidance]"
        )

    def extend(self, steps: int) -> None:
        """Make a finished run go on, with a larger budget."""
        self.steps, self.state.earlier, self.state.finished = steps, self.state.decisions, False
        self.has_default_budget = False

    def findings(self) -> dict[str, Any]:
        """What it knows of its finished policy, for the report: see runs/assessment.py."""
        return {}

    def teacher(self) -> Player | None:
        """The player that its policy imitates, if there is one."""
        return None

    def seed_for(self, *purpose: object) -> int:
        """A seed that differs by run, by round and by purpose."""
        return derive_seed(self.seed, "train", self.state.round, *purpose)

    def opponents(self) -> dict[str, Player | None]:
        """Whom to train against, by name. None is self-play."""
        if not self.problem.world.has_teams:
            return {"": None}
        seat = self.config.seats.get("opponent")
        names = (seat.policy,) if seat and seat.policy else self.config.teams.opponents or ("self",)
        return {name: None if name == "self" else self.problem.opponent(name) for name in names}

    def account(self, outcomes: list[Outcome]) -> Metrics:
        """Count episodes against the budget, and measure them unless it cut too many short to tell."""
        self.state.decisions += sum(outcome.steps for outcome in outcomes)
        self.state.episodes += len(outcomes)
        if outcomes and not self.state.decisions:
            must_have_decisions(self.problem)
        self.state.rewarded |= (
            any(outcome.total_reward for outcome in outcomes) or len({one.share for one in outcomes}) > 1
        )
        return {**whole_episode_means(outcomes)}


def learner_class(algorithm: str) -> type[Learner[Any]]:
    found: type[Learner[Any]] = resolve_name(ALGORITHMS[algorithm])
    return found
