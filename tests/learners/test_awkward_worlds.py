"""The Q-learners where a decision is rare, rewards are mere noise, or an action's values are scaled."""

import pytest
from harness import CONFIG, write_files
from learner_runs import learn

PIT = """initial_state([start]). pre([start], walk). pre([start], jump). pre([pit, _], pass). goal([done]).
    delta(_, walk, [done]) :- !. delta(_, _, [pit, id(I)]) :- random_between(1, 1000000, I). reward(_, _, _, -1)."""
NOISE = """initial_state([f(F)]) :- random_between(0, 5, F). pre(_, pass). pre(_, jump). goal([done]).
    delta(S, _, Next) :- ( maybe(0.05) -> Next = [done] ; Next = S ). reward(_, _, _, R) :- R is random_float - 0.5."""
CORRIDOR = """initial_state([f(0)]). pre(_, jump). pre(_, pass). goal([f(5)]).
    delta(S, pass, S). delta([f(M)], jump, [f(N)]) :- N is M + 1."""
BIAS = "begin(types)\nN: numeric\nend(types)\nbegin(tests)\npit\nf(#N)\naction(pass)\naction(jump)\nend(tests)\n"


def tree_for(folder, knowledge, algorithm, steps, settings=None, seed=0):
    write_files(folder, {"world.cfg": CONFIG, "world.pl": knowledge, "world.bias": BIAS})
    return learn(folder / "world.cfg", algorithm, steps, settings, seed).tree


def test_tg_learns_a_decision_that_is_rare_in_its_stream(tmp_path):
    assert "action_jump" in tree_for(tmp_path, PIT, "tg", 40_000).literals()


@pytest.mark.parametrize("seed", range(2))
def test_tg_takes_the_copies_of_one_estimate_for_no_evidence(tmp_path, seed):
    assert tree_for(tmp_path, NOISE, "tg", 20_000, seed=seed).leaves == 1


@pytest.mark.parametrize("algorithm", ["p-rrl", "p-tg"])
def test_a_scaled_action_is_not_optimal(tmp_path, algorithm):
    settings = {"learning.discount": 1, "qlearning.scale_actions": "pass", "qlearning.rounds": 10}
    assert tree_for(tmp_path, CORRIDOR, algorithm, 3000, settings).leaves == 2


def test_a_negative_value_is_scaled_only_once(tmp_path):
    tree = tree_for(tmp_path, PIT, "q-rrl", 5000, {"learning.discount": 0.999, "qlearning.scale_actions": "pass"})
    assert min(node.value for node in tree.nodes) >= -1500
