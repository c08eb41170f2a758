"""Answers are remembered only for as long as they hold."""

import pytest
from small_problem import mean_return, paid_if, policy_with, problem_with

# How a start stores X, and how a test reads it.
STORES = {
    "dynamic": (":- dynamic kept/1.", "retractall(kept(_)), assertz(kept(X))", "kept(X)"),
    "thread_local": (":- thread_local kept/1.", "retractall(kept(_)), assertz(kept(X))", "kept(X)"),
    "with a rule": (":- dynamic kept/1. kept(_) :- fail.", "ignore(retract(kept(_))), asserta(kept(X))", "kept(X)"),
    "by a helper": (":- dynamic kept/1. put(F) :- assertz(F).", "retractall(kept(_)), put(kept(X))", "kept(X)"),
    "built goal": (":- dynamic kept/1.", "G = (retractall(kept(_)), assertz(kept(X))), call(G)", "kept(X)"),
    "in a lambda": (":- dynamic kept/1.", "retractall(kept(_)), maplist([Y]>>assertz(kept(Y)), [X])", "kept(X)"),
    "incremental": (
        ":- dynamic kept/1 as incremental. :- table via/1 as incremental. via(X) :- kept(X).",
        "retractall(kept(_)), assertz(kept(X))",
        "via(X)",
    ),
    "abolished table": (
        ":- dynamic kept/1. :- table via/1. via(X) :- kept(X).",
        "abolish_all_tables, retractall(kept(_)), assertz(kept(X))",
        "via(X)",
    ),
    "global": ("", "nb_setval(kept, X)", "nb_getval(kept, X)"),
    "global with a $": ("", "nb_setval('$kept', X)", "nb_getval('$kept', X)"),
    "by a closure": (
        ":- dynamic kept/1. kept(_) :- fail.",
        "ignore(retract(kept(_))), maplist(asserta, [kept(X)])",
        "kept(X)",
    ),
    "shared helper": ("add(By, X) :- flag(k, Y, (Y + By) mod 2), X is 1 + (Y + By) mod 2.", "add(X, _)", "add(0, X)"),
    "shared counter": (
        ":- dynamic n/1. n(0). add(By, X) :- retract(n(M)), N is (M + By) mod 2, assertz(n(N)), X is N + 1.",
        "add(X, _)",
        "add(0, X)",
    ),
    "flag": ("", "flag(kept, _, X)", "get_flag(kept, X)"),
    "record": ("", "forall(recorded(kept, _, R), erase(R)), recordz(kept, X)", "recorded(kept, X)"),
    "Prolog flag": (
        "",
        "( X == 1 -> V = true ; V = false ), set_prolog_flag(prefer_rationals, V)",
        "Y is 1 / 2, ( rational(Y) -> X = 1 ; X = 2 )",
    ),
}
FOLLOW = "q(1, 0, E) :- t(E), action(go, E). q(1, 0, E) :- \\+ t(E), action(stay, E). q(0, 0, _)."


def hidden_coin(folder, store, settings=None):
    declarations, write, read = STORES[store]
    knowledge = f"{declarations}\ninitial_state([]) :- random_between(1, 2, X), {write}.\nvalue(X) :- {read}.\n"
    knowledge += "t(_) :- value(X), X == 1." + paid_if("t(S)")
    return problem_with(folder, knowledge, "action(go)\nt", settings=settings)


@pytest.mark.parametrize("store", STORES)
def test_a_test_sees_what_the_world_has_changed(tmp_path, store):
    problem = hidden_coin(tmp_path, store)
    assert mean_return(problem, policy_with(tmp_path, problem, FOLLOW)) == 1


def test_scratch_state_is_not_skipped(tmp_path):
    knowledge = """:- dynamic seen/1.
        visit(X, _) :- seen(X), !.
        visit(X, E) :- assertz(seen(X)), forall(member(e(X, Y), E), visit(Y, E)).
        forget :- retractall(seen(_)).
        t(E) :- forget, visit(a, E), seen(c).
        initial_state(S) :- findall(F, (member(F, [e(a,b), e(b,c), e(a,d), e(d,c)]), maybe), S)."""
    problem = problem_with(tmp_path, knowledge + paid_if("t(S)"), "action(go)\nt")
    assert mean_return(problem, policy_with(tmp_path, problem, FOLLOW)) == 1


@pytest.mark.parametrize("draw", ["maybe", "random(2) =:= 0", "random_float < 0.5"])
@pytest.mark.parametrize(
    ("rules", "mean"),
    [("q(1) :- t. q(0).", 1 / 2), ("q(1) :- t, t. q(0).", 1 / 4), ("q(1) :- t. q(1) :- t. q(0).", 3 / 4)],
)
def test_each_call_draws_afresh(tmp_path, draw, rules, mean):
    problem = problem_with(tmp_path, f"initial_state([]). coin :- {draw}. t(_) :- coin.", "t")
    values = policy_with(tmp_path, problem, rules).values([], ["go"] * 600)
    assert sum(values) / 600 == pytest.approx(mean, abs=0.08)
