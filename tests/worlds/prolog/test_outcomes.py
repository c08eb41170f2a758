"""A state space gives every outcome of an action, with its chance."""

from contextlib import closing

import pytest
from small_problem import problem_with_rules

from rrl.worlds.world import Batch


def outcomes(folder, body):
    """The chance of each X that the body gives, and whether those are exact."""
    rules = f"initial_state([new]). pre(_, go). delta(_, go, [got(X)]) :- {body}."
    with closing(problem_with_rules(folder, rules).world.simulator.space(200)) as space:
        [(start, _)] = space.draw_starts(0, 1)
        [[found]] = space.successors([start], 1000)
        return {space.states[one.state].facts[0][1]: one.chance for one in found}, space.is_exact


@pytest.mark.parametrize(
    ("body", "chances"),
    [
        ("X = sure", {"sure": 1}),
        ("( maybe(0.0001) -> X = rare ; X = usual )", {"rare": 0.0001, "usual": 0.9999}),
        ("( maybe(1, 3) -> X = a ; maybe -> X = b ; maybe(1.0) -> X = c ; X = d )", dict.fromkeys("abc", 1 / 3)),
        ("random_between(1, 2, A), random(1, 3, B), X is A + B", {2: 0.25, 3: 0.5, 4: 0.25}),
        ("X is random(2) + random(1 + 1)", {0: 0.25, 1: 0.5, 2: 0.25}),
        ("findall(a, (between(1, 2, _), random(3) =:= 0), As), !, length(As, X)", {0: 4 / 9, 1: 4 / 9, 2: 1 / 9}),
        ("( random_float < 1 / 7 -> X = rare ; X = usual )", {"rare": 1 / 7, "usual": 6 / 7}),
        ("random_select(_, [a, b, b], Rest), random_member(X, Rest)", {"a": 1 / 3, "b": 2 / 3}),
        ("member(X, [a, b, c]), ( X == c ; maybe(0.5) )", {"a": 0.5, "b": 0.25, "c": 0.25}),
    ],
)
def test_draws_from_a_few_values_are_exact(tmp_path, body, chances):
    assert outcomes(tmp_path, body) == (pytest.approx(chances), True)


@pytest.mark.parametrize(
    ("body", "chances", "error"),
    [
        ("F is random_float, ( F < 0.01 -> X = rare ; X = usual )", {"rare": 0.01, "usual": 0.99}, 1e-9),
        ("random(F), ( F > 0.995 -> X = rare ; X = usual )", {"rare": 0.005, "usual": 0.995}, 1e-9),
        ("Die = random(4), X is Die", dict.fromkeys(range(4), 0.25), 0.01),
        ("repeat, random_between(1, 3, X), X > 1", {2: 0.5, 3: 0.5}, 0.08),
    ],
)
def test_other_draws_are_sampled(tmp_path, body, chances, error):
    assert outcomes(tmp_path, body) == (pytest.approx(chances, abs=error), False)


def test_a_search_changes_no_episode(tmp_path):
    rules = """initial_state([at(0)]). pre(_, go). goal([at(9)]).
        delta(_, _, [at(X)]) :- random_between(1, 5, Y), X is Y + random(5)."""
    world, batch = problem_with_rules(tmp_path, rules).world, Batch(1, episodes=30)
    before = world.play(batch).outcomes
    with closing(world.simulator.space()) as space:
        space.successors([space.draw_starts(0, 1)[0][0]], 100)
        assert world.play(batch).outcomes == before


@pytest.mark.parametrize(("change", "is_markov"), [("true", True), ("flag(moves, N, N + 1), N >= 0", False)])
def test_it_knows_of_state_outside_the_facts(tmp_path, change, is_markov):
    rules = f"initial_state([a]). pre(_, go). delta(S, _, S) :- {change}."
    assert problem_with_rules(tmp_path, rules).world.simulator.is_markov == is_markov
