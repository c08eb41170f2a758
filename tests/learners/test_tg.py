"""TG on streams whose right tree is known."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from rrl.config.qlearning import TgSettings
from rrl.experience.evaluate import evaluate
from rrl.experience.generate import generate
from rrl.logic.leaves import P_LABELS
from rrl.native.examples import Examples
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import chosen_rows
from rrl.trees.tg import Stream, Tg, grow_stream


def played(config: str, decisions: int, **problem_keys: object) -> tuple[Problem, TreeLearner, Examples]:
    settings = {"generate.decisions": decisions, **{f"problem.{key}": value for key, value in problem_keys.items()}}
    problem = Problem.load(config, settings)
    return problem, TreeLearner(problem.language, problem.config.induction), generate(Workers(problem)).examples


def test_it_finds_the_exact_q_function_and_a_class() -> None:
    problem, tree_learner, examples = played("blocks-3.cfg", 5000)
    rows, values = chosen_rows(examples)
    tree = grow_stream(tree_learner, TgSettings(), examples, rows, values)
    assert problem.predictor.values([tree], examples, rows) == pytest.approx(values)
    wins = [value == 1 for value in values]
    tree = grow_stream(tree_learner, TgSettings(), examples, rows, wins, P_LABELS)
    assert (tree.leaves, list(problem.predictor.values([tree], examples, rows))) == (2, wins)


def test_it_waits_for_a_sample_and_keeps_to_limits() -> None:
    _, tree_learner, examples = played("blocks.cfg", 2000)
    rows, values = chosen_rows(examples)
    wins = np.equal(values, 1).astype(float)
    assert grow_stream(tree_learner, TgSettings(min_sample=1000), examples, rows[:999], wins[:999]).leaves == 1
    assert grow_stream(tree_learner, TgSettings(), examples, rows[:999], wins[:999]).leaves == 2
    shallow, small = (
        replace(tree_learner, settings=replace(tree_learner.settings, **{key: 3}))
        for key in ("max_depth", "max_leaves")
    )
    assert grow_stream(shallow, TgSettings(), examples, rows, values).depth == 3
    assert grow_stream(small, TgSettings(), examples, rows, values).leaves == 3


def test_it_finds_thresholds_for_tests_that_need_their_inputs() -> None:
    _, tree_learner, examples = played("tictactoe.cfg", 3000)
    tree = grow_stream(tree_learner, TgSettings(), examples, *chosen_rows(examples))
    assert any(node.test and node.test[-1][0] in (">=", "<") for node in tree.nodes)


@pytest.mark.parametrize("undo", [True, False])
def test_a_full_tree_follows_a_new_target_only_by_undoing(undo: bool) -> None:
    problem, tree_learner, examples = played("blocks-3.cfg", 2000)
    rows, values = chosen_rows(examples)
    tg = Tg(
        replace(tree_learner, settings=replace(tree_learner.settings, max_leaves=2)), TgSettings(undo=undo), Stream()
    )
    tg.learn(examples, rows, np.equal(values, 1).astype(float))
    to_floor = np.array([float(examples.action(row)[2] == "floor") for row in rows])
    tg.learn(examples, rows, to_floor)
    right = np.allclose(problem.predictor.values([tg.tree()], examples, rows), to_floor)
    assert (tg.stream.undone > 0, right) == (undo, undo)


def test_its_state_stops_growing_and_it_plays_the_new_goal() -> None:
    _, tree_learner, stacking = played("blocks-stack.cfg", 5000)
    second, _, unstacking = played("blocks-stack.cfg", 5000, goal="unstack", max_steps=100)
    tg, sizes = Tg(tree_learner, TgSettings(), Stream()), []
    for examples in [stacking] + [unstacking] * 9:
        tg.learn(examples, *chosen_rows(examples))
        sizes.append(len(pickle.dumps(tg.stream)))
    assert sizes[-1] < 1.5 * sizes[1]
    assert evaluate(Workers(second), tg.tree(), episodes=50)["optimal_rate"] == 1
