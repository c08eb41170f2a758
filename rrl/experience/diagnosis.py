"""Why play gave nothing to learn from, and what to try."""

from collections.abc import Mapping, Sequence
from typing import Any

from rrl.compiler.vocabulary import SOLO_HOOKS, TEAM_HOOKS
from rrl.errors import InputError
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.worlds.world import Batch, Outcome

_RARELY = 0.05  # of episodes
MORE_REWARD = "Try smaller starts, a higher {limit}, a score or reward for progress, or a guide policy"
CHECK_GOAL = "rrl check says whether the goal is ever reached"


def must_have_decisions(problem: Problem) -> None:
    """Refuse a problem whose episodes are all over before anybody decides anything."""
    for most in (100, 10_000):  # an episode with no decision counts as one
        outcomes = problem.world.play(Batch(0, most_decisions=most, training=True)).outcomes
        if any(outcome.steps for outcome in outcomes):
            return
    raise InputError(no_decisions(outcomes), problem.config.path)


def no_decisions(outcomes: Sequence[Outcome]) -> str:
    """Why these episodes, which have no decision, have none."""
    if all(outcome.end == "goal" for outcome in outcomes):
        return "no episode has a decision: every start is a goal; look at the goal and the starts"
    return "no episode has a decision: every start is a goal or has no legal action; look at pre, goal and failure"


def more_reward(problem: Problem) -> str:
    advice = MORE_REWARD.format(limit="teams.train_rounds" if problem.has_teams else "problem.max_steps")
    missing = _missing_ending(problem)
    return f"{missing} is not defined; if it should be, check its name and arguments. {advice}" if missing else advice


def _missing_ending(problem: Problem) -> str | None:
    """The predicate that the default reward depends on, if the problem lacks it."""
    defines, hooks = problem.knowledge.defines, TEAM_HOOKS if problem.has_teams else SOLO_HOOKS
    if problem.environment or any(defines(name, hooks[name]) for name in ("reward", "r")):
        return None
    if not problem.world.has_goal:
        return "goal/1"
    return "winner/2" if problem.has_teams and not defines("winner", 2) else None


def no_reward(problem: Problem) -> str:
    return f"no reward was ever seen, so there is nothing to learn from. {more_reward(problem)}; {CHECK_GOAL}"


def explain_examples(problem: Problem, examples: Examples) -> str | None:
    return None if any(examples.column("gain")) or any(examples.column("reward")) else no_reward(problem)


def explain_training(problem: Problem, tree: Tree, rewarded: bool, metrics: Sequence[Mapping[str, Any]]) -> str | None:
    """Why a run's policy is of no use, if that is clear. `metrics` has a row for each round."""
    if not rewarded:
        return no_reward(problem)
    if tree.leaves == 1:
        return (
            "the policy is one leaf, so it plays at random: no test told good actions from bad ones. Add tests about "
            "the action's arguments to the bias, or give more --steps; rrl check lists the tests that never vary"
        )
    rates = [float(row["success_rate"]) for row in metrics if row.get("success_rate") not in (None, "")]
    if problem.world.has_goal and not problem.world.has_score and rates and max(rates) < _RARELY:
        return f"no round of training succeeded in more than {max(rates):.1%} of its episodes. {more_reward(problem)}"
    return None
