"""What an exact teacher's figures prove about real episodes, and where they prove nothing."""

from collections.abc import Sequence
from typing import Any

from rrl.experience import estimates
from rrl.learners.imitation.teacher import CUT_OFF, ROUNDING, Teacher
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.search.explorer import Start, share_of
from rrl.search.values import always_ends
from rrl.worlds.world import Outcome

NEAR = 0.02  # of random play's regret, and of the teacher's rewards: with no more lost, there is little to gain
_TOLERANCE = 0.1  # of the teacher's lead over random play, by which real play may fall short of the graph's figure


def obstacle(problem: Problem) -> str:
    """Why the problem cannot be searched, if it cannot."""
    config, simulator = problem.config, problem.world.simulator
    if simulator is None:
        return "an environment can only be played"
    if not simulator.is_markov:
        return "the problem keeps part of its state in Prolog's database"
    if problem.has_teams and (config.teams.learner != "all" or config.seats.keys() - {"opponent"}):
        return "the config gives some agents or teams a policy of their own"
    return ""


def blind_spot(teacher: Teacher) -> str:
    """What bears on the best play though the teacher knows nothing of it, if anything does."""
    problem, graph = teacher.problem, teacher.graph
    assert problem.world.simulator
    if problem.world.simulator.has_limit_reward and not always_ends(graph, int(teacher.limits[graph.starts > 0].min())):
        return "at_limit pays, and a teacher does not count steps"
    if graph.teams == 1:
        return ""
    seat = problem.config.seats.get("opponent")
    if ({seat.policy} if seat and seat.policy else set(problem.config.teams.opponents)) - {"self", "random"}:
        return "exploiting a given opponent may beat minimax"
    return "the limit on rounds cuts games short" if teacher.best.unfinished > CUT_OFF else ""


def is_borne_out(teacher: Teacher, tree: Tree, outcomes: Sequence[Outcome]) -> bool:
    """Whether real episodes went about as well as the graph foretells."""
    returns, foretold = [outcome.total_reward for outcome in outcomes], teacher.result_of(tree)
    if len(returns) < 2 or not teacher.is_whole(foretold):
        return True
    lead = teacher.best.mean_return - teacher.result(teacher.graph.random).mean_return
    slack = 2 * estimates.margin(returns) + _TOLERANCE * min(abs(lead), teacher.best.turnover)
    return estimates.mean(returns) >= foretold.mean_return - slack - ROUNDING * foretold.turnover


def is_near_optimal(teacher: Teacher, tree: Tree) -> bool:
    """Whether another teacher is unlikely to do better on these starts."""
    if teacher.regret(tree) > NEAR:
        return False
    if teacher.graph.teams == 2:
        return True
    if teacher.is_by_return and not teacher.is_whole(teacher.best):  # so the limit may change what is best
        return False
    return teacher.shortfall(tree) < 0.001 and teacher.loss(tree) <= NEAR * teacher.best.turnover


def optimal_on(teacher: Teacher, tree: Tree, fitting: Sequence[Start], starts: Sequence[Start]) -> dict[str, Any]:
    """For the report: where and in what sense the tree is optimal. Nothing if it is not."""
    if teacher.regret(tree):
        return {}
    # Near the end of a fixed number of steps, a policy that could count them would do a little better.
    is_endless, lost = teacher.is_endless, 0.0 if teacher.graph.teams == 2 else teacher.loss(tree)
    is_unbounded = teacher.is_by_return and teacher.most is None
    if is_unbounded or lost > (NEAR if is_endless else ROUNDING) * teacher.best.turnover:
        return {}
    claim = {"starts": len(fitting), "share": share_of(fitting, starts), "largest": max(one.size for one in fitting)}
    sense = {"discount": teacher.discount, "minimax": teacher.graph.teams == 2, "long_run": is_endless}
    return {"optimal_on": {**claim, "proved": teacher.graph.is_exact, **sense}}
