"""rrl's problems as Gymnasium environments, and its policies as agents."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from harness import CONFIG, write_files

from rrl.adapters import gymnasium_env, load_agent, pettingzoo_env
from rrl.errors import InputError, RrlError

pytestmark = [
    pytest.mark.filterwarnings("ignore:.*Not able to test alternative render modes"),
    pytest.mark.filterwarnings("ignore:the action space has no room"),  # the surveys here are short
]

COUNTER = """
initial_state([at(0), mark(1, 5), mark(2, 7)]).
pre([at(N)|_], add(M)) :- M is N + 1.
pre(_, wait).
delta([_|Marks], add(M), [at(M)|Marks]).
delta(S, wait, S).
goal([at(3)|_]).
"""


@pytest.fixture
def counter(tmp_path):
    def make(more="", overrides=None, **options):
        files = {"world.pl": COUNTER + more, "world.bias": "begin(tests)\nat(_)\nend(tests)\n", "world.cfg": CONFIG}
        write_files(tmp_path, files)
        return gymnasium_env(tmp_path / "world.cfg", overrides, **{"survey": 100} | options)

    return make


@pytest.mark.parametrize("config", ["blocks", "tetris", "digger", "risk", "tictactoe", "blackjack"])
def test_check_env(config):
    environment = gymnasium_env(config, survey=60, render_mode="ansi")
    check_env(environment)
    observation, info = environment.reset(seed=0)
    assert observation.any()
    assert np.flatnonzero(environment.action_masks()).tolist() == sorted(dict(info["legal_actions"]))


def test_indices_and_features_keep_their_meaning(counter):
    environment = counter()
    assert environment.encoding.actions == [("add", 1), ("add", 2), ("add", 3), "wait"]
    assert environment.encoding.features[:4] == ["at(#)", "at(#)[0]", "mark(1,#)", "mark(1,#)[0]"]
    environment.reset(seed=0)
    observation, _, _, _, info = environment.step(0)
    assert observation.tolist() == [1, 1, 1, 5, 1, 7]
    assert info["action_mask"].tolist() == [0, 1, 0, 1, 0, 0]
    assert [environment.step(action)[1:4] for action in (1, 2)] == [(0, False, False), (1, True, False)]
    with pytest.raises(RrlError, match="call reset"):
        environment.step(3)


def test_an_action_that_the_survey_missed_takes_a_spare_index(counter):
    environment = counter(survey=1)
    environment.reset(seed=0)
    assert dict(environment.step(0)[-1]["legal_actions"]) == {1: "wait", 2: ("add", 2)}
    cramped = counter(survey=1, spare_actions=0)
    cramped.reset(seed=0)
    with pytest.warns(UserWarning, match="give more spare_actions"):
        assert cramped.step(0)[-1]["legal_actions"] == [(1, "wait")]


def test_illegal_actions(counter):
    environment = counter(illegal_reward=-5)
    start, _ = environment.reset(seed=0)
    steps = [environment.step(2) for _ in range(100)]
    assert all(np.array_equal(seen, start) and pay == -5 and info["illegal_action"] for seen, pay, *_, info in steps)
    assert [truncated for *_, truncated, _ in steps] == [False] * 99 + [True]
    strict = counter(illegal_reward=None)
    strict.reset(seed=0)
    with pytest.raises(InputError, match=r"allows 0 for add\(1\), 3 for wait"):
        strict.step(2)


@pytest.mark.parametrize(("more", "step"), [("", (0, False, True)), ("at_limit(_, -2).", (-2, True, False))])
def test_a_limit_truncates_unless_the_problem_makes_it_an_end(counter, more, step):
    environment = counter(more, {"problem.max_steps": 1})
    environment.reset(seed=0)
    assert environment.step(environment.encoding.actions.index("wait"))[1:4] == step


def test_an_agent_beats_a_random_opponent():
    environment, agent = gymnasium_env("risk-corridor", survey=100), load_agent("reasonable", "risk-corridor")
    wins = 0
    for seed in range(6):
        (observation, info), over = environment.reset(seed=seed), False
        while not over:
            observation, reward, terminated, truncated, info = environment.step(agent(observation, info))
            assert not info["illegal_action"]
            over = terminated or truncated
        wins += reward == 1
    assert wins >= 4
    with pytest.raises(InputError, match=r"agent\(observation, info\)"):
        agent(observation)


@pytest.mark.parametrize(("extra", "make"), [("gymnasium", gymnasium_env), ("pettingzoo", pettingzoo_env)])
def test_a_missing_extra_is_named(monkeypatch, extra, make):
    monkeypatch.setitem(sys.modules, extra, None)
    with pytest.raises(InputError, match=rf"pip install '\.\[{extra}\]'"):
        make("blocks")


@pytest.mark.parametrize(("version", "says_so"), [((3, 14, 0), False), ((3, 15, 1), True)])
def test_pettingzoo_says_that_it_needs_python_3_14(monkeypatch, version, says_so):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.setattr("rrl.extras.sys", SimpleNamespace(version_info=version))
    with pytest.raises(InputError) as refusal:
        pettingzoo_env("blocks")
    assert ("needs Python 3.14, not 3.15" in str(refusal.value)) == says_so
