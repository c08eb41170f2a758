"""Native code checks the sizes and indices that a policy or a checkpoint can bring about."""

import pytest

from rrl.logic.terms import Var
from rrl.native.examples import Examples
from rrl.native.forest import Forest
from rrl.native.joins import Machine
from rrl.native.program import Code, Program
from rrl.native.terms import UnsupportedData
from rrl.trees.rows import all_rows


@pytest.mark.parametrize(
    "misuse",
    [
        lambda program: program.reserve_frame(1 << 20),
        lambda program: program.add(Code.SAME, operands=[Var(1 << 40), 1]),
        lambda program: program.add(Code.SAME, operands=[Var(-1), 1]),
        lambda program: program.add(Code.CALL, operands=[1] * 61),
    ],
)
def test_a_program_stays_within_its_frames(misuse):
    with pytest.raises(UnsupportedData, match="split it up"):
        misuse(Program())


@pytest.mark.parametrize(("test", "yes", "no", "root"), [(1, 1, 2, 0), (0, 0, 2, 0), (0, 1, 3, 0), (0, 1, 2, 3)])
def test_a_forest_follows_no_index_out_of_range(test, yes, no, root):
    program, examples = Program(), Examples()
    forest = Forest(Machine(program), lambda node, bits: 0)
    forest.add_test(program.add(Code.FAIL), (), 0, False, False)
    examples.add(["a"], ["go"])

    def predict():
        forest.add_node(1, test, False, yes, no)
        forest.add_node(0)
        forest.add_node(0)
        forest.predict([root], examples, all_rows(examples), False)

    with pytest.raises(IndexError):
        predict()
