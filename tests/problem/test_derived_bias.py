"""A problem with no bias gets one from its states, its actions and the predicates that take an example."""

import pytest
from harness import ROOT, write_files

import rrl
from rrl.bias.writer import bias_text

CONFIG = "[problem]\nknowledge = world.pl\n"
# A robot takes the one parcel that is red. `weight/2` is a table, though the fact `weight(N)` has one argument less.
PARCELS = """
    parameter(parcels, 3).
    initial_state([weight(W), colour(Red, red)|Others]) :-
        parameter(parcels, Count), random_between(40, 50, W),
        findall(Parcel, (between(1, Count, N), atom_concat(p, N, Parcel)), Parcels), random_select(Red, Parcels, Rest),
        findall(colour(Parcel, blue), member(Parcel, Rest), Others).
    pre(S, take(Parcel)) :- \\+ memberchk(held(_), S), member(colour(Parcel, _), S).
    delta(S, take(Parcel), [held(Parcel)|S]).
    goal(S) :- member(held(Parcel), S), memberchk(colour(Parcel, red), S).
    weight(red, 1).
"""


def loaded(folder, rules, settings=None, bias=None):
    files = {"world.cfg": CONFIG + "bias = world.bias\n" * bool(bias), "world.pl": rules, "world.bias": bias or ""}
    write_files(folder, files)
    return rrl.load(folder / "world.cfg", settings)


def entries(problem):
    return {line.strip() for line in bias_text(problem.language.bias, "").splitlines()}


def test_objects_get_variables_and_only_atoms_of_the_rules_are_constants(tmp_path):
    found = entries(loaded(tmp_path, PARCELS))
    assert {"action_take(Parcel-0)", "colour(+-Parcel,#[red])", "in_example(weight(#Number))"} <= found
    assert "held(_)" in found  # which no decision sees
    assert not any("p1" in entry or "blue" in entry for entry in found)


def test_what_is_learnt_carries_to_larger_instances_and_the_written_bias_is_the_same(tmp_path):
    problem = loaded(tmp_path, PARCELS)
    policy = rrl.train(problem, tmp_path / "run", steps=2000)
    larger = rrl.load_policy(tmp_path / "run", settings={"parameters.parcels": 40})
    assert rrl.evaluate(larger.problem, larger, episodes=20)["success_rate"] == 1
    findings = rrl.check(tmp_path / "world.cfg", episodes=20, write_bias=tmp_path / "own.bias")
    assert findings.ok and findings.derived_bias in f"{findings}\n"
    written = rrl.load(tmp_path / "world.cfg", {"problem.bias": tmp_path / "own.bias"})
    assert rrl.train(written, tmp_path / "again", steps=2000).tree == policy.tree
    with pytest.raises(rrl.InputError, match="exists"):
        rrl.check(tmp_path / "world.cfg", episodes=1, write_bias=tmp_path / "own.bias")


def test_predicates_that_take_an_example_are_tests_unless_they_have_effects(tmp_path, capfd):
    tests = """
        is_red(P, E) :- member(colour(P, red), E).
        dull(P, E) :- \\+ is_red(P, E).
        letters(N, E) :- member(action(take(P)), E), member(colour(P, C), E), atom_length(C, N).
        shown(P, E) :- is_red(P, E), format(user_output, "~w", [P]).
        noted(P, E) :- is_red(P, E), assertz(seen(P)).
        lucky(P, E) :- is_red(P, E), maybe.
        thrown(P, E) :- is_red(P, E), throw(found).
        endless(P, E) :- endless(P, E), is_red(P, E).
    """
    found = entries(loaded(tmp_path, PARCELS + tests))
    assert {"is_red(+-Parcel)", "dull(+Parcel)", "letters(#Number)", "over_least(letters(#Number))"} <= found
    assert not any(name in entry for name in ("shown", "noted", "lucky", "thrown", "endless") for entry in found)
    assert capfd.readouterr().out == ""


def test_numbers_that_name_objects_are_joined_and_compared():
    found = entries(rrl.load(ROOT / "problems/templates/solo/problem.cfg"))
    assert {"action(go(-Cell))", "key(+-Cell)", "has_key", "towards(+Cell,+Cell)", "+Cell < +Cell"} <= found


def test_compound_terms_are_taken_apart_and_a_number_can_be_an_action(tmp_path):
    rules = """
        initial_state([target(c(Column, 0))]) :- random_between(1, 4, Column).
        pre([_], Column) :- between(1, 4, Column).
        delta(S, Column, [shot(Column)|S]).
        goal([shot(Column), target(c(Column, _))]).
    """
    assert rrl.train(loaded(tmp_path, rules), tmp_path / "run", steps=2000).summary["leaves"] == 2


def test_a_written_bias_can_ask_for_the_derived_tests(tmp_path):
    bias = """
        begin(types)\nBox\nend(types)\nbegin(tests)\nheld(+Box)\ninclude(derived)\nend(tests)
        begin(root)\naction_take(Box-Taken)\nend(root)
    """
    problem = loaded(tmp_path, PARCELS, bias=bias)
    assert {"held(+Box)", "colour(+-Box,#[red])"} <= entries(problem)
    assert "1. colour(Taken,red)" in str(rrl.train(problem, tmp_path / "run", steps=2000))


def test_a_policy_may_look_up_a_fact_that_the_sample_lacks_but_a_strange_one_is_warned_of(tmp_path):
    problem = loaded(tmp_path, PARCELS)
    write_files(tmp_path, {"hand.pl": "q(1) :- colur(_, red).\nq(0)."})
    with pytest.warns(UserWarning, match="hand.pl:1: colur/2 may never hold.*colour/2"):
        rrl.load_policy(tmp_path / "hand.pl", problem)


def test_a_problem_with_no_decision_is_refused(tmp_path):
    with pytest.raises(rrl.InputError, match="no episode has a decision"):
        loaded(tmp_path, "initial_state([a]). pre(_, _) :- fail. delta(S, _, S).")


def test_a_module_and_strings_are_read_too(tmp_path):
    rules = ":- module(parcels, [initial_state/1, pre/2, delta/3, goal/1, parameter/2, is_red/2]).\n" + PARCELS
    found = entries(
        loaded(tmp_path, (rules + "is_red(P, E) :- member(colour(P, red), E).").replace(" red)", ' "red")'))
    )
    assert {'colour(+-Parcel,#["red"])', "is_red(+-Parcel)"} <= found


def test_what_only_the_rules_show_is_offered_and_no_root_rules_it_out(tmp_path):
    rules = """
        initial_state([count(0)]).
        pre(S, A) :- legal(S, A).
        legal([count(_)], go(Way)) :- member(Way, [on, off]).
        legal([count(20)], cash(Coin)) :- member(Coin, [gold, tin]).
        delta([count(N)], A, [Next]) :- ( A == go(on) -> M is N + 1, Next = count(M) ; Next = did(A) ).
        goal([did(cash(gold))]).
    """
    unnamed = loaded(tmp_path, rules)
    assert not unnamed.language.bias.root and "action(go(_))" in entries(unnamed)
    assert "+Coin = #[gold,tin]" in entries(loaded(tmp_path, rules.replace("goal(", "delta(S, cash(_), S).\ngoal(")))


def test_a_file_whose_text_cannot_be_read_is_named(tmp_path):
    write_files(tmp_path, {"world.cfg": CONFIG})
    (tmp_path / "world.pl").write_text(PARCELS, encoding="utf-16")
    with pytest.raises(rrl.InputError, match=r"world.pl:1: .*save the file as UTF-8.*or write a bias"):
        rrl.load(tmp_path / "world.cfg")
