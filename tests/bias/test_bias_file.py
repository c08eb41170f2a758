from rrl.bias.reader import read_bias


def test_a_negation_hides_the_variables_that_follow_an_inner_one(tmp_path):
    path = tmp_path / "world.bias"
    path.write_text("begin(types)\nCell\nend(types)\nbegin(tests)\nnot (not wall(-Cell), door(-Cell))\nend(tests)\n")
    [mode] = read_bias(path).modes
    assert [argument.hidden for _, argument in mode.arguments] == [True, True]
