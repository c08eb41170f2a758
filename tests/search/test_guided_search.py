"""`--search`: where the policy alone fails, a search that it guides."""

import json
from random import Random

import pytest
from harness import ROOT
from harness import rrl as command
from small_problem import problem_with_rules

import rrl

KINDS = "action(go(-O))"
# Only a walk straight on reaches the goal, and any other step is fatal.
LEDGE = """
    initial_state([at(0)]).
    pre([at(N)], go(Way)) :- N >= 0, member(Way, [left, on, right]).
    delta([at(N)], go(Way), [at(M)]) :- ( Way == on -> M is N + 1 ; M = -1 ).
    goal([at(25)]).
    reward(_, _, _, -2).
"""


def searched(problem, policy="random", episodes=2):
    return rrl.evaluate(problem, policy, episodes=episodes, search=True)


@pytest.mark.parametrize("seed", range(8))
def test_it_finds_a_plan_just_if_there_is_one_within_the_limit(tmp_path, seed):
    random = Random(seed)
    edges = {(node, node + random.randint(-3, 4)) for node in [*range(30)] * 3} | {(0, 1), (0, 2)}
    reached, steps = {0}, 0
    while 29 not in reached and (more := {to for node, to in edges if node in reached} - reached):
        reached, steps = reached | more, steps + 1
    rules = "initial_state([at(0)]). pre([at(N)], go(M)) :- edge(N, M). delta(_, go(M), [at(M)]). goal([at(29)]).\n"
    rules += "".join(f"edge{edge}.\n" for edge in sorted(edges))
    for limit in (steps - 1, steps):
        problem = problem_with_rules(tmp_path, rules, KINDS, settings={"problem.max_steps": limit})
        assert searched(problem)["success_rate"] == (29 in reached and limit == steps)


def test_the_order_of_facts_may_be_all_that_changes(tmp_path):
    rules = """
        initial_state([n(4), n(3), n(2), n(1)]).
        pre(_, go(At)) :- between(0, 2, At).
        delta(S, go(At), Next) :- length(Front, At), append(Front, [A, B|Rest], S), append(Front, [B, A|Rest], Next).
        goal(S) :- msort(S, S).
    """
    assert searched(problem_with_rules(tmp_path, rules, KINDS, settings={"problem.max_steps": 6}))["success_rate"] == 1


def test_the_figures_are_those_of_the_plan_and_say_that_search_was_used(tmp_path):
    problem = problem_with_rules(tmp_path, LEDGE, KINDS)
    alone, summary = rrl.evaluate(problem, "random", episodes=2), searched(problem)
    assert (alone["success_rate"], alone["search"]) == (0, False) and "searched" not in alone
    wanted = {"success_rate": 1, "mean_return": -50, "search": True, "searched": 2, "solved_by_search": 2}
    assert wanted.items() <= summary.items()
    assert [step[3:5] for step in rrl.play(problem, "random", search=True)] == [("go(on)", "found by search")] * 25
    printed = command("evaluate", "random", "--config", problem.config.path, "--search", "--episodes", 3).stdout
    assert "solved 3 of the 3 that the policy alone did not" in printed


def test_a_policy_that_is_nearly_right_makes_the_search_small(tmp_path, monkeypatch):
    monkeypatch.setattr("rrl.search.guided.MOST_CELLS", 30_000)
    rules = """
        initial_state([at(0), noise([])]).
        pre([at(N), _], go(Way)) :- N >= 0, member(Way, [a, b, c, d, on]).
        delta([at(N), noise(L)], go(Way), [at(M), noise([Way|L])]) :-
            ( Way == on -> ( N =:= 10 -> M = -1 ; M is N + 1 ) ; N =:= 10 -> M = 11 ; M = 0 ).
        goal([at(20), _]).
    """
    problem = problem_with_rules(tmp_path, rules, KINDS)
    (tmp_path / "onward.pl").write_text("q(1, 1, E) :- action_go(on, E), !.\nq(0, 1, _).\n")
    assert searched(problem, tmp_path / "onward.pl", 1)["solved_by_search"] == 1
    assert searched(problem, "random", 1)["solved_by_search"] == 0


@pytest.mark.parametrize(
    ("rules", "setting", "words"),
    [
        (LEDGE, "problem.max_steps=20", "no plan has at most 20 steps"),
        (LEDGE, "evaluation.search_seconds=1e-9", "ran out of time"),
        (LEDGE.replace("N >= 0", "N >= 0, N < 9"), "problem.max_steps=99", "there is no plan"),
    ],
    ids=["steps", "time", "none"],
)
def test_it_says_why_it_found_nothing(tmp_path, rules, setting, words):
    config = problem_with_rules(tmp_path, rules, KINDS).config.path
    assert words in command("play", "random", "--config", config, "--search", "--speed", 0, "--set", setting).stderr


def test_only_a_deterministic_problem_for_one_agent_is_searched(tmp_path):
    slippery = problem_with_rules(tmp_path, LEDGE.replace("Way == on", "Way == on, maybe"), KINDS)
    with pytest.raises(rrl.InputError, match=r"go\(on\) has a random outcome"):
        searched(slippery)
    with pytest.raises(rrl.InputError, match="for one agent"):
        searched(rrl.load("tictactoe"))


def test_a_task_and_its_plan_say_so_too(tmp_path):
    (tmp_path / "walker.pl").write_text("q(1, 1, E) :- action_walk(_, _, E), !.\nq(0, 1, _).\n")
    task, common = ROOT / "problems/garden/tasks/train-2.pddl", (tmp_path / "walker.pl", "--config", "garden")
    assert "search: not used\nsolved 0 of 1" in command("evaluate", *common, "--tasks", task).stdout
    [one] = json.loads(command("evaluate", *common, "--search", "--json", "--tasks", task).stdout)["tasks"]
    assert one["solved"] and one["searched"]
    plan = command("play", *common, "--search", "--task", task).stdout.splitlines()
    assert (plan[0], len(plan)) == ("; found by search", one["steps"] + 2)
