"""A written policy gives rrl's values in stock SWI-Prolog, whatever names and numbers the problem has."""

import pytest
from harness import stock_values, swipl, write_files
from small_problem import models, policy_with, problem_with

import rrl
from rrl.errors import InputError
from rrl.logic.example_file import read_examples
from rrl.trees.rows import chosen_rows


def assert_exact_fit(folder, knowledge, tests, *rows):
    """The induced policy gives each row's value: as it is, read back, and in stock Prolog."""
    problem, examples, file = problem_with(folder, knowledge, tests), folder / "examples.txt", folder / "policy.pl"
    write_files(folder, {"examples.txt": models(*rows)})
    policy = rrl.induce(problem, examples, target="q", output=file, jobs=1)
    expected, stored = [float(value) for value, _ in rows * 3], read_examples(examples, "user", ())
    for tree in (policy.tree, rrl.load_policy(file, problem).tree):
        assert list(problem.predictor.values([tree], stored, chosen_rows(stored)[0])) == expected
    assert list(map(float, stock_values(folder / "world.pl", file, examples))) == expected


@pytest.mark.parametrize(
    "numbers",
    [
        ["1700000000000001", "1700000000000002"],
        ["1700000000000000001", "1700000000000000002", "5"],
        [f"{10**400}", f"{10**400 + 1}", f"-{10**400}"],
        ["1r3", "1r2", "1", "0.4"],
        ["0.1", "0.10000000000000002"],
        ["1.0e-300", "2.0e-300", "1.0e300", "1.7e308"],
        ["-1.0Inf", "3", "1.0Inf"],
        ["inf", "3", "1+3"],
    ],
    ids=lambda numbers: numbers[0][:20],
)
def test_thresholds_are_exact(tmp_path, numbers):
    assert_exact_fit(tmp_path, "", "k(#N)", *((value, f"k({number})") for value, number in enumerate(numbers)))


def test_a_small_threshold_on_large_numbers(tmp_path):
    problem = problem_with(tmp_path, "", "k(#N)")
    policy = policy_with(tmp_path, problem, "q(2) :- k(X), X >= 3. q(1) :- k(X), X =< 0.5. q(0).")
    assert [policy.values([f"k({one})"], ["go"])[0] for one in (10**30, -(10**30), "1r3", "5r2")] == [2, 1, 1, 0]


@pytest.mark.parametrize(
    "constants", [["1", "1.0", "2"], ["0.0", "-0.0", "2"], ["a", '"a"', "b"], ["f(1)", "f(1.0)", "b"]]
)
@pytest.mark.parametrize("listed", [False, True])
def test_constants_that_python_takes_as_equal(tmp_path, constants, listed):
    mode = f"k(#[{','.join(constants[:2])}])" if listed else "k(#O)"
    assert_exact_fit(tmp_path, "", mode, *((value, f"k({one})") for value, one in enumerate(constants)))


def test_a_constant_that_is_an_operator(tmp_path):
    assert_exact_fit(tmp_path, "", "k(-O-0), O-0 == (table)", (1, "k(table)"), (0, "k(floor)"))


@pytest.mark.parametrize(
    ("knowledge", "test"),
    [
        ("q(X, Y, E) :- member(link(X, Y), E).", "q(-O,-O)"),
        ("q(x, y, 1). t(E) :- member(link(X, Y), E), q(X, Y, _).", "t"),
        (":- table q/3. q(X, Y, E) :- member(link(X, Y), E). t(E) :- G = q(x, _, E), call(G).", "t"),
        (":- dynamic q/3. q(x, y, 1). t(E) :- member(link(X, Y), E), q(X, Y, _).", "t"),
        ("member(alice, club).", "link(-O,-O)"),
        ("member(alice, club). in_example(a, b).", "length(-O)"),
        ("in_example(a, b). selectchk(a, b, c). aggregate_all(a, b, c). member(a, b).", "over_least(n(#N))"),
    ],
)
def test_names_that_the_knowledge_base_has_taken(tmp_path, knowledge, test):
    knowledge += "\nn(N, E) :- memberchk(action(A), E), ( A == go, memberchk(link(_, _), E) -> N = 1 ; N = 0 )."
    legal = "legal([go,stay])"
    assert_exact_fit(tmp_path, knowledge, test, (3, f"{legal}. link(x,y). length(a)"), (1, legal))


def test_the_knowledge_base_keeps_its_own_q(tmp_path):
    knowledge = "q(x, y, 1). mine(N) :- q(_, _, N)."
    assert_exact_fit(tmp_path, knowledge, "link(-O,-O)", (3, "link(x,y)"), (1, "other"))
    goal = "consult(world), consult(policy), mine(N), q(V, _, [other]), mine(M), print([N, V, M])"
    assert swipl("-g", goal, cwd=tmp_path) == ["[1,1.0,1]"]


def test_a_rule_too_long_for_the_engine(tmp_path):
    body = ",".join(["(" + ",".join(["k(_)"] * 40) + ")"] * 40)
    with pytest.raises(InputError, match="more than 1,000 tests"):
        policy_with(tmp_path, problem_with(tmp_path, "", "k(#N)"), f"q(1) :- {body}. q(0).")
