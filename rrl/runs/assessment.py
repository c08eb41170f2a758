"""How well a finished run's policy does: beside other players, on larger instances, and if poorly, why."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from rrl.errors import InputError
from rrl.experience import sizes
from rrl.experience.diagnosis import explain_training
from rrl.experience.evaluate import summarise
from rrl.learners.learner import Learner
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.seeds import derive_seed
from rrl.worlds.world import Batch, Player

_EPISODES, _LARGER_EPISODES = 200, 30
_FEWEST, _MOST = 4000, 100_000  # decisions of each player
_LONGEST = 30_000  # decisions of an episode that is always played out
_BEHIND_TEACHER, _BEHIND_NAMED = 0.1, 0.25  # of that player's lead over random play
_SLIGHT = 0.02  # of a return: a script that counts its steps can gain about so much in an endless problem
_OFTEN = 0.1  # of episodes
_KEPT = ("episodes", "success_rate", "loss_rate", "optimal_rate", "mean_return", "mean_return_ci", "mean_steps", "ends")

type Figures = dict[str, Any]


def assess(learner: Learner[Any], tree: Tree, metrics: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The learner's findings, with `players`, `named`, `larger`, and a `warning` if the policy is `poor`.

    Its episodes are fresh, and are no part of the run's budget.
    """
    problem, report = learner.problem, dict(learner.findings())
    opponent, rival = next(((name, one) for name, one in learner.opponents().items() if one), ("random", Player()))
    decisions = min(max(learner.state.decisions // 40, min(_FEWEST, learner.steps)), _MOST)
    batch = Batch(derive_seed(learner.seed, "report"), opponent=rival, episodes=_EPISODES, decisions=decisions)
    batch = batch._replace(most_decisions=max(3 * decisions, min(_LONGEST, learner.steps)))
    teacher = report.pop("teacher", None)
    if not teacher and (summed := learner.teacher()):
        teacher = _measured(problem, batch, summed)
    players = {
        "policy": _measured(problem, batch, tree),
        "teacher": teacher,
        "random": _measured(problem, batch, "random"),
    }
    named = {name: _measured(problem, batch, name) for name in problem.knowledge.named_policies()}
    report["players"], report["named"] = ({name: one for name, one in own.items() if one} for own in (players, named))
    brief = batch._replace(episodes=_LARGER_EPISODES, decisions=decisions // 4 + 1, most_decisions=decisions)
    report["larger"] = [
        {"parameters": dict(resized.values), **figures}
        for resized in sizes.larger(problem)
        if (figures := _measured(resized.problem, brief, tree))
    ]
    if report["players"].get("policy", {}).get("loss_rate") is not None:
        report["opponent"] = opponent
    arrives = report["players"].get("policy", {}).get("success_rate", 0) > 0.5  # then the curve does not matter
    faults = [
        _fault(problem, report),
        explain_training(problem, tree, learner.state.rewarded, () if arrives else metrics),
    ]
    if proof := report.get("optimal_on"):
        own, is_by_return = report["players"].get("policy"), proof["discount"] is None and not proof["minimax"]
        others = [*report["named"].values(), *filter(None, [report["players"].get("random")])]
        if (
            proof["share"] == 1
            and own
            and is_by_return
            and any(_lead(other, own, 2) > _SLIGHT * abs(own["mean_return"]) for other in others)
        ):
            del report["optimal_on"]  # real play disproves it
        elif proof["share"] == 1 and learner.state.rewarded:
            faults = []
    return {**report, "poor": any(faults), "warning": "; ".join(filter(None, faults)) or None}


def _measured(problem: Problem, batch: Batch, policy: str | Tree | Player) -> Figures | None:
    """None if no episode ends within the budget, or if it cannot be played, as at a size that was never meant."""
    try:
        player = policy if isinstance(policy, Player) else problem.player(policy)
        batch = problem.breadth.shortened(batch._replace(player=player, seats=problem.seats(player)))
        outcomes = [outcome for outcome in problem.world.play(batch).outcomes if outcome.end != "budget"]
    except InputError:
        return None
    # An episode whose goal is further than the limit allows says nothing.
    outcomes = [one for one in outcomes if one.end != "limit" or (one.distance or 0) <= one.steps]
    if not outcomes:
        return None
    summary = summarise(outcomes, problem.has_teams)
    kept = [*_KEPT, *["mean_score"] * problem.world.has_score]
    if not (problem.can_succeed or summary["success_rate"]):
        kept.remove("success_rate")
    figures = {key: summary[key] for key in kept if key in summary}
    if not all(map(math.isfinite, figures["mean_return_ci"])):  # from too few episodes
        del figures["mean_return_ci"]
    return figures


def _fault(problem: Problem, report: Mapping[str, Any]) -> str | None:
    """What shows that the policy is poor, if anything does."""
    own, plain = report["players"].get("policy"), report["players"].get("random")
    if not own:
        return None
    count, is_solo = own["episodes"], problem.world.has_goal and "loss_rate" not in own
    # Where random play reaches the goal and earns less, it may pay to stay away from it.
    seeks_goal = is_solo and not (plain and plain["success_rate"] > own["success_rate"] and _lead(own, plain) > 0)
    if seeks_goal and not own["success_rate"]:
        return f"the policy reaches the goal in none of {count:,} episodes"
    others = [(name, other, _BEHIND_NAMED) for name, other in report["named"].items()]
    others += [("its teacher", report["players"]["teacher"], _BEHIND_TEACHER)] if "teacher" in report["players"] else []
    for name, other, share in sorted(others, key=lambda one: -one[1]["mean_return"]):
        size = max(abs(other["mean_return"]), abs(own["mean_return"]))
        # Random play may be so bad that any gap looks small beside it, or so good that any looks large.
        scale = min(abs(other["mean_return"] - plain["mean_return"]), 2 * size) if plain else size
        if _lead(other, own) > max(share * scale, _SLIGHT * size):
            return f"the policy earns clearly less than {name}: {_returns(own, other)}"
    if seeks_goal and (cut := own["ends"].get("limit", 0)) > _OFTEN * count and not problem.world.has_score:
        return f"the policy is still short of the goal at the step limit in {cut:,} of {count:,} episodes"
    if plain and _lead(plain, own) > _SLIGHT * abs(own["mean_return"]):
        return f"the policy earns less than random play: {_returns(own, plain)}"
    return None


def _returns(own: Figures, other: Figures) -> str:
    return f"{own['mean_return']:.4g} against {other['mean_return']:.4g}"


def _lead(ahead: Figures, behind: Figures, margins: float = 1) -> float:
    """By how much one return is surely above another. A figure that was computed has no episodes, and is exact."""

    def margin(figures: Figures) -> float:
        low, high = figures.get("mean_return_ci", (0, math.inf if "episodes" in figures else 0))
        return float(high - low) / 2

    return float(ahead["mean_return"] - behind["mean_return"]) - margins * math.hypot(margin(ahead), margin(behind))
