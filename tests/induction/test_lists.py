"""`induce` keeps a priority list where one plays as well as the trees."""

import pytest

import rrl
from rrl.logic.priority_list import is_priority_list


@pytest.fixture(scope="module")
def examples():
    return rrl.generate(rrl.load("blocks.cfg"), episodes=600)


def test_a_list_from_one_pass_carries_to_thirty_blocks(examples):
    policy = rrl.induce(rrl.load("blocks.cfg"), examples)
    assert policy.summary["target"] == "list" and is_priority_list(policy.tree) and policy.tree.leaves <= 5
    assert rrl.evaluate(rrl.load("blocks.cfg", {"parameters.blocks": 30}), policy, episodes=10)["optimal_rate"] == 1


def test_a_setting_for_trees_gives_a_tree(examples):
    policy = rrl.induce(rrl.load("blocks.cfg", {"induction.max_depth": 3}), examples)
    assert not any(name.startswith("list") for name in policy.summary["race"])
