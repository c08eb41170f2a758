"""What every objective and every kind of leaf must do."""

from array import array

import numpy as np
import pytest
from small_problem import problem_with

from rrl.config.induction import InductionSettings
from rrl.errors import InputError
from rrl.learners.gradient.distil import Distillation
from rrl.logic.leaves import P_LABELS, ClassLeaf, Leaf, NumberLeaf, leaf_of_rules
from rrl.native.examples import Examples
from rrl.trees.learner import TreeLearner
from rrl.trees.objectives import Entropy, Objective, PolicyGradient, Variance
from rrl.trees.rows import all_rows, ones

SETTINGS = InductionSettings()
# Each makes an objective from examples, and 1 for each good row or 0 for each bad one.
OBJECTIVES = {
    Variance: lambda examples, good: Variance(array("d", good), SETTINGS),
    Entropy: lambda examples, good: Entropy(good, P_LABELS, SETTINGS),
    PolicyGradient: lambda examples, good: PolicyGradient(np.array(good) - 0.5, ones(len(good)), 1, SETTINGS),
    Distillation: lambda examples, good: Distillation(examples, np.array(good, float)),
}
LEAVES = [NumberLeaf(), ClassLeaf(P_LABELS), ClassLeaf(("red", ("shade", 2), "Blue"))]


def test_every_kind_is_here():
    assert set(OBJECTIVES) == set(Objective.__subclasses__())
    assert set(map(type, LEAVES)) == set(Leaf.__subclasses__())


@pytest.mark.parametrize("kind", OBJECTIVES)
def test_a_tree_for_it_ranks_the_good_action_first_and_reads_back_the_same(kind, tmp_path):
    knowledge = "initial_state([light(go), light(stay)]). obeys(E) :- member(light(A), E), member(action(A), E)."
    problem, examples, good = problem_with(tmp_path, knowledge, "light(go)\nobeys"), Examples(), []
    for number in range(60):
        light = "go" if number % 3 else "stay"
        examples.add([("light", light)], ["go", "stay"], 0)
        good += [int(light == "go"), int(light == "stay")]
    rows, objective = all_rows(examples), OBJECTIVES[kind](examples, good)
    builder = TreeLearner(problem.language, SETTINGS).start(examples, rows, objective, 2)
    if kind is Distillation:  # it renews its statistics with each tree
        objective.tree(builder)
    assert builder.grow() and not builder.grow()
    tree = objective.tree(builder)
    values = problem.predictor.values([tree], examples, rows)
    assert tree.literals() == ("obeys",)
    assert np.sign(np.diff(values)[::2]).tolist() == np.diff(good)[::2].tolist()
    problem.save_policy(tree, tmp_path / "policy.pl")
    assert problem.predictor.values(problem.player(tmp_path / "policy.pl").policy.trees, examples, rows) == values


@pytest.mark.parametrize("leaf", LEAVES, ids=repr)
def test_a_leaf_is_written_read_and_shown(leaf):
    values = [float(number) for number in range(len(leaf.labels))] or [-1.5, 0.0, 1e200]
    terms = [leaf.term(value) for value in values]
    assert leaf_of_rules(leaf.head, terms) == leaf
    assert [leaf.value(term) for term in terms] == values
    assert len(set(leaf.texts(values).values())) == len(values)
    assert leaf.span(values) == (values[0], values[-1])
    assert leaf.total(zip(values, values, strict=True)) == (len(values) if leaf.measure == "accuracy" else 0)
    with pytest.raises(InputError, match="must be"):
        leaf.value("nonsense")
