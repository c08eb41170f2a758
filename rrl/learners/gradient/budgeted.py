"""How the gradient learner plays episodes and races policies without going over its budget."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rrl.experience.batches import split_decisions
from rrl.experience.paired_race import ONE_STANDARD_ERROR, PairedRace
from rrl.learners.gradient.state import GradientState
from rrl.learners.learner import Learner, Metrics
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.worlds.world import Batch, Outcome, Player

PATIENCE = 6  # visits to one state with no random draw between, after which a greedy player is taken to be in a loop
FINAL_SHARE = 0.08  # of the budget, for a last race against the policy that a run went on from


class Tried(NamedTuple):
    """A player's episodes, its recorded choices, and its figures."""

    outcomes: list[Outcome]
    examples: Examples
    metrics: Metrics


class BudgetedLearner[G: GradientState](Learner[G]):
    """A learner that plans its play in decisions, and shares them among its opponents and the workers."""

    rivals: dict[str, Player | None]  # as `opponents` gives them

    @property
    def budget(self) -> int:
        """The decisions that may have been made when the race among the students ends."""
        return self.steps - int(FINAL_SHARE * (self.steps - self.state.earlier)) * bool(self.state.incumbent)

    def practise(self, player: Player, decisions: int, purpose: str) -> Examples:
        """The choices of a player, within a small share of what is left of the budget."""
        room = min((self.steps - self.state.decisions) // 10, decisions)
        return self.try_out(player, room, purpose=(purpose,), budget=self.steps).examples

    def try_out(self, player: Player, decisions: int, **options: Any) -> Tried:
        """As `play` against the named opponents, with the outcomes counted."""
        groups, examples = self.play(player, self.named_rivals(), decisions, **options)
        outcomes = [outcome for group in groups for outcome in group]
        return Tried(outcomes, examples, self.account(outcomes))

    def race(self, trees: Sequence[Tree], decisions: int) -> Tree:
        """The first of the trees, unless another plays better within so many decisions."""
        paired = PairedRace(
            self.problem,
            self.seed_for("duel"),
            rivals=self.named_rivals(),
            most_decisions=decisions,
            hurry=self.steps_count(),
        )
        winner = paired.winner(trees, ONE_STANDARD_ERROR)
        self.account(paired.played)
        return winner

    def play(
        self,
        player: Player,
        opponents: list[Player | None],
        decisions: int,
        max_size: int | None = None,
        patience: int | None = None,
        purpose: tuple[str, ...] = (),
        budget: int | None = None,
    ) -> tuple[list[list[Outcome]], Examples]:
        """About so many recorded decisions, shared among the opponents. The outcomes are listed by opponent."""
        storable = self.problem.breadth.storable
        decisions, most = storable(decisions), storable(2 * decisions)
        share = decisions // len(opponents)
        most = min(most, (budget or self.budget) - self.state.decisions) // len(opponents)
        episodes = decisions / len(opponents) / max(self.state.episode_length, 1)
        parts = 2 * int(min(max(episodes / 8, 1), 4))  # an even number of batches, of a few episodes at least
        groups: list[list[Batch]] = []
        for index, opponent in enumerate(opponents):
            batch = self.batch(player, opponent, *purpose, index)
            batch = batch._replace(record="choices", max_size=max_size, patience=patience)
            groups.append(split_decisions(batch, share, parts, most) if share and most >= parts else [])
        results, examples = self.workers.play([batch for group in groups for batch in group]), Examples()
        outcomes: list[list[Outcome]] = [[] for _ in groups]
        for own, group in zip(outcomes, groups, strict=True):
            for _ in group:
                played = next(results)
                own += played.outcomes
                examples.extend(played.examples)
        return outcomes, examples

    def batch(self, player: Player, opponent: Player | None, *purpose: object) -> Batch:
        return Batch(self.seed_for(*purpose), player, opponent, self.problem.seats(player), training=True)

    def named_rivals(self) -> list[Player | None]:
        return [rival for rival in self.rivals.values() if rival] or [Player()]

    def patience(self) -> int | None:
        return PATIENCE if self.state.sizes else None

    def steps_count(self) -> bool:
        """Whether fewer steps are better. Where a mistake is final, shortcuts safe on small starts fail on large."""
        return not self.problem.world.has_teams and not self.state.dead_ends
