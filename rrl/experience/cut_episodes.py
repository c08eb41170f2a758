"""Measures episodes of which some were cut short because their batch ran out of decisions.

A cut episode is no failure. Nor can it just be dropped, since long episodes are cut more often than short ones.
"""

import math
from collections.abc import Callable, Sequence

from rrl.digits import rounded
from rrl.worlds.world import Outcome

_MOST_UNKNOWN = 0.1  # the share of the episodes whose end may be unknown, in a figure that is reported
_DIGITS = 6
_MEASURES: dict[str, Callable[[Outcome], float | None]] = {
    "success_rate": lambda outcome: None if outcome.result == "unknown" else outcome.result == "win",
    "mean_return": lambda outcome: outcome.total_reward,
    "mean_score": lambda outcome: outcome.score,
    "mean_steps": lambda outcome: outcome.steps,
}


def weighed_outcomes(outcomes: Sequence[Outcome]) -> list[tuple[Outcome, float]]:
    """Kaplan and Meier's weights, which sum to the number of episodes.

    A cut episode shares its weight among those that lasted longer. It stays only if no whole episode did.
    """
    ordered = sorted(outcomes, key=lambda outcome: (outcome.steps, outcome.end == "budget"))
    last_whole = max((place for place, outcome in enumerate(ordered) if outcome.end != "budget"), default=-1)
    weighed, weight = [], 1.0
    for place, outcome in enumerate(ordered):
        if outcome.end == "budget" and place < last_whole:
            weight += weight / (len(ordered) - place - 1)
        else:
            weighed.append((outcome, weight))
    return weighed


def mean_length(outcomes: Sequence[Outcome]) -> float:
    """The steps of an episode, or a lower bound if the longest was cut."""
    return sum(weight * outcome.steps for outcome, weight in weighed_outcomes(outcomes)) / len(outcomes)


def whole_episode_means(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """The figures of a learning curve.

    If too many episodes were cut with no longer one to stand for them, only the reward of a step is known.
    """
    steps, paid = sum(outcome.steps for outcome in outcomes), math.fsum(outcome.total_reward for outcome in outcomes)
    means = {"step_reward": rounded(paid / steps, abs(paid / steps), _DIGITS)} if steps else {}
    whole = [(outcome, weight) for outcome, weight in weighed_outcomes(outcomes) if outcome.end != "budget"]
    known = math.fsum(weight for _, weight in whole)
    if not whole or known < (1 - _MOST_UNKNOWN) * len(outcomes):
        return means
    for name, measure in _MEASURES.items():
        weighed = [(value, weight) for outcome, weight in whole if (value := measure(outcome)) is not None]
        if weighed:
            mean = math.fsum(value * weight for value, weight in weighed) / math.fsum(weight for _, weight in weighed)
            span = max(weighed)[0] - min(weighed)[0]
            means[name] = rounded(mean, span, _DIGITS) if span else float(weighed[0][0])
    return means
