"""Plays a policy greedily, and sums up how it did."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rrl.learning.progress import Progress, silent
from rrl.learning.seeds import derive_seed
from rrl.learning.splitting import split_episodes
from rrl.learning.workers import Workers
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.worlds.world import Batch, Outcome, Player

READS = frozenset({"problem", "parameters", "teams", "evaluation"})
DEFAULT_EPISODES = 1000
DEFAULT_GAMES = 300  # with teams
_Z = 1.959964  # for 95% intervals


def evaluate(
    workers: Workers,
    policy: str | Path | Tree,
    opponent: str | Path | Tree | None = None,
    episodes: int | None = None,
    starts: Sequence[Term] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    problem = workers.problem
    player, teams = problem.player(policy), problem.world.has_teams
    batch = Batch(derive_seed(seed, "evaluate"), player, problem.opponent(opponent) or Player(), problem.seats(player))
    batch = batch._replace(starts=tuple(starts))
    if starts and teams:
        outcomes = _from_every_seat(workers, batch, episodes, progress)
    else:
        default = problem.config.evaluation.episodes or (DEFAULT_GAMES if teams else DEFAULT_EPISODES)
        batches = split_episodes(batch, episodes or len(starts) or default, teams)
        outcomes = [outcome for part in _play(workers, batches, progress) for outcome in part]
    summary = summarise(outcomes[:episodes], teams)
    if starts and (idle := sum(outcome.end == "goal" and not outcome.steps for outcome in outcomes[:episodes])):
        summary["warning"] = (
            f"{idle:,} of the {summary['episodes']:,} episodes start at the goal, so they say nothing of the policy; "
            "check the names of the facts, and that each line holds a whole state"
        )
    return summary


def _from_every_seat(workers: Workers, batch: Batch, episodes: int | None, progress: Progress) -> list[Outcome]:
    """Each start from all its seats, and then each again, so that cutting the list short favours no start."""
    seats = [workers.problem.world.count_teams(start) for start in batch.starts]
    repeats = math.ceil((episodes or 1) / sum(seats))
    batches = [
        batch._replace(seed=derive_seed(batch.seed, index), episodes=count * repeats, starts=(start,))
        for index, (start, count) in enumerate(zip(batch.starts, seats, strict=True))
    ]
    played = _play(workers, batches, progress)
    return [
        outcome
        for repeat in range(repeats)
        for count, own in zip(seats, played, strict=True)
        for outcome in own[repeat * count : (repeat + 1) * count]
    ]


def _play(workers: Workers, batches: Sequence[Batch], progress: Progress) -> list[list[Outcome]]:
    parts, done, total = [], 0, sum(batch.episodes or 0 for batch in batches)
    for played in workers.play(batches):
        parts.append(played.outcomes)
        done += len(played.outcomes)
        progress(done, total, "episodes")
    return parts


def summarise(outcomes: Sequence[Outcome], teams: bool) -> dict[str, Any]:
    """Rates and means, each with its 95% interval under the same name and `_ci`."""
    summary: dict[str, Any] = {"episodes": len(outcomes)}

    def rate(name: str, hits: int) -> None:
        summary[name], summary[f"{name}_ci"] = hits / len(outcomes), wilson(hits, len(outcomes))

    def mean(name: str, values: Sequence[float]) -> None:
        centre = statistics.fmean(values)
        spread = math.sqrt(math.fsum((value - centre) ** 2 for value in values) / max(len(values) - 1, 1) / len(values))
        reach = [min(centre, *values), max(centre, *values)]  # the interval stays within what was seen
        summary[name] = centre
        summary[f"{name}_ci"] = [float(max(centre - _Z * spread, reach[0])), float(min(centre + _Z * spread, reach[1]))]

    results = Counter(outcome.result for outcome in outcomes)
    rate("success_rate", results["win"])
    for result in ("win", "draw", "loss") if teams else ():
        rate(f"{result}_rate", results[result])
    if any(outcome.distance is not None for outcome in outcomes):
        optimal = (one.result == "win" and one.distance is not None and one.steps <= one.distance for one in outcomes)
        rate("optimal_rate", sum(optimal))
    if outcomes[0].score is not None:
        mean("mean_score", [outcome.score or 0 for outcome in outcomes])
    elif teams:
        mean("mean_score", [outcome.total_reward for outcome in outcomes])
    mean("mean_return", [outcome.total_reward for outcome in outcomes])
    mean("mean_steps", [outcome.steps for outcome in outcomes])
    summary["median_steps"] = statistics.median(outcome.steps for outcome in outcomes)
    summary["ends"] = dict(sorted(Counter(outcome.end for outcome in outcomes).items()))
    return summary


def wilson(hits: int, count: int) -> list[float]:
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return [0.0 if hits == 0 else centre - half, 1.0 if hits == count else centre + half]
