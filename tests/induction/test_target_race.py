"""A list takes the place of a tree only where the race is long enough to tell that little is lost."""

import pytest
from small_problem import policy_with, problem_with_rules

from rrl.induction.target_race import TargetRace
from rrl.progress import silent

# Going pays 1 more than staying, and either may pay a bonus by luck.
RULES = """
    initial_state([start]).
    pre([start], A) :- member(A, [go, stay]).
    delta(_, A, [end(A, Luck)]) :- ( A == go -> random(Luck) ; Luck = 0.5 ).
    goal([end(_, _)]).
    reward(_, A, [end(_, Luck)], R) :- ( A == go -> R is 1 + {noise} * (Luck - 0.5) ; R = 0 ).
"""


@pytest.mark.parametrize(("noise", "kept"), [(0, "list"), (1000, "tree")])
def test_a_tie_goes_to_the_list_only_if_it_means_something(tmp_path, monkeypatch, noise, kept):
    problem = problem_with_rules(tmp_path, RULES.format(noise=noise), "action(go)\naction(stay)")
    going = policy_with(tmp_path, problem, "q(1) :- action(go). q(0).").tree
    race = TargetRace(problem, 0, silent)
    race.run({"tree": going})
    # The list has luck of its own, and wins every tie.
    monkeypatch.setattr(race, "_beats", lambda *_: False)
    race.outcomes["list"] = race.outcomes["tree"][::-1]
    assert race.run({"list": going}, "tree")["target"] == kept
