from array import array

import pytest
from harness import CONFIG, write_files

from rrl.experience.diagnosis import explain_training
from rrl.induction.diagnosis import explain_fit
from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import all_rows

WORLD = "initial_state([red]).\npre(_, wait).\ndelta(S, wait, S).\ngoal(S) :- memberchk(blue, S).\n"


@pytest.fixture
def config(tmp_path):
    write_files(tmp_path, {"a.cfg": CONFIG, "world.pl": WORLD, "world.bias": "begin(tests)\nred\nend(tests)\n"})
    return tmp_path / "a.cfg"


def explained(config, states, values, settings=None, labels=()):
    problem, examples = Problem.load(config, settings), Examples()
    for state in states:
        examples.add([state], ["wait"])
    tree_learner, rows = TreeLearner(problem.language, problem.config.induction), all_rows(examples)
    targets = values if labels else array("d", values)
    tree = (
        tree_learner.classification(examples, rows, targets, labels)
        if labels
        else tree_learner.regression(examples, rows, targets)
    )
    return explain_fit(problem.language, examples, rows, targets, tree, problem.config.induction)


def test_a_good_fit_needs_no_explanation(config):
    assert explained(config, ["red", "blue"], [1, 0]) is None


@pytest.mark.parametrize(
    ("states", "values", "settings", "words"),
    [
        (["red", "blue"], [0, 0], {}, "no reward was ever seen"),
        (["red", "blue"], [2, 2], {}, "all 2 examples have the value 2"),
        (["green", "blue"], [1, 0], {}, "value 0: action(wait), blue\n  value 1: action(wait), green"),
        (["red", "green", "blue"], [0.6, 1, 0], {}, "fits poorly: the bias cannot tell apart"),
        (["blue", "blue"], [1, 0], {}, "They are the same"),
        (["red", "blue"], [1, 0], {"induction.min_leaf": 5}, "relax induction.min_leaf = 5"),
    ],
)
def test_a_poor_fit_has_its_cause(config, states, values, settings, words):
    assert words in explained(config, states, values, settings)


def test_classes_are_named(config):
    assert "class cold: action(wait), blue" in explained(config, ["green", "blue"], [1, 0], labels=("cold", "warm"))


def test_a_run_of_no_use_has_its_cause(config):
    problem, leaf = Problem.load(config), Tree((), (Node(0),))
    stump = Tree((), (Node(0, 2, ("red",), 1, 2), Node(1), Node(0)))
    assert "no reward" in explain_training(problem, leaf, False, [])
    assert "one leaf" in explain_training(problem, leaf, True, [])
    assert "1.0%" in explain_training(problem, stump, True, [{"success_rate": "0.01"}, {"success_rate": ""}])
    assert explain_training(problem, stump, True, [{"success_rate": "0.01"}, {"success_rate": "0.9"}]) is None
