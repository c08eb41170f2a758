"""Plays episodes with a fixed policy, and gives their decisions Q values."""

from array import array
from pathlib import Path

from rrl.experience.batches import split_decisions, split_episodes
from rrl.experience.diagnosis import must_have_decisions
from rrl.job import current_job
from rrl.logic.tree import Tree
from rrl.native.backup import back_up
from rrl.native.examples import Examples
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.progress import Progress, silent
from rrl.seeds import derive_seed
from rrl.worlds.world import Batch, Outcome, Played, Player, exploration_of

_BATCHES, _SHORTEST_BATCH = 32, 500  # the second in decisions


def generate(
    workers: Workers,
    policy: str | Path | Tree = "random",
    opponent: str | Path | Tree | None = None,
    episodes: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Played:
    problem, settings = workers.problem, workers.problem.config.generate
    player = problem.player(policy, exploration_of(problem.config.exploration, "epsilon"))
    batch = Batch(derive_seed(seed, "generate"), player, problem.opponent(opponent), problem.seats(player))
    batch = batch._replace(training=True, record="all")
    episodes = episodes or settings.episodes
    batches = split_episodes(batch, episodes, problem.has_teams) if episodes else _by_decisions(problem, batch)
    outcomes: list[Outcome] = []
    examples = Examples()
    for done, played in enumerate(workers.play(batches), 1):
        outcomes += played.outcomes
        examples.extend(played.examples)
        if done == 1:
            if not any(outcome.steps for outcome in outcomes):
                must_have_decisions(problem)
            examples.reserve(1.2 * len(batches))
        progress(done, len(batches), f"{len(outcomes):,} episodes")
    back_up(examples, problem.config.learning.discount, _priors(problem, player, examples))
    return Played(outcomes, examples)


def _by_decisions(problem: Problem, batch: Batch) -> list[Batch]:
    wanted = problem.config.generate.decisions
    if problem.config.is_set("generate.decisions") or (fewer := problem.breadth.storable(wanted)) == wanted:
        return split_decisions(batch, wanted, _BATCHES)
    current_job().tell(
        f"a decision has about {problem.breadth.actions:,.0f} legal actions, so this plays {fewer:,} decisions; "
        "for more, give --episodes or --set generate.decisions"
    )
    # One whole episode could be more than fits, so each batch cuts its last one short.
    return split_decisions(batch, fewer, min(fewer // _SHORTEST_BATCH, _BATCHES), most=fewer)


def _priors(problem: Problem, player: Player, examples: Examples) -> array[float] | None:
    """What a Q tree thinks of the states where episodes were cut off."""
    if not player.policy.estimates_q:
        return None
    starts, priors = examples.column("row_start"), array("d", bytes(8 * len(examples)))
    for decision, chosen in enumerate(examples.column("chosen")):
        if chosen < 0:
            rows = array("i", range(starts[decision], starts[decision + 1]))
            priors[decision] = max(problem.predictor.values(player.policy.trees, examples, rows))
    return priors
