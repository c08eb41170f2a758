"""Plays a policy greedily, and sums up how it did."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rrl.experience import estimates
from rrl.experience.batches import split_episodes
from rrl.experience.diagnosis import no_decisions
from rrl.job import current_job
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.progress import Progress, silent
from rrl.seeds import derive_seed
from rrl.worlds.world import Batch, Outcome, Player

DEFAULT_EPISODES = 1000
DEFAULT_GAMES = 300  # with teams
_DECISIONS = 300_000  # ordinary ones; only a problem with very many legal actions is held to it
_FEW = 0.1  # of the episodes
_SPANNING = 6  # from so many episodes on, their range is itself a 95% interval, so no mean's need be wider


def evaluate(
    workers: Workers,
    policy: str | Path | Tree,
    opponent: str | Path | Tree | None = None,
    episodes: int | None = None,
    starts: Sequence[Term] = (),
    seed: int = 0,
    progress: Progress = silent,
    rescue: Callable[[Term, Outcome], Outcome] | None = None,
) -> dict[str, Any]:
    """`rescue` gives the outcome that counts, from an episode's start and the policy's own outcome."""
    problem = workers.problem
    batch = greedy_batch(problem, policy, opponent)._replace(seed=derive_seed(seed, "evaluate"), starts=tuple(starts))
    batch, teams = batch._replace(tells_starts=bool(rescue)), problem.world.has_teams
    if starts and teams:
        outcomes = _from_every_seat(workers, batch, episodes, progress)
    else:
        wanted = episodes or len(starts) or problem.config.evaluation.episodes
        batches = split_episodes(batch, wanted or (DEFAULT_GAMES if teams else DEFAULT_EPISODES), teams)
        if wanted or not problem.breadth.is_wide:
            outcomes = [outcome for part in _play(workers, batches, progress) for outcome in part]
        else:
            outcomes = _while_affordable(workers, batches, progress)
    outcomes = outcomes[:episodes]
    outcomes = _rescued(problem, outcomes, rescue, progress) if rescue else outcomes
    summary = summarise(outcomes, teams) | search_figures(outcomes, bool(rescue))
    if warning := _idle_starts(outcomes, given=bool(starts)):
        summary["warning"] = warning
    return summary


def _rescued(
    problem: Problem, outcomes: Sequence[Outcome], rescue: Callable[[Term, Outcome], Outcome], progress: Progress
) -> list[Outcome]:
    lost = [place for place, outcome in enumerate(outcomes) if outcome.result != "win"]
    if lost:
        seconds = problem.config.evaluation.search_seconds
        current_job().tell(f"the policy alone fails {len(lost):,} episodes; search may take {seconds:g} s for each")
    found = list(outcomes)
    for done, place in enumerate(lost):
        progress(done, len(lost), "searches")
        found[place] = rescue(outcomes[place].start, outcomes[place])
    return found


def greedy_batch(problem: Problem, policy: str | Path | Tree, opponent: str | Path | Tree | None = None) -> Batch:
    """The players as they are when a policy is judged."""
    player = problem.player(policy)
    return Batch(0, player, problem.opponent(opponent) or Player(), problem.seats(player))


def _idle_starts(outcomes: Sequence[Outcome], given: bool) -> str | None:
    """A warning if episodes start at the goal. A problem's own starts may do so now and then."""
    idle = sum(outcome.end == "goal" and not outcome.steps for outcome in outcomes)
    count = f"{idle:,} of the {len(outcomes):,} episodes start at the goal, so they say nothing of the policy"
    if given and idle:
        return f"{count}; check the names of the facts, and that each line holds a whole state"
    if not any(outcome.steps for outcome in outcomes):
        return no_decisions(outcomes)
    return f"{count}; look at the goal and the starts" if idle > _FEW * len(outcomes) else None


def _from_every_seat(workers: Workers, batch: Batch, episodes: int | None, progress: Progress) -> list[Outcome]:
    """Each start from all its seats, and then each again, so that cutting the list short favours no start."""
    seats = [workers.problem.world.count_teams(start) for start in batch.starts]
    repeats = math.ceil((episodes or 1) / sum(seats))
    batches = [
        batch._replace(seed=derive_seed(batch.seed, index), episodes=count * repeats, starts=(start,))
        for index, (start, count) in enumerate(zip(batch.starts, seats, strict=True))
    ]
    played = list(_play(workers, batches, progress))
    return [
        outcome
        for repeat in range(repeats)
        for count, own in zip(seats, played, strict=True)
        for outcome in own[repeat * count : (repeat + 1) * count]
    ]


def _while_affordable(workers: Workers, batches: Sequence[Batch], progress: Progress) -> list[Outcome]:
    """Whole episodes, until their decisions have taken as long as `_DECISIONS` ordinary ones."""
    breadth, outcomes = workers.problem.breadth, list[Outcome]()
    most = breadth.playable(_DECISIONS)
    for part in _play(workers, [batch._replace(decisions=most) for batch in batches], progress):
        outcomes += part
        if sum(outcome.steps for outcome in outcomes) >= most:
            current_job().tell(
                f"a decision has about {breadth.actions:,.0f} legal actions, so this stops after "
                f"{len(outcomes):,} episodes; for more, give --episodes"
            )
            break
    return outcomes


def _play(workers: Workers, batches: Sequence[Batch], progress: Progress) -> Iterator[list[Outcome]]:
    done, total = 0, sum(batch.episodes or 0 for batch in batches)
    for played in workers.play(batches):
        done += len(played.outcomes)
        progress(done, total, "episodes")
        yield played.outcomes


def summarise(outcomes: Sequence[Outcome], teams: bool) -> dict[str, Any]:
    """Rates and means, each with its 95% interval under the same name and `_ci`."""
    import statistics  # only here, to keep it out of the start-up of induce

    summary: dict[str, Any] = {"episodes": len(outcomes)}

    def rate(name: str, hits: int, count: int = len(outcomes)) -> None:
        summary[name], summary[f"{name}_ci"] = hits / count, estimates.wilson(hits, count)

    def mean(name: str, values: Sequence[float], least: float = -math.inf) -> None:
        centre, margin = estimates.mean(values), estimates.margin(values)
        low, high = min(centre, *values), max(centre, *values)
        if len(values) < _SPANNING:
            low, high = least, math.inf
        summary[name], summary[f"{name}_ci"] = (
            centre,
            [float(max(centre - margin, low)), float(min(centre + margin, high))],
        )

    results = Counter(outcome.result for outcome in outcomes)
    if results["unknown"] < len(outcomes):
        rate("success_rate", results["win"])
    for result in ("win", "draw", "loss") if any(outcome.teams > 1 for outcome in outcomes) else ():
        rate(f"{result}_rate", results[result])
    # Where a start has no distance, nothing says whether its episode was optimal.
    optimal = [one.result == "win" and one.steps <= one.distance for one in outcomes if one.distance is not None]
    if optimal:
        rate("optimal_rate", sum(optimal), len(optimal))
    if outcomes[0].score is not None:
        mean("mean_score", [outcome.score or 0 for outcome in outcomes])
    elif teams:
        mean("mean_score", [outcome.total_reward for outcome in outcomes])
    mean("mean_return", [outcome.total_reward for outcome in outcomes])
    mean("mean_steps", [outcome.steps for outcome in outcomes], least=0)
    summary["median_steps"] = statistics.median(outcome.steps for outcome in outcomes)
    summary["ends"] = dict(sorted(Counter(outcome.end for outcome in outcomes).items()))
    return summary


def search_figures(outcomes: Sequence[Outcome], is_allowed: bool) -> dict[str, Any]:
    searched = [one for one in outcomes if one.searched]
    counts = {"searched": len(searched), "solved_by_search": sum(not one.search_failure for one in searched)}
    return {"search": is_allowed, **(counts if is_allowed else {})}
