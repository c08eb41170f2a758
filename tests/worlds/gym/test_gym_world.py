"""Gymnasium environments as rrl problems."""

import json
import os
import runpy
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from harness import ROOT, rrl, stock_values, write_files

from rrl.adapters import load_agent
from rrl.learners.registry import ALGORITHMS
from rrl.native.backup import back_up
from rrl.problem.problem import Problem
from rrl.worlds.gym.facts import default_facts
from rrl.worlds.world import CALLER, Batch

# It pays 1 a step for ever, so its value shows whether a cut is taken for an end.
TREADMILL = """
import gymnasium

class Treadmill(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Discrete(1), gymnasium.spaces.Discrete(1, start=7)

    def __init__(self, ends=False, pay=1):
        self.ends, self.pay = ends, pay

    def reset(self, seed=None, options=None):
        return 0, {}

    def step(self, action):
        assert action == 7
        return 0, self.pay, self.ends, False, {}

gymnasium.registry.pop("Treadmill-v0", None)
gymnasium.register("Treadmill-v0", Treadmill, max_episode_steps=1)

def facts(observation):
    return ["running"]
"""

# This process waits for a worker, or it would play everything before one has started. The order of a set differs there.
RENDEZVOUS = f"""
import os, time

def facts(observation):
    if os.getpid() != {os.getpid()}:
        open("met", "w").close()
    while os.path.exists("wait") and not os.path.exists("met") and time.time() < os.path.getmtime("wait") + 60:
        time.sleep(0.01)
    return {{("x" + str(index), number) for index, number in enumerate(observation)}}
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def configure(environment, code=None, more=""):
    facts = "facts = facts.py\n" if code else ""
    write_files(Path(), {"gym.cfg": f"[problem]\nenvironment = {environment}\n{facts}{more}", "facts.py": code or ""})
    return "gym.cfg"


def evaluated(*arguments):
    finished = rrl("evaluate", *arguments, "--json", "--jobs", 1)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def test_an_environment_alone_is_a_whole_config():
    config = configure("FrozenLake-v1", more="[parameters]\nis_slippery = false\nmap_name = 4x4\n")
    assert rrl("generate", "--config", config, "--episodes", 1500, "--jobs", 1).returncode == 0
    assert rrl("induce", "examples.txt").returncode == 0
    summary = evaluated("--episodes", 5)
    assert (summary["success_rate"], summary["mean_steps"], summary["ends"]) == (1, 6, {"terminated": 5})
    assert "(Right)" in rrl("play").stdout  # the environment's own drawing


@pytest.mark.slow
def test_blackjack_is_learnt_and_plays_in_the_plain_environment():
    assert rrl("train", "--config", "blackjack", "--steps", 5000, "--out", "run", "--jobs", 1).returncode == 0
    agent, environment, total = load_agent("run/policy.pl"), gymnasium.make("Blackjack-v1"), 0
    for seed in range(1000):
        (observation, _), over = environment.reset(seed=seed), False
        while not over:
            observation, reward, over, _, _ = environment.step(agent(observation))
            total += reward
    assert total / 1000 > -0.2  # random play has -0.39


@pytest.mark.slow
def test_the_optimum_of_blackjack_is_reached_by_its_own_strategy():
    script = runpy.run_path(str(ROOT / "scripts/results/blackjack_optimum.py"))
    best, add, cards = script["best_return"], script["add"], script["CARDS"]
    environment, total, episodes = gymnasium.make("Blackjack-v1").unwrapped, 0, 20_000
    environment.reset(seed=0)
    hits = {
        (low, ace, shown): best((low, ace), shown) == sum(p * best(add((low, ace), c), shown) for c, p in cards.items())
        for low in range(2, 22)
        for ace in (False, True)
        for shown in cards
    }
    for _ in range(episodes):
        (points, shown, ace), over = environment.reset()[0], False
        while not over:
            hit = hits[points - 10 * ace, bool(ace), shown]
            (points, shown, ace), reward, over, _, _ = environment.step(int(hit))
        total += reward
    assert total / episodes == pytest.approx(script["optimal_return"](), abs=0.02)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_learner_runs(algorithm):
    options = "--algorithm", algorithm, "--steps", 400, "--jobs", 1, "--json"
    finished = rrl("train", "--config", "blackjack", "--out", "run", *options)
    assert finished.returncode == 0, finished.stderr
    assert 200 < json.loads(finished.stdout)["decisions"] <= 400
    assert evaluated("run/policy.pl", "--episodes", 50)["ends"] == {"terminated": 50}


def test_jobs_give_the_same_bytes():
    config = configure("CartPole-v1", RENDEZVOUS, "bias = gym.bias")
    write_files(Path(), {"gym.bias": "begin(tests)\nx0(_)\nend(tests)\n"})
    for jobs in (1, 2):
        assert rrl("generate", "--config", config, "--episodes", 20, "--jobs", jobs, "-o", jobs).returncode == 0
        write_files(Path(), {"wait": ""})
    assert Path("met").exists()
    assert Path("1").read_bytes() == Path("2").read_bytes()


def test_stock_prolog_runs_a_policy_on_acrobots_examples():
    rrl("generate", "--config", "acrobot", "--episodes", 1, "--set", "problem.max_steps=20")
    write_files(Path(), {"policy.pl": "q(1, 1, E) :- pushes_along(lower, E), !.\nq(0, 1, _).\n"})
    values = stock_values(ROOT / "problems/acrobot/acrobot.pl", Path("policy.pl"), Path("examples.txt"))
    assert (len(values), set(values)) == (20, {"0", "1"})
    assert evaluated("policy.pl", "--config", "acrobot", "--episodes", 5)["ends"] == {"terminated": 5}


@pytest.mark.parametrize(("ends", "end", "value"), [(False, "limit", 10), (True, "terminated", 1)])
def test_truncation_is_not_termination(ends, end, value):
    problem = Problem.load(configure("Treadmill-v0", TREADMILL), {"parameters.ends": ends})
    outcomes, examples = problem.world.play(Batch(0, episodes=1, record="all"))
    back_up(examples, 0.9)
    assert (outcomes[0].end, examples.column("qvalue")[0]) == (end, pytest.approx(value))


def test_limits_and_budgets():
    world = Problem.load(configure("Treadmill-v0", TREADMILL, "max_steps = 8\ntrain_max_steps = 5")).world

    def ends(**options):
        return [(outcome.end, outcome.steps) for outcome in world.play(Batch(0, **options)).outcomes]

    assert ends(decisions=9) == [("limit", 8)] * 2
    assert ends(decisions=9, most_decisions=7, training=True) == [("limit", 5), ("budget", 2)]
    assert ends(episodes=1, patience=3) == [("limit", 8)]


def test_an_action_mask_gives_the_legal_actions():
    episode = Problem.load(configure("Taxi-v4")).world.reset(Batch(0, CALLER, starts=(3,)))
    observation, info = gymnasium.make("Taxi-v4").reset(seed=3)
    assert episode.decision.facts == [("obs", observation)]
    assert episode.decision.actions == [("act", action) for action in np.flatnonzero(info["action_mask"])]


def test_a_script_plays_from_a_file_of_seeds():
    write_files(Path(), {"seeds": "4\n4\n4\n", "bad": "4\nfive\n"})
    summary = evaluated("dealer", "--config", "blackjack", "--states", "seeds")
    assert (summary["episodes"], summary["mean_return_ci"]) == (3, [summary["mean_return"]] * 2)
    assert (
        "bad:2: an environment starts from a seed"
        in rrl("evaluate", "dealer", "--config", "blackjack", "--states", "bad").stderr
    )


def test_default_facts_follow_nested_spaces():
    space = spaces.Dict(at=spaces.Box(0, 1, (1, 2)), hand=spaces.Tuple([spaces.Discrete(3), spaces.MultiBinary(1)]))
    facts = default_facts(space)({"at": np.array([[0.5, 1]]), "hand": (2, np.array([True]))})
    assert facts == [("obs_at_0_0", 0.5), ("obs_at_0_1", 1.0), ("obs_hand_0", 2), ("obs_hand_1_0", 1)]


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("return 1 / 0", 2, "raised ZeroDivisionError"),
        ("raise SystemExit", 2, "raised SystemExit"),
        ("pass", 1, "returned None, which is not a list of facts"),
        ("return ('on', 'a', 'b')", 1, "returned ('on', 'a', 'b'), which is not a list"),
        ("return ['on(a,b)']", 1, "returned 'on(a,b)', which is not a fact"),
        ("return [3]", 1, "returned 3, which is not a fact"),
        ("return [('at', {})]", 1, "returned {}, which is not a ground term"),
        ("return [('at', float('nan'))]", 1, "returned nan, which is not a ground term"),
        ("return [('action', 'up')]", 1, "returned ('action', 'up'), but examples keep the name"),
    ],
)
def test_a_bad_fact_function_is_named_with_the_observation(body, line, cause):
    finished = rrl("evaluate", "random", "--config", configure("FrozenLake-v1", f"def facts(seen):\n    {body}\n"))
    assert finished.returncode == 2
    assert f"facts.py:{line}: on the observation 0, facts {cause}" in finished.stderr


@pytest.mark.parametrize(
    ("environment", "code", "more", "message"),
    [
        ("CartPol-v1", None, "", "gym.cfg:2: problem.environment: CartPol-v1 cannot be made"),
        ("CartPole-v1", None, "[parameters]\nspeed = 2", "unexpected keyword argument 'speed'"),
        ("Pendulum-v1", None, "", "wrapped in DiscretizeAction"),
        ("CartPole-v1", None, "facts = none.py", "gym.cfg:3: problem.facts: there is no file none.py"),
        ("CartPole-v1", "\ndef facts(:", "", "facts.py:2: loading it raised SyntaxError"),
        ("CartPole-v1", "def fact(seen): pass", "", "has no function facts; did you mean fact?"),
        ("CartPole-v1", "facts = list\nACTIONS = ['left']", "", "ACTIONS must be a list of 2 different names"),
        ("Treadmill-v0", TREADMILL, "[parameters]\npay = 1e999", "rewards must be finite"),
        ("Treadmill-v0", TREADMILL, "[parameters]\npay = much", "failed in step(7): ValueError"),
        ("", "facts = list", "", "name one in problem.environment"),
    ],
)
def test_bad_configs_are_explained(environment, code, more, message):
    finished = rrl("evaluate", "random", "--config", configure(environment, code, more))
    assert finished.returncode == 2
    assert message in finished.stderr


def test_the_fact_function_counts_as_code():
    config = configure("FrozenLake-v1", "def facts(seen): return [('at', seen)]\ndef other(seen): return ['here']\n")
    rrl("generate", "--config", config, "--episodes", 2, "--set", "problem.facts=facts.py:other", "-o", "other.txt")
    assert "here." in Path("other.txt").read_text()
    assert "facts.py" not in Path("other.txt").read_text()
    assert "names code" in rrl("induce", "other.txt").stderr
    rrl("generate", "--config", config, "--episodes", 2)
    Path("facts.py").write_text("def facts(seen): return [('at', -seen)]\n")
    assert "has changed since" in rrl("induce", "examples.txt").stderr


def test_a_missing_gymnasium_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    finished = rrl("evaluate", "random", "--config", "blackjack")
    assert finished.returncode == 2
    assert "pip install '.[gymnasium]'" in finished.stderr
