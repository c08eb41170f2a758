import csv
import json
from pathlib import Path

import numpy as np
import pytest
from harness import CONFIG, rrl, write_files

from rrl.experience import race
from rrl.experience.decisions import Decisions, GradientRows, gradient_rows
from rrl.experience.generate import generate
from rrl.learners.gradient import curriculum
from rrl.learners.gradient.critic import Critic
from rrl.learners.gradient.trim import trimmed
from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.runs.curves import curve_image
from rrl.worlds.world import Batch, Outcome, Player

GARDEN = Path(__file__).parents[2] / "problems" / "garden" / "tasks"
PUSH = """
initial_state([at(0)]).
pre(_, push).
pre(_, wait).
delta([at(N)], push, [at(M)]) :- ( maybe(0.1) -> M is N + 1 ; M = N ).
delta(S, wait, S).
goal([at(3)]).
"""


def result(*arguments):
    finished = rrl(*arguments, "--jobs", 1, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def write_world(folder, knowledge, settings=""):
    bias = "begin(tests)\naction(push)\nend(tests)\n"
    write_files(folder, {"w.cfg": CONFIG + settings, "world.pl": knowledge, "world.bias": bias})
    return folder / "w.cfg"


def trained_rows(config, steps):
    run = config.parent / "run"
    result("train", "--config", config, "--algorithm", "gradient", "--steps", steps, "--out", run)
    return list(csv.DictReader((run / "metrics.csv").read_text().splitlines()))


@pytest.mark.parametrize(("action", "end"), [("push", "goal"), ("wait", "loop")])
def test_a_state_that_chance_brings_back_is_no_loop(tmp_path, action, end):
    problem = Problem.load(write_world(tmp_path, PUSH))
    (tmp_path / "always.pl").write_text(f"q(1) :- action_{action}, !.\nq(0).\n")
    batch = Batch(0, problem.player(tmp_path / "always.pl"), episodes=30, patience=6)
    assert {outcome.end for outcome in problem.world.play(batch).outcomes} == {end}


def test_the_curve_does_not_collapse_where_actions_often_do_nothing(tmp_path):
    rows = trained_rows(write_world(tmp_path, PUSH), 30_000)
    rates = [float(row["success_rate"]) for row in rows if row["phase"] != "boost" and row["success_rate"]]
    assert len(rates) > 5 and min(rates) > 0.9


def test_episodes_that_outlast_every_round_still_give_a_curve(tmp_path):
    endless = "initial_state([at(0)]). pre(_, push). pre(_, wait). delta(S, _, S). reward(_, push, _, 2)."
    rows = trained_rows(write_world(tmp_path, endless, "max_steps = 5000\n"), 8000)
    paid = [float(row["step_reward"]) for row in rows if row["phase"] == "boost" and row["step_reward"]]
    assert paid[0] == pytest.approx(1, abs=0.2) and max(paid) > 1.8
    assert "mean_return" not in rows[0]
    assert b"reward a step" in curve_image({"run": rows}, "svg")


@pytest.mark.slow
def test_a_small_world_gives_a_policy_that_is_optimal_in_a_large_one(tmp_path):
    options = "--set", "gradient.students=2", "--steps", 12_000
    trained = result("train", "--config", "blocks-stack.cfg", *options, "--out", tmp_path)
    assert trained["decisions"] <= 12_000
    assert result("evaluate", trained["policy"], "--set", "parameters.blocks=30", "--episodes", 20)["optimal_rate"] == 1


@pytest.mark.slow
def test_one_batch_of_random_risk_teaches_a_winning_policy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result("generate", "--config", "risk.cfg", "--set", "generate.decisions=25000")
    assert result("induce", "examples.txt", "--target", "policy")["leaves"] <= 32
    assert result("evaluate", "--episodes", 16)["win_rate"] >= 0.8


def test_a_policy_for_pddl_solves_a_larger_task_or_says_that_it_loops(tmp_path):
    policy, plan, task = tmp_path / "run" / "policy.pl", tmp_path / "large.plan", GARDEN / "large.pddl"
    result("train", "--config", "garden.cfg", "--out", policy.parent, "--steps", 30_000)
    assert rrl("play", policy, "--task", task, "--plan", plan).returncode == 0
    [solved] = result("evaluate", policy, "--tasks", task)["tasks"]
    assert len(plan.read_text().splitlines()) == solved["steps"] + 1
    assert plan.read_text().endswith(f"; cost = {solved['cost']} (general cost)\n")

    (tmp_path / "walker.pl").write_text("q(1, 1, E) :- action_walk(_, _, E), !.\nq(0, 1, _).\n")
    failed = rrl(
        "play", tmp_path / "walker.pl", "--config", "garden.cfg", "--task", task, "--plan", tmp_path / "no.plan"
    )
    assert (failed.returncode, "loops" in failed.stderr, (tmp_path / "no.plan").exists()) == (1, True, False)


def test_trimming_keeps_only_the_tests_that_change_play(tmp_path):
    (tmp_path / "whim.pl").write_text(
        """q(2) :- action_move(X,floor), on(X,Y), onfloor(Y), !.
        q(1) :- action_move(_,floor), !.
        q(0)."""
    )
    problem = Problem.load("blocks-unstack.cfg")
    [tree] = problem.player(tmp_path / "whim.pl").policy.trees
    small = trimmed(
        tree, lambda one, episodes: problem.world.play(Batch(1, Player.of(one), episodes=episodes)).outcomes
    )
    assert (tree.leaves, [node.value for node in small.nodes if not node.test]) == (3, [1, 0])


def test_the_gradients_of_a_decision_sum_to_zero():
    examples = generate(Workers(Problem.load("blocks.cfg")), episodes=20).examples
    rows, gradients, _ = gradient_rows(examples)
    assert gradients.any()
    assert np.bincount(Decisions(examples).owner[rows], gradients) == pytest.approx(0, abs=1e-5)


def test_the_critic_leaves_less_noise_than_the_plain_return():
    problem = Problem.load("tetris.cfg")
    batch = Batch(1, problem.player("dellacherie"), episodes=6, training=True, record="choices")
    examples = problem.world.play(batch).examples
    critic = Critic(problem.language, problem.language.bias.critic, examples, 0.97)
    weights, _ = critic.fit(None)
    assert critic.advantages(weights).std() < 0.5 * critic.advantages(0 * weights).std()


@pytest.mark.parametrize(("won", "elapsed", "admitted"), [(True, 0.1, 12), (False, 0.1, 10), (False, 0.9, 60)])
def test_the_curriculum_grows_with_success_or_late_in_training(won, elapsed, admitted):
    outcomes = [Outcome("goal", "win" if won else "draw", 5, 1, size=8), Outcome("goal", "win", 1, 1, size=1)]
    assert curriculum.admitted_after(10, range(60), outcomes, elapsed) == admitted


@pytest.mark.parametrize(("episodes", "sizes"), [(2, [3, 7]), (1000, [1, 3])])
def test_only_a_telling_tie_goes_to_the_small_trees(episodes, sizes):
    field = [race.RacedTree(Tree((), (Node(0),) * leaves), episodes, episodes) for leaves in (7, 1, 5, 3)]
    assert [entrant.tree.leaves for entrant in race.survivors(field)] == sizes


def test_equal_rows_are_merged_with_their_sums_unless_a_test_could_tell_them_apart():
    examples = Examples()
    states = [[("p", 1), ("p", 2)], [("p", 2), ("p", 1)], [("p", 1), ("p", 2)], [("p", 1), ("p", 2)]]
    for facts, actions in zip(states, ["ab", "ab", "ab", "ac"], strict=True):
        examples.add(facts, list(actions))
    merged = GradientRows(np.arange(8, dtype=np.int32), np.arange(8.0), np.ones(8)).merged(examples)
    assert merged.rows.tolist() == [0, 1, 2, 3, 6, 7]
    assert (merged.gradients.tolist(), merged.curvatures.tolist()) == ([4, 6, 2, 3, 6, 7], [2, 2, 1, 1, 1, 1])


def test_a_least_leaf_size_counts_equal_rows_too(tmp_path):
    rules = """initial_state([lamp(X)]) :- random_member(X, [on, off]).
        pre(_, press). pre(_, wait). delta(_, _, []).
        reward([lamp(X)], A, _, 1) :- memberchk(X-A, [on-press, off-wait]).
        goal([])."""
    write_files(tmp_path, {"world.cfg": "[problem]\nknowledge = world.pl\n[gradient]\nrounds = 3\n", "world.pl": rules})
    options = "--set", "induction.min_leaf=3", "--steps", 1500, "--jobs", 1, "--json"
    done = rrl("train", "--config", tmp_path / "world.cfg", "--out", tmp_path / "run", *options)
    assert json.loads(done.stdout)["report"]["players"]["policy"]["mean_return"] == 1
