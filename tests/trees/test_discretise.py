import random
from array import array

import pytest

from rrl.bias.reader import read_bias
from rrl.compiler.language import Language
from rrl.config.induction import InductionSettings
from rrl.native.examples import Examples
from rrl.prolog.knowledge import Knowledge
from rrl.trees.discretise import entropy_cuts, equal_frequency_cuts
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import all_rows
from rrl.trees.tallies import Classes, Numbers

NUMBERS = [index % 30 for index in range(600)]
SAMPLE = set(enumerate(NUMBERS))


def in_band(noise):
    rng = random.Random(3)
    return [int(10 <= number < 22) ^ (rng.random() < noise) for number in NUMBERS]


def test_cuts_are_at_the_class_boundaries_and_nowhere_else():
    assert entropy_cuts(SAMPLE, Classes(in_band(0.1), 2), most=8) == (9.5, 21.5)
    assert entropy_cuts(SAMPLE, Classes(in_band(0.1), 2), most=1) == (9.5,)
    assert len(entropy_cuts(SAMPLE, Classes(in_band(0.1), 2), most=5, stop_early=False)) == 5


def test_cuts_are_at_the_steps_of_a_number():
    rng = random.Random(5)
    assert entropy_cuts(SAMPLE, Numbers([value + rng.gauss(0, 0.3) for value in in_band(0)]), most=8) == (9.5, 21.5)


def test_noise_gets_one_cut_and_a_constant_none():
    assert len(entropy_cuts(SAMPLE, Classes(in_band(0.5), 2), most=8)) == 1
    assert entropy_cuts({(0, 7), (1, 7)}, Classes([0, 1], 2), most=8) == ()


def test_equal_frequency():
    assert equal_frequency_cuts(SAMPLE, 2) == (9.5, 19.5)


@pytest.mark.parametrize(
    ("kind", "sections", "allowed"),
    [
        ("numeric", "begin(tests)\nsize(#Size)\nend(tests)", {9.5, 21.5}),
        ("numeric", "begin(tests)\nother\nend(tests)\nbegin(root)\nsize(Size-0)\nend(root)", {9.5, 21.5}),
        ("numeric [5,15]", "begin(tests)\nsize(#Size)\nend(tests)", {5, 15}),
    ],
)
def test_a_tree_uses_only_the_cuts_unless_the_bias_lists_its_own(tmp_path, kind, sections, allowed):
    (tmp_path / "t.bias").write_text(f"begin(types)\nSize: {kind}\nend(types)\n{sections}\n")
    language, examples = Language(Knowledge(None), read_bias(tmp_path / "t.bias")), Examples()
    for number in NUMBERS:
        examples.add([("size", number)])
    tree_learner = TreeLearner(language, InductionSettings(discretise="entropy"))
    tree = tree_learner.regression(examples, all_rows(examples), array("d", in_band(0.1)))
    assert {node.test[-1][2] for node in tree.nodes if node.test} == allowed
