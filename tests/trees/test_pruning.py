import random
from array import array

import pytest

from rrl.bias.modes import Bias, Mode
from rrl.compiler.language import Language
from rrl.config.induction import InductionSettings
from rrl.logic.terms import Var
from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.prolog.knowledge import Knowledge
from rrl.trees.learner import TreeLearner
from rrl.trees.predictor import Predictor
from rrl.trees.pruning import Pruner, validation_split
from rrl.trees.rows import all_rows
from rrl.trees.tallies import Classes

FLAGS = [f"f{number}" for number in range(8)]
LABELS = ("no", "yes")


@pytest.fixture(scope="module")
def language():
    return Language(Knowledge(None), Bias({}, tuple(Mode((flag,), ()) for flag in FLAGS)))


def examples_of(states):
    examples = Examples()
    for facts in states:
        examples.add(facts)
    return examples, all_rows(examples)


def noisy(labels, seed):
    """Only f0 and f1 matter."""
    rng = random.Random(seed)
    states = [[flag for flag in FLAGS if rng.random() < 0.5] for _ in range(600)]
    truth = [int("f0" in facts and "f1" in facts) for facts in states]
    if labels:
        return *examples_of(states), [value ^ (rng.random() < 0.1) for value in truth], truth
    return *examples_of(states), array("d", [value + rng.gauss(0, 0.4) for value in truth]), truth


@pytest.mark.parametrize("labels", [(), LABELS])
@pytest.mark.parametrize("pruning", ["reduced-error", "error-based"])
def test_pruning_removes_noise(language, labels, pruning):
    examples, rows, targets, _ = noisy(labels, seed=1)
    unseen, unseen_rows, _, truth = noisy(labels, seed=2)

    def error(tree):
        values = Predictor(language).values([tree], unseen, unseen_rows)
        return sum((value - wanted) ** 2 for value, wanted in zip(values, truth, strict=True))

    full = TreeLearner(language, InductionSettings()).fit(examples, rows, targets, labels)
    pruned = TreeLearner(language, InductionSettings(pruning=pruning)).fit(examples, rows, targets, labels)
    assert 3 <= pruned.leaves < full.leaves / 3
    assert error(pruned) < error(full) / 2
    reached = Predictor(language).leaves(pruned, examples, rows)
    for index, _ in pruned.rules():
        own = [target for target, leaf in zip(targets, reached, strict=True) if leaf == index]
        assert pruned.nodes[index].examples == len(own)
        assert pruned.nodes[index].value == pytest.approx(max((0, 1), key=own.count) if labels else sum(own) / len(own))


def test_pessimistic_errors_are_the_binomial_bounds():
    classes = Classes([], 2)
    assert classes.pessimistic_error((6, 0), 0.25) == pytest.approx(6 * 0.2063, abs=0.001)
    assert classes.pessimistic_error((15, 1), 0.25) == pytest.approx(16 * 0.1596, abs=0.1)


def raised(language, top, below, states, raising=True):
    """Prunes a tree whose top test is of no use, though most examples pass it."""
    examples, rows = examples_of(states)
    classes = [int(("good", "a") in facts) for facts in states]
    nodes = Node(0, 0, (top,), 1, 2), Node(0, 0, (below,), 3, 4), Node(0), Node(1), Node(0)
    return Pruner(language, examples, rows, Classes(classes, 2)).error_based(Tree((), nodes, LABELS), 0.25, raising)


STATES = [[("part", "a"), ("good", "a")]] * 20 + [[("part", "a")]] * 20 + [[("good", "a")]] * 3 + [[]] * 3


def test_a_branch_is_raised_and_takes_its_siblings_examples(language):
    tree = raised(language, ("part", Var(0)), ("good", Var(1)), STATES)
    assert [(node.test, node.examples) for node in tree.nodes] == [((("good", Var(1)),), 46), ((), 23), ((), 23)]
    assert raised(language, ("part", Var(0)), ("good", Var(1)), STATES, raising=False).leaves == 3


def test_a_branch_that_needs_its_parents_variable_stays(language):
    assert raised(language, ("part", Var(0)), ("good", Var(0)), STATES).nodes[0].test == (("part", Var(0)),)


def test_the_rows_of_a_decision_are_held_out_together():
    examples = Examples()
    for _ in range(30):
        examples.add([], ["left", "right"])
    kept, held = validation_split(examples, all_rows(examples), 0.3, seed=4)
    assert (len(kept), len(held)) == (42, 18)
    assert {index // 2 for index in kept}.isdisjoint(index // 2 for index in held)
