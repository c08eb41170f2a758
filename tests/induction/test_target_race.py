"""Which lists race against the tree of `induce`, and when one takes its place."""

import pytest
from harness import ROOT
from small_problem import policy_with, problem_with_rules

import rrl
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


def test_a_list_learns_from_the_q_values_where_their_tree_plays_badly(monkeypatch):
    run = TargetRace.run

    def preferring_policy(race, trees, holder=None):
        return run(race, trees, holder) if holder else {**run(race, trees), "target": "policy", "beats_random": True}

    problem = rrl.load(ROOT / "problems/textbook/commute/problem.cfg", {"parameters.blocks": 15})
    examples = rrl.generate(problem, episodes=1500)
    monkeypatch.setattr(TargetRace, "run", preferring_policy)
    policy = rrl.induce(problem, examples)
    assert policy.summary["target"] == "list" and any(
        name.endswith("q") for name in policy.summary["race"] if "/" in name
    )
    by_hand, own = (rrl.evaluate(problem, one, episodes=200)["mean_return"] for one in ("hand", policy))
    assert own > 1.1 * by_hand
