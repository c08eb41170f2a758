"""A tree grows on the database as it was at each decision."""

import pytest
from small_problem import mean_return, paid_if, problem_with
from test_changing_state import STORES, hidden_coin

import rrl
from rrl.errors import InputError


@pytest.mark.parametrize("store", STORES)
def test_learning_from_a_file(tmp_path, store):
    rrl.generate(hidden_coin(tmp_path, store), episodes=60, output=tmp_path / "examples.txt", jobs=1)
    problem = hidden_coin(tmp_path, store)
    assert mean_return(problem, rrl.induce(problem, tmp_path / "examples.txt", target="q", jobs=1)) == 1


def test_training(tmp_path):
    problem = hidden_coin(tmp_path, "dynamic")
    assert mean_return(problem, rrl.train(problem, tmp_path / "run", steps=2000, jobs=1)) == 1


@pytest.mark.parametrize(
    "pair", ["rrl_predicate('',reward,4)-[rrl_fact([a,b,c,d])]", "rrl_setting(iso)-[rrl_value(a)]", "x"]
)
def test_an_example_reaches_only_what_the_tests_read(tmp_path, pair):
    problem = hidden_coin(tmp_path, "dynamic")
    model = "begin(model(1)). qvalue({}). action(go). rrl_database([{}]). end(model(1)).\n"
    (tmp_path / "examples.txt").write_text((model.format(0, pair) + model.format(1, pair)) * 3)
    with pytest.raises(InputError, match="does not fit"):
        rrl.induce(problem, tmp_path / "examples.txt", jobs=1)


@pytest.mark.parametrize(
    ("name", "loading", "start", "test"),
    [
        ("k/1", "dynamic(k/1)", "retractall(k(_)), assertz((k(X) :- X > 0))", "k(1)"),
        (
            "tries",
            "trie_new(T), nb_setval(t, T)",
            "b_getval(t, T), trie_update(T, k, 1)",
            "b_getval(t, T), trie_gen(T, k)",
        ),
        ("environment", "true", "setenv(rrl_test, 1)", "getenv(rrl_test, _)"),
    ],
)
def test_what_cannot_be_recorded_is_refused(tmp_path, name, loading, start, test):
    knowledge = f":- {loading}. initial_state([]) :- {start}. t(_) :- {test}."
    problem = problem_with(tmp_path, knowledge + paid_if("t(S)"), "action(go)\nt")
    with pytest.raises(InputError, match=f"{name}, which changes during play"):
        rrl.induce(problem, rrl.generate(problem, episodes=20, jobs=1), jobs=1)


@pytest.mark.parametrize(("fact", "other"), [("f()", "f"), ("s(f())", "s(f)")])
@pytest.mark.parametrize("native", ["yes", "no"])
def test_a_compound_with_no_arguments_is_no_atom(tmp_path, fact, other, native):
    knowledge = f"initial_state([F]) :- random_member(F, [{fact}, {other}]). t(E) :- member({fact}, E)."
    problem = problem_with(
        tmp_path, knowledge + paid_if("t(S)"), "action(go)\nt", settings={"problem.native_tests": native}
    )
    rrl.generate(problem, episodes=60, output=tmp_path / "examples.txt", jobs=1)
    assert mean_return(problem, rrl.induce(problem, tmp_path / "examples.txt", target="q", jobs=1)) == 1
