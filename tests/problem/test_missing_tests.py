"""A test that can never hold is refused, at its line, by all that learn."""

import pytest
from small_problem import models, paid_if, problem_with

import rrl
from rrl.errors import InputError
from rrl.experience.generate import generate
from rrl.parallel.workers import Workers
from rrl.problem.missing_tests import missing_tests

KNOWLEDGE = """initial_state([at(N), F]) :- random_between(1, 4, N), atom_concat(bui, lt, Name), F =.. [Name, N].
lower(M, E) :- member(at(N), E), M < N.
near(1, 2).
nearest(All) :- setof(X, Y^near(X, Y), All).
rare(S, [found(1), F|S]) :- member(Kind, [key]), F =.. [Kind, 1].
""" + paid_if("lower(2, S)")
CALLS = {
    "induce": lambda problem, folder: rrl.induce(problem, folder / "examples.txt", jobs=1),
    "train": lambda problem, folder: rrl.train(problem, folder / "run", steps=100, jobs=1),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("test", "sections", "line", "words"),
    [
        ("lowr(+O)", "", 7, "did you mean lower/1"),
        ("lower(+O,+O)", "", 7, "lacks the example"),
        ("at(-O,-O)", "", 7, "at/2 is not defined"),
        ("not near(+O,-O)", "", 7, "lacks the example"),
        ("action(og)", "", 7, "action_og/0 is not defined"),
        ("over_least(sise(#N))", "", 7, "sise/1 is not defined"),
        ("lower(+O)", "begin(critic)\nsise(#N)\nend(critic)", 10, "sise/1 is not defined"),
        ("lower(+O)", "begin(root)\nta(O-0)\nend(root)", 10, "ta/1 is not defined"),
        ("lower(+O)", "begin(lookahead)\nta(O-0)\nend(lookahead)", 10, "ta/1 is not defined"),
    ],
)
def test_refused(tmp_path, call, test, sections, line, words):
    (tmp_path / "examples.txt").write_text(models((0, "at(1)"), (1, "at(2)")))
    problem = problem_with(tmp_path, KNOWLEDGE, f"at(-O)\n{test}", sections)
    with pytest.raises(InputError, match=rf"world\.bias:{line}: .*{words}"):
        CALLS[call](problem, tmp_path)
    assert not (tmp_path / "run").exists()


def test_facts_that_are_rare_or_built_are_accepted(tmp_path):
    problem = problem_with(tmp_path, KNOWLEDGE, "found(-O)\nkey(-O)\nbuilt(-O)\naction(#O)")
    assert not list(missing_tests(problem, generate(Workers(problem), episodes=5).examples))
