"""Where care counts for more than speed, a race ignores a few extra steps but not many."""

import pytest
from small_problem import policy_with, problem_with_rules

from rrl.experience.paired_race import PairedRace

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
