import re
from functools import cache

import pytest
from harness import CONFIG, rrl, write_files

from rrl.experience.generate import generate
from rrl.induction.induce import induce
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem

BIAS = "begin(types)\nT\nend(types)\nbegin(tests)\nat(#T)\naction(#T)\nend(tests)\n"


def played(folder, knowledge, settings=None, episodes=200):
    write_files(folder, {"world.cfg": CONFIG, "world.pl": knowledge, "world.bias": BIAS})
    return generate(Workers(Problem.load(folder / "world.cfg", settings)), episodes=episodes)


def q_table(examples):
    table = {}
    for decision, (row, value) in enumerate(zip(examples.column("chosen"), examples.column("qvalue"), strict=True)):
        if row >= 0:
            assert table.setdefault((frozenset(examples.facts(decision)), examples.action(row)), value) == value
    return table


def by_place(examples):
    return {(next(iter(facts))[1], action): value for (facts, action), value in q_table(examples).items()}


def exact_blocks_q(facts, action):
    def moved(below, block, onto):
        return frozenset({**dict(below), block: onto}.items())

    @cache
    def value(below, steps):
        if ("a", "b") in below:
            return 1.0
        tops = {"a", "b", "c"} - {lower for _, lower in below}
        moves = [(x, y) for x in tops for y in [*tops, "floor"] if x != y and (x, y) not in below]
        return 0.9 * max(value(moved(below, *move), steps - 1) for move in moves) if steps else 0.0

    return value(moved([fact[1:] for fact in facts if fact[0] == "on"], *action[1:]), 5)


def test_three_blocks_give_the_exact_q_function():
    problem = Problem.load("blocks-3.cfg")
    examples = generate(Workers(problem), episodes=300).examples
    table = q_table(examples)
    assert len(table) == 25
    assert table == pytest.approx({pair: exact_blocks_q(*pair) for pair in table})
    assert induce(problem, examples, target="q").summary["rmse"] == pytest.approx(0, abs=1e-9)


def test_random_successors_are_averaged(tmp_path):
    knowledge = """initial_state([at(start)]). goal([at(won)]). failure([at(lost)]). pre(_, bet).
        delta(_, bet, [at(X)]) :- ( random(4) =:= 0 -> X = won ; X = lost )."""
    outcomes, examples = played(tmp_path, knowledge, episodes=2000)
    wins = sum(outcome.result == "win" for outcome in outcomes) / 2000
    assert by_place(examples) == {("start", "bet"): pytest.approx(wins)}
    assert wins == pytest.approx(0.25, abs=0.04)


ENDLESS = "initial_state([at(home)]). pre(_, stay). delta(S, _, S). reward(_, _, _, 1)."


def test_a_time_limit_is_not_an_end(tmp_path):
    examples = played(tmp_path, ENDLESS, {"problem.max_steps": 3}).examples
    assert by_place(examples) == {("home", "stay"): pytest.approx(10)}


def test_a_problem_can_make_the_limit_an_end(tmp_path):
    examples = played(tmp_path, ENDLESS + " at_limit(_, 5).", {"problem.max_steps": 1}).examples
    assert by_place(examples) == {("home", "stay"): pytest.approx(6)}


def test_the_short_reward_rule_sees_the_action(tmp_path):
    knowledge = """initial_state([at(0)]). goal([at(1)]). pre(_, stay). pre(_, go). pre(_, go).
        delta(S, stay, S). delta(_, go, [at(1)]). r(0.5, E) :- action(go, E)."""
    examples = played(tmp_path, knowledge).examples
    assert by_place(examples) == pytest.approx({(0, "go"): 0.5, (0, "stay"): 0.45})
    assert set(examples.column("probability")) == {0.5}


@pytest.mark.parametrize(
    ("settings", "odds"),
    [
        (["strategy=greedy"], [1, 0]),
        (["strategy=random"], None),
        (["strategy=epsilon", "epsilon=0.2"], [0.9, 0.1]),
        (["strategy=boltzmann", "temperature=2"], [0.731059, 0.268941]),
        (["strategy=k", "k=0.25"], [0.8, 0.2]),
    ],
)
def test_exploration_gives_the_stated_odds(tmp_path, monkeypatch, settings, odds):
    monkeypatch.chdir(tmp_path)
    knowledge = "initial_state([at(0)]). goal([at(1)]). pre(_, go). pre(_, stay). delta(_, _, [at(1)])."
    policy = "q(1, 1, E) :- action_stay(E), !.\nq(3, 1, _).\n"
    write_files(tmp_path, {"world.cfg": CONFIG, "world.pl": knowledge, "world.bias": BIAS, "policy.pl": policy})
    options = [word for setting in settings for word in ("--set", f"exploration.{setting}")]
    rrl("generate", "--config", "world.cfg", "--policy", "policy.pl", "--episodes", 2000, "--jobs", 1, *options)
    text = (tmp_path / "examples.txt").read_text()
    assert set(re.findall(r"rrl_probabilities\(\[(.*?)\]", text)) == ({",".join(map(str, odds))} if odds else set())
    assert text.count("action(go)") / 2000 == pytest.approx(odds[0] if odds else 0.5, abs=0.04)


def test_an_outcome_counts_though_its_successor_was_never_tried(tmp_path):
    gamble = """initial_state([at(start)]). pre(_, gamble). goal([at(won)]).
        delta(_, _, [at(Place)]) :- ( maybe(0.1) -> Place = won ; Place = pit ).
        reward(_, _, [at(won)], 1). reward(_, _, [at(pit)], -1)."""
    examples = played(tmp_path, gamble, {"problem.max_steps": 1, "learning.discount": 0.01}, 1000).examples
    assert by_place(examples) == {("start", "gamble"): pytest.approx(-0.8, abs=0.07)}


def test_with_no_discount_a_cut_episode_costs_as_much_as_another_episode(tmp_path):
    endless = "initial_state([at(0)]). pre(_, go). delta([at(N)], _, [at(M)]) :- M is N + 1. reward(_, _, _, -1)."
    examples = played(tmp_path, endless, {"problem.max_steps": 5, "learning.discount": 1}, 2).examples
    assert by_place(examples) == {(place, "go"): place - 10 for place in range(5)}
