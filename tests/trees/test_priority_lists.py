"""The search for rules against a naive one, their features against the predictor, and how lists are shown."""

from itertools import combinations

import numpy as np
import pytest
from harness import ROOT, rrl, stock_values
from hypothesis import given, settings
from hypothesis import strategies as st
from small_problem import problem_with

import rrl as package
from rrl.logic.priority_list import is_priority_list, list_tree
from rrl.native.examples import Examples
from rrl.native.rules import RuleSearch
from rrl.trees.features import feature_tables, packed, unpacked
from rrl.trees.rows import all_rows

PRICE = 0.01


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 90), st.sampled_from([1, 3, 30]), st.integers(1, 2))
def test_a_wide_beam_finds_the_best_rule(seed, rows, caution, depth):
    chance = np.random.default_rng(seed)
    flags, regrets = chance.random((4, rows)) < 0.4, chance.choice([0, 0, 0.3, 1.0], rows)
    states = np.unique(np.sort(chance.integers(0, 12, rows)), return_inverse=True)[1].astype(np.int32)
    weights, fallbacks, sizes = chance.choice([0, 1, 2.5], 12), chance.random(12), np.ones(8)

    def worth(conditions):
        matches = [all(flags[one // 2, row] != one % 2 for one in conditions) for row in range(rows)]
        own = {state: regrets[(states == state) & matches] for state in set(states)}
        gains = (weights[at] * (fallbacks[at] - caution * found.mean()) for at, found in own.items() if len(found))
        return sum(gains) - PRICE * len(conditions)

    best = max(worth(rule) for count in range(depth + 1) for rule in combinations(range(8), count))
    search = RuleSearch(packed(flags), states, regrets)
    found = search.best(weights, fallbacks, sizes, np.ones(8, np.uint8), caution, PRICE, 0, 8, depth)
    if best < 1e-9:
        assert found is None or found[0] < 1e-9
    else:
        assert (found[0], worth(found[1])) == pytest.approx((best, best))


def check_features(problem, examples):
    """Any two conditions together hold just where the predictor says that their rule does."""
    rows, chance = np.asarray(all_rows(examples)), np.random.default_rng(0)
    tables = feature_tables(problem.language, examples, rows, 64, 2e6)
    for table in tables:
        flags = unpacked(table.columns, len(table.rows))
        assert len(flags) == len({one.tobytes() for one in [*flags, *(1 - flags)]}) / 2
        for chosen in chance.integers(0, len(table.conditions), (25, 2)).tolist() if len(flags) else ():
            tree = list_tree(problem.language.bias.root, [table.body(chosen)])
            holds = np.flatnonzero(problem.predictor.values([tree], examples, rows))
            assert holds.tolist() == table.rows[np.all([flags[at // 2] != at % 2 for at in chosen], axis=0)].tolist()
    return tables


@pytest.mark.parametrize("config", ["blocks", "delivery", "tictactoe", "garden"])
def test_features_are_what_their_tests_give(config):
    problem = package.load(config)
    examples = package.generate(problem, episodes=12)
    tables = check_features(problem, examples.take(range(0, len(examples), len(examples) // 60 + 1)))
    assert max(len(condition.literals) for table in tables for condition in table.conditions) >= 3


def test_features_do_not_share_a_root_variable_that_has_several_values(tmp_path):
    problem = problem_with(tmp_path, "", "red(+O)\nround(+O)\nsize(+O,#N)", "begin(root)\nthing(O-Thing)\nend(root)")
    examples, chance = Examples(), np.random.default_rng(0)
    for _ in range(80):
        facts = [(name, thing) for thing in "ab" for name in ("red", "round") if chance.random() < 0.5]
        sizes = [("size", thing, int(chance.integers(4))) for thing in "ab"]
        examples.add([("thing", "a"), ("thing", "b"), *facts, *sizes], ["go"])
    [table] = check_features(problem, examples)
    assert len(table.columns) > 5


def test_a_list_is_shown_as_ranked_rules_and_means_the_same_in_stock_prolog(tmp_path):
    problem = package.load("blocks.cfg")
    (tmp_path / "hand.pl").write_text(
        """q(3) :- goal_on(A, _), action_move(X, Y), equal(Y, floor), \\+ (above(Z, A), \\+ equal(Z, X)), !.
        q(2) :- goal_on(_, _), action_move(_, Y), equal(Y, floor), !.
        q(1) :- goal_on(A, B), action_move(_, _), action_move(A, B), !.
        q(0) :- goal_on(_, _), action_move(_, _)."""
    )
    policy = package.load_policy(tmp_path / "hand.pl", problem)
    assert str(policy).splitlines()[2:] == ["2. equal(Onto,floor)", "3. action_move(Top,Base)", "4. any other action"]
    policy.save(tmp_path / "policy.pl")
    assert is_priority_list(package.load_policy(tmp_path / "policy.pl").tree)
    for form in ("svg", "dot"):
        drawn = rrl("show", tmp_path / "policy.pl", "--format", form).stdout
        assert drawn.count("equal(Onto,floor)") == 2 and "rule 4" in drawn
    assert ", by rule " in package.explain(policy)
    examples = package.generate(problem, episodes=3, output=tmp_path / "examples.txt")
    stock = stock_values(ROOT / "problems/blocks/blocks.pl", tmp_path / "policy.pl", tmp_path / "examples.txt")
    chosen = np.asarray(examples.column("chosen"))
    assert list(map(float, stock)) == list(problem.predictor.values([policy.tree], examples, chosen[chosen >= 0]))
