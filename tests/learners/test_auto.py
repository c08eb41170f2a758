"""The default learner takes the route that suits a problem, and its report is true."""

import json

import pytest
from harness import ROOT, rrl
from learner_runs import learn
from small_problem import problem_with_rules

import rrl as package
from rrl.learners.imitation import routes
from rrl.logic.priority_list import is_priority_list
from rrl.search.explorer import Explorer

TEXTBOOK = ROOT / "problems" / "textbook"
KINDS = "action(long)\naction(short)"
# The short way fails once in a thousand times, and the long one takes 30 steps.
SHORTCUT = """
    initial_state([at(0)]).
    pre([at(0)], short).
    pre([at(_)], long).
    delta(_, short, [End]) :- ( maybe(0.001) -> End = lost ; End = home ).
    delta([at(N)], long, [Next]) :- ( N == 29 -> Next = home ; M is N + 1, Next = at(M) ).
    goal([home]).
"""
# Only one order of the switches opens the lock, and each mistake resets it.
LOCK = """
    initial_state([set(0)|Dials]) :- findall(dial(D, 0), between(1, 14, D), Dials).
    pre(S, turn(D)) :- member(dial(D, _), S).
    delta(S, turn(D), [set(M), dial(D, W)|Rest]) :-
        selectchk(set(N), S, Dials), selectchk(dial(D, V), Dials, Rest), W is 1 - V,
        ( D =:= N + 1 -> M = D ; M = 0 ).
    goal(S) :- memberchk(set(14), S).
    is_next(D, E) :- member(set(N), E), D is N + 1.
"""


def trained(problem, folder, **options):
    policy = package.train(problem, folder / "run", **options)
    return policy, policy.summary["report"]


def test_blocks_world_gets_three_rules_that_are_optimal_on_fifty_blocks(tmp_path):
    finished = rrl("train", "--config", "blocks.cfg", "--out", tmp_path, "--jobs", 1, "--json")
    summary, figures = json.loads(finished.stdout), json.loads((tmp_path / "run.json").read_text())["report"]
    assert (summary["algorithm"], summary["route"], summary["leaves"], summary["report"]) == (
        "auto",
        "exact",
        4,
        figures,
    )
    assert figures["optimal_on"]["share"] == 1 and not figures["poor"]
    assert [one["parameters"] for one in figures["larger"]] == [{"blocks": "7"}, {"blocks": "20"}]
    assert "proved optimal on all" in (tmp_path / "report.txt").read_text()
    large = package.load("blocks.cfg", {"parameters.blocks": 50})
    assert package.evaluate(large, tmp_path, episodes=10)["optimal_rate"] == 1


def test_a_team_with_chance_and_no_end():
    run = learn(TEXTBOOK / "sysadmin" / "problem.cfg", "auto", 8000, {"teams.test_rounds": 20})
    assert run.learner.findings()["optimal_on"]["proved"] and run.tree.leaves == 3


def test_a_game_is_solved_by_minimax():
    run = learn(TEXTBOOK / "nim3" / "problem.cfg", "auto", 8000, {"parameters.most": 3})
    assert run.learner.findings()["optimal_on"]["minimax"] and run.tree.leaves == 2


@pytest.mark.parametrize(("settings", "way"), [({}, "long"), ({"learning.discount": 0.9}, "short")])
def test_the_return_decides_unless_there_is_a_discount(tmp_path, settings, way):
    policy, report = trained(problem_with_rules(tmp_path, SHORTCUT, KINDS, settings=settings), tmp_path, steps=4000)
    long, short = policy.values(["at(0)"], ["long", "short"])
    assert (long > short) == (way == "long") and report["optimal_on"]["discount"] == settings.get("learning.discount")


def test_a_way_that_the_limit_cuts_off_is_not_taken(tmp_path):
    problem = problem_with_rules(tmp_path, SHORTCUT, KINDS, settings={"problem.max_steps": 10})
    assert trained(problem, tmp_path, steps=4000)[1]["players"]["policy"]["success_rate"] > 0.9


def test_it_shows_two_situations_that_no_test_tells_apart(tmp_path):
    rules = """
        initial_state([sky(S)]) :- random_member(S, [sun, rain]).
        pre([sky(_)], A) :- member(A, [long, short]).
        delta([sky(S)], A, [End]) :- ( memberchk(S-A, [sun-long, rain-short]) -> End = home ; End = lost ).
        goal([home]).
    """
    with pytest.warns(package.RrlWarning, match="clearly less than its teacher"):
        _, report = trained(problem_with_rules(tmp_path, rules, KINDS), tmp_path, steps=2000)
    shown = {(*one["facts"], one["better"], one["worse"]) for one in report["look_alikes"]}
    assert shown == {("sky(sun)", "long", "short"), ("sky(rain)", "short", "long")}
    assert "optimal_on" not in report and "need opposite choices" in (tmp_path / "run" / "report.txt").read_text()


def test_a_run_that_never_reaches_the_goal_says_so(tmp_path):
    rules = "initial_state([a]). pre(_, long). pre(_, short). delta(S, _, S). goal([home])."
    with pytest.warns(package.RrlWarning, match="reaches the goal in none of"):
        _, report = trained(problem_with_rules(tmp_path, rules, KINDS), tmp_path, steps=4000)
    assert report["poor"]


def test_a_search_finds_a_reward_that_random_play_never_does(tmp_path, monkeypatch):
    monkeypatch.setattr(routes, "ENUMERATION", routes.ENUMERATION._replace(states=500))
    monkeypatch.setattr(routes, "SEARCH", routes.SEARCH._replace(states=8000))
    problem = problem_with_rules(tmp_path, LOCK, "is_next(+O)", "begin(root)\naction_turn(O-Dial)\nend(root)")
    policy, report = trained(problem, tmp_path, steps=40_000)
    assert (report["route"], policy.tree.leaves) == ("search", 2)
    assert (report["players"]["policy"]["success_rate"], report["players"]["random"]["success_rate"]) == (1, 0)


def test_large_starts_are_learnt_from_a_smaller_size(monkeypatch):
    monkeypatch.setattr(routes, "ENUMERATION", routes.ENUMERATION._replace(states=2400))
    findings = learn("blocks.cfg", "auto", 40_000, {"parameters.blocks": 12}).learner.findings()
    assert (findings["route"], findings["parameters"], findings["regret"]) == ("smaller", {"blocks": "5"}, 0)


def test_state_in_the_database_goes_to_the_gradient_learner(tmp_path):
    rules = """
        initial_state([a]) :- flag(moves, _, 0).
        pre([a], A) :- member(A, [long, short]).
        delta(_, A, [Next]) :- flag(moves, N, N + 1), ( A == short -> Next = lost ; N >= 2 -> Next = home ; Next = a ).
        goal([home]).
    """
    _, report = trained(problem_with_rules(tmp_path, rules, KINDS), tmp_path, steps=4000)
    assert (report["route"], report["players"]["policy"]["success_rate"]) == ("gradient", 1)
    assert "database" in report["obstacle"]


def test_states_are_kept_apart_where_the_order_of_facts_matters(tmp_path):
    rules = """
        initial_state(S) :- random_member(S, [[a, b], [b, a]]).
        pre([_, _], A) :- member(A, [long, short]).
        delta([First, _], A, [End]) :- ( memberchk(First-A, [a-long, b-short]) -> End = home ; End = lost ).
        goal([home]).
    """
    findings = learn(problem_with_rules(tmp_path, rules, KINDS).config.path, "auto", 3000).learner.findings()
    assert "optimal_on" not in findings and findings["look_alikes"]


@pytest.mark.parametrize(
    ("rewards", "settings", "best"),
    [
        ("reward([at(29)], long, _, 100). reward(_, short, _, 1).", {"problem.max_steps": 10}, 1),
        ("reward(_, _, [home], 1). at_limit(_, 100).", {"problem.max_steps": 10}, 100),
        ("reward([at(29)], long, _, 1000.1). reward(_, short, _, 1000).", {}, 1000.1),
    ],
    ids=["prize beyond the limit", "reward at the limit", "a little more, much later"],
)
def test_only_the_best_return_is_called_optimal(tmp_path, rewards, settings, best):
    _, report = trained(
        problem_with_rules(tmp_path, SHORTCUT + rewards, KINDS, settings=settings), tmp_path, steps=4000
    )
    earned = report["players"]["policy"]["mean_return"]
    assert earned == pytest.approx(best, rel=0.001) and not report["poor"]
    assert "optimal_on" not in report or earned == pytest.approx(best, rel=1e-9)


@pytest.mark.parametrize(
    ("length", "padding", "settings", "proved"),
    [(5100, 0, {"problem.max_steps": 10_000}, False), (1350, 20, {}, True)],
    ids=["longer than a policy is followed", "within the limit of the larger start only"],
)
@pytest.mark.slow
def test_a_far_prize_within_the_limit_is_sought(tmp_path, length, padding, settings, proved):
    rules = f"""
        initial_state(S) :- findall(pad(N), between(1, {padding}, N), Pad), random_member(S, [[at(-1)], [at(0)|Pad]]).
        pre([at(N)|_], long) :- N >= 0.
        pre([at(N)|_], short) :- N =< 0.
        delta([at(N)|Rest], A, [at(M)|Rest]) :- ( A == short -> M = {length} ; M is N + 1 ).
        goal([at({length})|_]).
        reward([at({length - 1})|_], _, _, 10).
        reward(_, short, _, 1).
    """
    policy, report = trained(problem_with_rules(tmp_path, rules, KINDS, settings=settings), tmp_path, steps=16_000)
    long, short = policy.values(["at(0)"], ["long", "short"])
    assert long > short and ("optimal_on" in report, report["poor"]) == (proved, False)


def test_nothing_is_proved_where_endless_episodes_are_longer_than_a_policy_is_followed(tmp_path):
    rules = """
        initial_state([fresh]).
        pre(S, A) :- ( S = [fresh] -> member(A, [long, short]) ; S = [A] ).
        delta(_, A, [A]).
        reward(S, long, _, R) :- ( S = [fresh] -> R = -10000 ; R = 2 ).
        reward(_, short, _, 1).
    """
    problem = problem_with_rules(tmp_path, rules, KINDS, settings={"problem.max_steps": 6000})
    findings = learn(problem.config.path, "auto", 4000, {"problem.max_steps": 6000}).learner.findings()
    assert "optimal_on" not in findings and findings.get("boosted", True)


def test_episodes_that_the_limit_cuts_are_not_taken_for_endless(tmp_path):
    rules = """
        initial_state([at(0)]).
        pre(_, long). pre([at(3)], short).
        delta([at(N)], A, [at(M)]) :- ( A == short -> M = 104 ; M is N + 1 ).
        failure([at(N)]) :- N mod 100 =:= 8.
        reward([at(N)], A, _, R) :- ( A == short -> R = 10.4 ; N == 7 -> R = 50 ; R = 10 ).
    """
    _, report = trained(problem_with_rules(tmp_path, rules, KINDS, settings={"problem.max_steps": 6}), tmp_path)
    assert report["players"]["policy"]["mean_return"] == pytest.approx(60.4) and not report["optimal_on"]["long_run"]


def test_a_goal_fact_that_is_a_mere_label_is_no_goal(tmp_path):
    rules = """
        initial_state([at(hall), goal(kitchen)]).
        pre([at(hall), _], A) :- member(A, [long, short]).
        delta([_, G], A, [at(Room), G]) :- ( A == long -> Room = kitchen ; Room = cellar ).
        reward(_, _, [at(Room), goal(Room)], 1).
    """
    _, report = trained(problem_with_rules(tmp_path, rules, KINDS), tmp_path)
    assert "success_rate" not in report["players"]["policy"]
    assert "success" not in rrl("evaluate", tmp_path / "run", "--episodes", 2, "--jobs", 1).stdout


def test_only_the_default_budget_falls_once_a_list_is_promising(tmp_path, monkeypatch):
    monkeypatch.setattr("rrl.learners.auto.LEAST_STEPS", 500)
    monkeypatch.setattr("rrl.learners.auto.Auto.default_steps", lambda _: 6000)
    problem = problem_with_rules(tmp_path, SHORTCUT + "reward(_, _, [home], 1).", KINDS)
    monkeypatch.setattr("rrl.learners.imitation.claims.is_near_optimal", lambda *_: False)
    default, given = (learn(problem.config.path, "auto", steps).learner for steps in (None, 6000))
    assert default.steps < given.steps == 6000


def test_the_policy_grows_where_no_list_keeps_up(tmp_path, monkeypatch):
    monkeypatch.setattr("rrl.trees.list_learner.DEFAULT_RULES", 1)
    run = learn(TEXTBOOK / "hanoi" / "problem.cfg", "auto", 4000)
    assert run.learner.findings()["regret"] == 0 and not is_priority_list(run.tree)


def test_goal_facts_in_the_start_are_a_goal(tmp_path):
    rules = """
        initial_state([at(0), goal(home)]).
        pre([at(0), _], short).
        pre([at(_), _], long).
        delta([_, Goal], short, [End, Goal]) :- ( maybe(0.001) -> End = lost ; End = home ).
        delta([at(N), Goal], long, [Next, Goal]) :- ( N == 29 -> Next = home ; M is N + 1, Next = at(M) ).
    """
    _, report = trained(problem_with_rules(tmp_path, rules, KINDS), tmp_path)
    assert report["players"]["policy"]["success_rate"] == report["players"]["teacher"]["success_rate"] == 1


def test_small_starts_do_not_mislead_where_random_play_is_paid_on_all(tmp_path):
    rules = """
        initial_state(S) :- ( maybe(0.4) -> S = [at(0)] ; S = [at(2), far] ).
        pre(_, A) :- member(A, [long, short]).
        delta([at(N)|Rest], _, [at(M)|Rest]) :- flag(moves, K, K + 1), M is N + 1.
        goal([at(2)]).
        reward([_], short, _, 1).
        reward([_, far], long, _, 5).
    """
    config = problem_with_rules(tmp_path, rules, KINDS).config.path
    run = learn(config, "auto", 4000, {"problem.max_steps": 8})
    assert not any("max_size" in one for one in run.rounds) and run.learner.state.sizes


def test_more_starts_cannot_lose_those_that_were_enumerated(tmp_path, monkeypatch):
    rules = """
        initial_state(S) :- ( maybe(0.02) -> S = [at(1000)] ; random_between(1, 300, N), S = [at(N), near] ).
        pre([at(N)|_], A) :- N > 0, member(A, [long, short]).
        delta([at(N)|Rest], A, [at(M)|Rest]) :- ( A == short -> M is N - 1 ; M = N ).
        goal([at(0)|_]).
    """
    draw = Explorer.draw_starts

    def few_common_starts(*given):
        return [one._replace(draws=1) for one in draw(*given) if one.size == 2][-40:]

    monkeypatch.setattr(Explorer, "draw_starts", few_common_starts)
    monkeypatch.setattr(routes, "ENUMERATION", routes.ENUMERATION._replace(states=1000))
    findings = learn(problem_with_rules(tmp_path, rules, KINDS).config.path, "auto", 40_000).learner.findings()
    assert findings["route"] == "exact" and 0.9 < findings["optimal_on"]["share"] < 1


@pytest.mark.parametrize(("config", "route"), [("grid.cfg", "an exact teacher"), ("blackjack.cfg", "the gradient")])
def test_jobs_change_nothing(tmp_path, config, route):
    options = "train", "--config", config, "--steps", 600, "--out", tmp_path, "--overwrite", "--jobs"
    alone = rrl(*options, 1).stdout
    assert f"route: {route}" in alone and rrl(*options, 2).stdout == alone


def test_a_key_of_the_gradient_learner_asks_for_it(tmp_path):
    options = "--steps", 300, "--set", "gradient.students=1", "--jobs", 1, "--json"
    summary = json.loads(rrl("train", "--config", "grid.cfg", "--out", tmp_path, *options).stdout)
    assert (summary["algorithm"], summary["route"]) == ("gradient", "gradient")
    assert summary["report"]["players"].keys() == {"policy", "teacher", "random"}
