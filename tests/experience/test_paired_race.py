"""A policy that wanders to its goal does not win a race on a tie, or on one episode."""

import pytest
from small_problem import policy_with, problem_with_rules

from rrl.experience.paired_race import ONE_STANDARD_ERROR, PairedRace
from rrl.worlds.world import Outcome

RULES = """
    initial_state([start]).
    pre(S, A) :- ( S = [start] -> member(A, [slow, quick]) ; A = on ).
    delta([start], slow, [left({slow})]).
    delta([start], quick, [left(9)]).
    delta([left(N)], on, [left(M)]) :- M is N - 1.
    goal([left(0)]).
"""


@pytest.mark.parametrize(("slow", "winner"), [(12, "slow"), (30, "quick")])
def test_only_far_fewer_steps_win_where_there_is_no_hurry(tmp_path, slow, winner):
    problem = problem_with_rules(tmp_path, RULES.format(slow=slow), "action(slow)\naction(quick)")
    race = PairedRace(problem, 0, hurry=False, most_episodes=8)
    trees = {name: policy_with(tmp_path, problem, f"q(1) :- action({name}). q(0).").tree for name in ("slow", "quick")}
    assert race.best(race.enter(trees)) == winner


@pytest.mark.parametrize(("failures", "winner"), [(1, "quick"), (3, "slow")])
def test_one_failure_does_not_outweigh_far_fewer_steps(tmp_path, failures, winner):
    race = PairedRace(problem_with_rules(tmp_path, RULES.format(slow=1)), 0, most_episodes=100)
    race.outcomes["slow"] = [Outcome("goal", "win", 160, 1)] * 100
    race.outcomes["quick"] = [Outcome("limit", "draw", 500, 0)] * failures
    race.outcomes["quick"] += [Outcome("goal", "win", 55, 1)] * (100 - failures)
    assert race.best(["slow", "quick"], ONE_STANDARD_ERROR) == winner
