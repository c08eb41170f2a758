"""Default budgets count rows where decisions have very many legal actions."""

import pytest
from harness import rrl as command
from small_problem import problem_with_rules

import rrl
from rrl.worlds import breadth
from rrl.worlds.breadth import Breadth, storable_part

ROWS, ACTIONS = 20_000, 200
RULES = f"""
initial_state([target(T)]) :- random_between(0, 3, T).
pre(_, go(X)) :- between(1, {ACTIONS}, X).
delta(S, go(X), Next) :- ( like(X, S) -> Next = [done|S] ; Next = S ).
goal([done|_]).
like(X, E) :- memberchk(target(T), E), X mod 4 =:= T.
"""


@pytest.fixture
def wide(tmp_path, monkeypatch):
    """With limits that are small enough to reach quickly."""
    monkeypatch.setattr(breadth, "_STORED_ROWS", ROWS)
    monkeypatch.setattr(breadth, "_QUICK_ROWS", ROWS)
    return problem_with_rules(tmp_path, RULES, "like(+O)", "begin(root)\naction_go(O-0)\nend(root)\n")


@pytest.mark.parametrize("decisions", [1, 100_000, 9_000_000])
def test_ordinary_counts_stay(decisions):
    assert Breadth(100).playable(decisions) == Breadth(100).storable(decisions) == decisions


def test_only_the_default_of_generate_shrinks(wide):
    assert wide.breadth.actions == ACTIONS
    assert ROWS <= rrl.generate(wide).rows <= ROWS + ACTIONS  # the last state may be only observed
    assert rrl.generate(wide, episodes=80).rows > 2 * ROWS


def test_evaluate_stops_early_only_by_default(wide, monkeypatch):
    monkeypatch.setattr("rrl.experience.evaluate._DECISIONS", 100)
    assert rrl.evaluate(wide, "random")["episodes"] < 60 == rrl.evaluate(wide, "random", episodes=60)["episodes"]


def test_induce_learns_from_a_part_of_too_many_rows(wide):
    examples = rrl.generate(wide, episodes=60)
    assert storable_part(examples).rows == ROWS
    assert rrl.evaluate(wide, rrl.induce(wide, examples), episodes=10)["mean_steps"] == 1


@pytest.mark.parametrize("algorithm", ["gradient", "tg"])
def test_no_round_records_more_than_fits(wide, tmp_path, monkeypatch, algorithm):
    assert wide.breadth.is_wide  # its sample is no round
    recorded, play = [], wide.world.play
    monkeypatch.setattr(wide.world, "play", lambda batch: recorded.append(played := play(batch)) or played)
    policy = rrl.train(wide, tmp_path / "run", algorithm=algorithm, steps=600)
    assert max(played.examples.rows for played in recorded) <= ROWS + ACTIONS
    assert policy.summary["report"]["players"]["policy"]["mean_steps"] == 1


def test_train_says_when_its_budget_shrinks(wide, tmp_path):
    done = command("train", "--config", wide.config.path, "--algorithm", "q-rrl", "--out", tmp_path / "run")
    assert f"about {ACTIONS} legal actions, so the budget is only {ROWS // ACTIONS} decisions" in done.stderr
