"""The seed governs every draw that Prolog makes."""

from pathlib import Path

import pytest
from harness import rrl
from small_worlds import answer, paused_answer, write_world

import rrl as api
from rrl.problem.problem import Problem
from rrl.worlds.world import CALLER, Batch

DRAWS = [
    "answer(X) :- X is random(1 << 40).",
    "answer(X) :- X is random_float.",
    "answer(X) :- random_permutation([a, b, c, d, e, f, g, h, i, j], X).",
    ":- set_random(seed(42)). answer(X) :- random(X).",
    ":- initialization(set_random(seed(random))). answer(X) :- random(X).",
    "answer(X) :- set_random(seed(random)), random(X).",
    ":- random(X), assertz(drawn(X)). answer(X-Y) :- drawn(X), random(Y).",
]
WALK = """
:- random(Bias), assertz(bias(Bias)).
initial_state([at(0)]).
pre(_, go(N)) :- between(1, 9, N).
delta(_, _, [at(X)]) :- bias(Bias), X is Bias + random_float.
script(any, _, Actions, Action) :- random_member(Action, Actions).
render(_) :- random(X), print(X).
"""


@pytest.mark.parametrize("program", DRAWS)
def test_a_seed_repeats_and_another_differs(program, tmp_path):
    config = write_world(tmp_path, program)
    first, second = Problem.load(config), Problem.load(config)
    assert answer(first, 1) != answer(first, 2)
    assert answer(first, 1) == answer(second, 1) == paused_answer(second, 1)


def test_a_rules_own_seed_gives_stock_prologs_draws_and_leaves_later_steps_random(tmp_path):
    rules = """initial_state([at(X)]) :- set_random(seed(7)), X is random(1000).
        pre([at(X)], say(X)). delta(_, _, [at(X)]) :- X is random(1 << 40)."""
    problem = Problem.load(write_world(tmp_path, "", rules=rules), {"problem.max_steps": 2})
    traces = [problem.world.play(Batch(seed, episodes=1, trace=True)).outcomes[0].trace for seed in (1, 2)]
    assert traces[0][0] == traces[1][0] and traces[0][1] != traces[1][1]


def test_paused_episodes_draw_apart_from_each_other_and_from_pictures(tmp_path):
    world = Problem.load(write_world(tmp_path, "", rules=WALK)).world

    def states(disturb):
        episode, other = (world.reset(Batch(seed, CALLER)) for seed in (1, 2))
        for _ in range(700):  # past the end of the generator's block of 624 numbers
            episode.step(0)
            if disturb:
                other.step(0), episode.render()
            yield episode.decision.facts
        episode.close(), other.close()

    assert list(states(False)) == list(states(True))


def test_the_seed_governs_scripts_and_pictures_in_play(tmp_path):
    problem = api.load(write_world(tmp_path, "", rules=WALK), {"problem.max_steps": 9})
    games = [[(step.action, step.picture) for step in api.play(problem, "any", seed=seed)] for seed in (1, 2, 1)]
    assert games[0] == games[2]
    assert [action for action, _ in games[0]] != [action for action, _ in games[1]]


def test_workers_draw_the_same(tmp_path):
    # The pause gives the worker time to join in.
    config = write_world(tmp_path, "", rules=WALK.replace("[at(0)]).", "[at(0)]) :- sleep(0.01)."))
    for jobs in (1, 2):
        options = ("--set", "problem.max_steps=2", "--episodes", 120, "--jobs", jobs, "-o", tmp_path / f"{jobs}.txt")
        assert rrl("generate", "--config", config, "--policy", "any", *options).returncode == 0
    assert Path(tmp_path, "1.txt").read_bytes() == Path(tmp_path, "2.txt").read_bytes()
