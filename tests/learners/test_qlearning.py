"""The Q-learners against the report's tables, and their variations."""

from collections import Counter
from itertools import combinations_with_replacement, product
from random import Random

import numpy as np
import pytest
from harness import stock_values
from learner_runs import Run, learn, optimal_rate

from rrl.config.qlearning import QLearningSettings
from rrl.experience.action_scaling import reweigh_actions
from rrl.experience.generate import generate
from rrl.learners.qlearning.exploration import scheduled, with_bonus
from rrl.learners.qlearning.table import Entry, Table
from rrl.logic.example_file import write_examples
from rrl.logic.tree import Node, Tree
from rrl.native.choice import Strategy
from rrl.native.examples import ENDED, Examples
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.trees.rows import all_rows, chosen_rows
from rrl.worlds.world import Batch, Exploration

TABLE_2_1 = {
    "s1": {"down": 72.9, "right": 90},
    "s2": {"down": 81, "right": 100, "left": 81},
    "s4": {"up": 81, "right": 81},
    "s5": {"up": 90, "right": 90, "left": 72.9},
    "s6": {"up": 100, "left": 81},
}


def grid_values(run: Run, cell: str) -> dict[str, float]:
    examples = Examples()
    examples.add([("at", cell)], [("move", way) for way in TABLE_2_1[cell]])
    values = run.learner.problem.predictor.values([run.tree], examples, all_rows(examples))
    return dict(zip(TABLE_2_1[cell], values, strict=True))


@pytest.mark.parametrize("algorithm", ["tabular", "q-rrl"])
def test_the_grid_gives_table_2_1(algorithm: str) -> None:
    run = learn("grid.cfg", algorithm, 2000)
    for cell, values in TABLE_2_1.items():
        assert grid_values(run, cell) == pytest.approx(values)


def test_the_report_s_step_sizes_approach_the_solved_values() -> None:
    def value(steps: int, slip: float, rule: str) -> float:
        run = learn("grid.cfg", "tabular", steps, {"parameters.slip": slip, "qlearning.step_size": rule})
        return grid_values(run, "s6")["up"]

    assert value(2000, 0, "replace") == 100
    assert 90 < (solved := value(10_000, 0.5, "auto")) < 97
    assert value(10_000, 0.5, "visits") == pytest.approx(solved, abs=2)


def test_a_table_s_policy_gives_its_values_and_no_others(tmp_path) -> None:
    states = [list(facts) for size in range(4) for facts in combinations_with_replacement(["a", "b", ("c", 1)], size)]
    cases, random = list(product(states, ["go", "stay"])), Random(0)
    problem, examples, policy = Problem.load("grid.cfg"), Examples(), tmp_path / "policy.pl"
    for facts, action in cases:
        examples.add(random.sample(facts, len(facts)), [action], qvalue=7)
    for _ in range(10):
        table, values = Table(), [random.choice([None, None, 0, -1 - at, 1 + at]) for at in range(len(cases))]
        for (facts, action), value in zip(cases, values, strict=True):
            if value is not None:
                table.entries[tuple(sorted(map(table.name, facts))), table.name(action)] = Entry(value, 1)
        problem.save_policy(table.tree(with_zeros=False), policy)
        expected = [value or 0 for value in values]
        assert (
            list(problem.predictor.values(problem.player(policy).policy.trees, examples, all_rows(examples)))
            == expected
        )
    write_examples(tmp_path / "examples.txt", examples, "")
    stock = stock_values(problem.config.problem.knowledge, policy, tmp_path / "examples.txt")
    assert list(map(float, stock)) == expected


def test_25_random_episodes_on_three_blocks_give_table_4_6() -> None:
    settings = {"exploration.k": 1, "learning.goal_examples": "yes", "qlearning.episodes": 25, "qlearning.rounds": 25}
    run = learn("blocks-3.cfg", "q-rrl", None, settings)
    assert (len(run.rounds), run.rounds[-1]["examples"]) == (25, 29)
    examples = generate(run.learner.workers, episodes=300).examples
    rows, exact = chosen_rows(examples)
    assert {round(value, 6) for value in exact} == {0, 0.729, 0.81, 0.9, 1}
    assert run.learner.problem.predictor.values([run.tree], examples, rows) == pytest.approx(exact)
    assert optimal_rate("blocks-3.cfg", run.tree, 3) == 1


@pytest.mark.parametrize(("algorithm", "config"), [("p-rrl", "blocks.cfg"), ("p-tg", "blocks-stack.cfg")])
@pytest.mark.slow
def test_p_trees_carry_over_to_twenty_blocks(algorithm: str, config: str) -> None:
    assert optimal_rate(config, learn(config, algorithm, 20_000).tree, 20) >= 0.95


@pytest.mark.parametrize(("schedule", "middle"), [("linear", 0.505), ("exponential", 0.1)])
def test_schedules_run_from_random_play_to_the_setting(schedule: str, middle: float) -> None:
    final = Exploration(Strategy.EPSILON, 0.01)
    assert [scheduled(final, schedule, at).amount for at in (0, 0.5, 1)] == pytest.approx([1, middle, 0.01])
    assert scheduled(final, "constant", 0) == final


def test_only_intervals_prefer_the_leaf_that_varies() -> None:
    tree = Tree((), (Node(1, 200, (("p",),), 1, 2), Node(1, 100, sums=(100, 0)), Node(1, 100, sums=(100, 50))))
    _, steady, varied = with_bonus(tree, QLearningSettings(bonus="interval")).nodes
    assert varied.value > steady.value > 1
    _, steady, varied = with_bonus(tree, QLearningSettings(bonus="optimism")).nodes
    assert varied.value == steady.value > 1


@pytest.mark.parametrize("bonus", ["optimism", "interval"])
def test_a_bonus_makes_a_greedy_player_try_everything(bonus: str) -> None:
    def tried(bonus: str) -> object:
        settings: dict[str, object] = {
            "exploration.strategy": "greedy",
            "qlearning.bonus": bonus,
            "qlearning.rounds": 200,
        }
        return learn("blocks-3.cfg", "tabular", 1200, settings).rounds[-1]["examples"]

    assert tried(bonus) == 25 != tried("none")


def test_actions_can_be_scaled_or_dropped() -> None:
    examples = Examples()
    examples.add([], ["pass", ("move", "a"), "rest"])
    settings = QLearningSettings(drop_actions=("rest",), scale_actions=("pass",))
    rows, values = reweigh_actions(settings, examples, all_rows(examples), [1, 1, 1])
    assert (list(rows), list(values)) == ([0, 1], [0.5, 1])
    assert list(reweigh_actions(settings, examples, all_rows(examples), [-1, -1, -1])[1]) == [-1.5, -1]


@pytest.mark.parametrize(("next_state", "new_marks"), [("action", 1), ("decision", 2)])
def test_the_next_state_comes_before_or_after_the_reply(next_state: str, new_marks: int) -> None:
    workers = Workers(Problem.load("tictactoe.cfg", {"learning.next_state": next_state}))
    examples = workers.problem.world.play(Batch(0, episodes=20, record="all")).examples
    successors, legal = examples.column("successor"), np.diff(examples.column("row_start"))
    played = [at for at, row in enumerate(examples.column("chosen")) if row >= 0]
    assert {legal[at] - legal[successors[at]] for at in played if successors[at] >= 0} == {new_marks}
    # Either way, both players learn how each game ended.
    assert Counter(successors[at] for at in played)[ENDED] == 40
