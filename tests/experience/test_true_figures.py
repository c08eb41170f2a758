"""Figures and policies that were silently wrong under default settings."""

import json
import random

import pytest
from harness import CONFIG, rrl, write_files

from rrl.config.config import load_config
from rrl.digits import value_texts
from rrl.experience.cut_episodes import whole_episode_means
from rrl.worlds.world import Outcome

WALK = """
parameter(prize, 1.0).
parameter(first, 0).
initial_state([at(First)]) :- parameter(first, First).
pre(_, left).
pre(_, right).
delta([at(X)], left, [at(Y)]) :- Y is max(X - 1, 0).
delta([at(X)], right, [at(Y)]) :- Y is X + 1.
goal([at(4)]).
"""
PRIZE = "reward(_, _, [at(X)], R) :- parameter(prize, P), (X = 4 -> R = P ; R = 0).\n"
BIAS = "begin(tests)\naction(right)\nend(tests)\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"w.cfg": CONFIG, "world.pl": WALK + PRIZE, "world.bias": BIAS})


def result(*arguments):
    finished = rrl(*arguments, "--jobs", 1, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


@pytest.mark.slow
def test_the_default_induce_keeps_the_tree_that_plays_best(monkeypatch):
    monkeypatch.setattr("rrl.experience.paired_race._DECISIONS", 4000)
    result("generate", "--config", "delivery", "--set", "generate.decisions=15000")
    induced = result("induce")
    assert induced["race"].keys() >= {"random", "q", "p", "policy"}
    assert induced["beats_random"]
    played = {
        policy: result("evaluate", policy, "--config", "delivery", "--episodes", 40)
        for policy in ("policy.pl", "random")
    }
    assert played["policy.pl"]["success_rate"] > played["random"]["success_rate"] + 0.15


def test_a_list_wins_a_tie_and_a_named_target_needs_no_race():
    result("generate", "--config", "w.cfg", "--episodes", 100)
    induced = result("induce")
    assert (induced["target"], induced["race"]["q"]["mean_steps"]) == ("list", 4)
    assert result("induce", "--folds", 2)["target"] == "q"
    assert "race" not in result("induce", "--target", "p")


def test_a_file_of_q_values_alone_gives_a_q_tree(tmp_path):
    models = [
        f"begin(model({q})). qvalue({q}). action({a}). at(0). end(model({q})).\n"
        for q, a in enumerate(["left", "right"])
    ]
    write_files(tmp_path, {"examples.txt": "".join(models)})
    induced = result("induce", "--config", "w.cfg")
    assert (induced["target"], induced["leaves"], "race" in induced) == ("q", 2, False)


def test_examples_without_reward_are_said_to_teach_nothing():
    result("generate", "--config", "w.cfg", "--episodes", 20, "--set", "problem.max_steps=3")
    assert "no reward was ever seen" in result("induce")["warning"]


@pytest.mark.parametrize("prize", ["1.0e-12", "1.0e-200", "1.0e12", "1.0e200"])
def test_the_scale_of_rewards_does_not_matter(prize):
    world = ("--config", "w.cfg", "--set", f"parameters.prize={prize}")
    result("generate", *world, "--episodes", 100)
    for target in ("q", "p", "policy"):
        result("induce", "--target", target)
        assert result("evaluate", "--episodes", 5)["mean_steps"] == 4, target
    result("train", *world, "--steps", 5000, "--out", "run")
    assert result("evaluate", "run", "--episodes", 5)["mean_steps"] == 4


def test_values_are_shown_with_the_digits_that_tell_them_apart():
    assert list(value_texts([0.123456, 0.9]).values()) == ["0.1235", "0.9"]
    assert list(value_texts([0, 1e9 + 1, 1e9 + 2]).values()) == ["0", "1000000001", "1000000002"]


def test_episodes_that_a_batch_cut_are_not_failures():
    """Episodes of 1 to 9 steps succeed, and those of 10 fail: 90%, in 5.5 steps. Many are cut on the way."""
    draws = random.Random(0)

    def outcome():
        steps, cut = draws.randint(1, 10), draws.randint(1, 30)
        if cut < steps:
            return Outcome("budget", "loss", cut, 0.0)
        return Outcome("goal", "win", steps, 1.0) if steps < 10 else Outcome("limit", "loss", steps, 0.0)

    means = whole_episode_means([outcome() for _ in range(5000)])
    assert means["success_rate"] == pytest.approx(0.9, abs=0.015)
    assert means["mean_steps"] == pytest.approx(5.5, abs=0.15)
    assert whole_episode_means([Outcome("budget", "loss", 9, 4.5)]) == {"step_reward": 0.5}


def test_one_agent_has_no_wins_or_draws():
    assert not {"win_rate", "draw_rate"} & result("evaluate", "random", "--config", "w.cfg", "--episodes", 5).keys()


def test_one_team_has_no_wins_or_draws(tmp_path):
    team = "initial_state([[a(x), t(us)], [a(y), t(us)]]).\npre(_, _, _, pass).\ndelta(S, _, _, _, S).\n"
    write_files(tmp_path, {"world.pl": team})
    assert not {"win_rate", "draw_rate"} & result("evaluate", "random", "--config", "w.cfg", "--episodes", 2).keys()


@pytest.mark.parametrize("command", ["generate", "train"])
def test_starts_that_are_all_goals_are_refused(command):
    finished = rrl(command, "--config", "w.cfg", "--set", "parameters.first=4", "--jobs", 1)
    assert finished.returncode == 2
    assert "every start is a goal" in finished.stderr


def test_an_amount_of_exploration_implies_its_strategy():
    result("generate", "--config", "w.cfg", "--episodes", 100)
    result("induce", "--target", "q")

    def decisions(*settings):
        sets = [part for setting in settings for part in ("--set", f"exploration.{setting}")]
        return result("generate", "--policy", "policy.pl", "--episodes", 100, *sets)["decisions"]

    assert decisions("k=1") == decisions("k=1", "strategy=k") > 2 * decisions()
    assert decisions("temperature=1000") > 2 * decisions()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("generate --set exploration.k=0.1", "name a policy with --policy"),
        ("evaluate random --set exploration.epsilon=0.5", "plays greedily"),
        (
            "train --algorithm tg --set exploration.strategy=k --set exploration.epsilon=1",
            "exploration.strategy=epsilon",
        ),
    ],
)
def test_exploration_that_would_have_no_effect_is_refused(arguments, remedy):
    finished = rrl(*arguments.split(), "--config", "w.cfg")
    assert finished.returncode == 2
    assert remedy in finished.stderr


def test_a_run_config_that_spells_out_defaults_keeps_its_opponent_greedy(tmp_path):
    seat = "[opponent]\nstrategy =\nepsilon = 0.1\ntemperature = 0.1\nk = 0.5\n"
    write_files(tmp_path, {"w.cfg": CONFIG + seat})
    assert load_config("w.cfg").seats["opponent"].strategy is None
    assert load_config("w.cfg", {"opponent.k": 0.2}).seats["opponent"].strategy == "k"
