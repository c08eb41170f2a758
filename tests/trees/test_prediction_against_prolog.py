"""A tree gives the same values in the engine, in stock SWI-Prolog, and after it is written and read."""

from collections import Counter

import pytest
from harness import stock_values
from random_problems import grown, random_problem

from rrl.logic.example_file import read_examples
from rrl.logic.leaves import P_LABELS
from rrl.policies.reader import read_policy
from rrl.trees.rows import chosen_rows


@pytest.mark.parametrize("seed", range(100, 120))
def test_values_agree(tmp_path, seed):
    labels = () if seed % 4 else P_LABELS
    problem, examples = random_problem(tmp_path, seed, len(labels))
    tree, policy = grown(problem, examples, labels), tmp_path / "policy.pl"
    reached = Counter(problem.predictor.leaves(tree, examples, chosen_rows(examples)[0]))
    assert reached == {index: node.examples for index, node in enumerate(tree.nodes) if not node.test}

    problem.save_policy(tree, policy)
    unseen = read_examples(tmp_path / "unseen.txt", problem.knowledge.module, ())
    rows, _ = chosen_rows(unseen)
    stock = stock_values(tmp_path / "world.pl", policy, tmp_path / "unseen.txt", "p" if labels else "q")
    expected = list(map(labels.index if labels else float, stock))
    assert list(problem.predictor.values([tree], unseen, rows)) == expected
    assert list(problem.predictor.values([read_policy(policy, problem.language)], unseen, rows)) == expected
