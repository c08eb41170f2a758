"""Every split of the engine is one that a naive Prolog learner ranks best."""

from pathlib import Path

import pytest
from harness import swipl
from random_problems import grown, random_problem

from rrl.logic.terms import spell
from rrl.logic.tree import Tree

NAIVE = Path(__file__).with_name("naive_learner.pl")


def naive(folder, problem, *options):
    settings = problem.config.induction
    files = [folder / name for name in ("world.pl", "world.bias", "examples.txt")]
    return swipl(NAIVE, "--", *files, settings.max_depth, f"lookahead={settings.lookahead}", *options)


def as_term(tree, index, body):
    node = tree.nodes[index]
    if not node.test:
        return "leaf"
    return ("node", [*body, *node.test], as_term(tree, node.yes, body + node.test), as_term(tree, node.no, body))


def depths(tree, index=0, depth=0):
    node = tree.nodes[index]
    yield node, depth
    for child in (node.yes, node.no) if node.test else ():
        yield from depths(tree, child, depth + 1)


@pytest.mark.parametrize("seed", range(25))
def test_splits_are_the_best(tmp_path, monkeypatch, seed):
    labels = () if seed % 3 else ("x", "y", "z")
    monkeypatch.setattr(Tree, "simplified", lambda tree: tree)
    problem, examples = random_problem(tmp_path, seed, len(labels))
    tree = grown(problem, examples, labels)
    (tmp_path / "tree").write_text(spell(as_term(tree, 0, tree.root)) + ".")
    audit = naive(tmp_path, problem, f"audit={tmp_path / 'tree'}", f"measure={'entropy' if labels else 'variance'}")
    for (node, depth), line in zip(depths(tree), audit, strict=True):
        count, best, own = map(float, line.split())
        assert node.examples == count
        if depth < problem.config.induction.max_depth:
            assert own == pytest.approx(best, abs=1e-7), node


def test_the_naive_learner_grows_as_good_a_tree(tmp_path):
    problem, examples = random_problem(tmp_path, 2)
    tree = grown(problem, examples)
    *_, leaves, _, error = naive(tmp_path, problem)[-1].split()
    assert int(leaves) == tree.leaves > 2
    assert float(error) ** 2 * len(examples) == pytest.approx(sum(node.sums[1] for node in tree.nodes if not node.test))
