"""rrl's problems as PettingZoo environments."""

import sys

import pytest

from rrl.adapters import load_agent, pettingzoo_env

if sys.version_info >= (3, 15):
    pytest.importorskip("pettingzoo", reason="the PettingZoo tests need Python 3.14")

from pettingzoo.test import api_test, seed_test

pytestmark = [
    pytest.mark.filterwarnings("ignore:the action space has no room"),  # the surveys here are short
    pytest.mark.filterwarnings("ignore:We recommend agents to be named"),
    pytest.mark.filterwarnings("ignore:Observation numpy array is all zeros"),  # of a team that is out
    pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros"),  # once the game is over
]


@pytest.mark.parametrize("config", ["tictactoe", "risk-africa", "blocks"])
def test_pettingzoo_checks(config, capsys):
    api_test(pettingzoo_env(config, survey=100), num_cycles=60)
    seed_test(lambda: pettingzoo_env(config, survey=100), num_cycles=40)
    assert "Passed API test" in capsys.readouterr().out


def test_three_teams_play_until_one_is_left():
    environment, agent = pettingzoo_env("risk-africa", survey=100), load_agent("strong", "risk-africa")
    results = []
    for seed in range(4):
        environment.reset(seed=seed)
        totals = dict.fromkeys(environment.agents, 0)
        for team in environment.agent_iter():
            observation, reward, terminated, truncated, info = environment.last()
            totals[team] += reward
            environment.step(None if terminated or truncated else agent(observation, info))
        results += [sorted(totals.values())] * terminated
    assert results
    assert all(result == [-1, -1, 1] for result in results)
