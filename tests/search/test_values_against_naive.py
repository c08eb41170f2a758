"""Value iteration, minimax and expected visits on random graphs, against plain loops; and the search for starts."""

from contextlib import closing
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_problem import problem_with_rules

from rrl.search.explorer import Explorer, Limits, Start
from rrl.search.graph import StateGraph
from rrl.search.values import best_within, q_values
from rrl.worlds.world import Outcome, State, Successor

DISCOUNT = 0.8


@st.composite
def spaces(draw):
    """The last state is the end."""
    count, teams = draw(st.integers(1, 6)), draw(st.integers(1, 2))
    outcome = st.tuples(st.integers(1, 3), st.integers(0, count), st.integers(-3, 3))
    actions = st.lists(st.lists(outcome, min_size=1, max_size=3), min_size=1, max_size=3)
    moves, states = [], []
    for number, own in enumerate(draw(st.lists(actions, min_size=count, max_size=count))):
        moves.append(
            [
                [Successor(w / sum(one[0] for one in ends), to, [float(r), -r][:teams]) for w, to, r in ends]
                for ends in own
            ]
        )
        states.append(State([("at", number)], list(range(len(own))), None, draw(st.integers(0, teams - 1))))
    states.append(State([], [], Outcome("goal", "win", 0, 0)))
    return SimpleNamespace(
        states=states, size=count, transitions=0, is_exact=True, successors=lambda asked, _: [moves[n] for n in asked]
    )


def graph_of(space):
    explorer, starts = Explorer(space, Limits(100, 10**6, 10**6, 1000)), [Start(1, 0, 1)]
    assert explorer.enumerated(starts) == starts
    return explorer, StateGraph(explorer, starts)


def test_starts_among_the_enumerated_states_are_all_found(tmp_path):
    rules = """initial_state([at(N)]) :- random_between(1, 3000, N).
        pre(_, go). delta([at(N)], go, [at(M)]) :- M is N mod 3000 + 1."""
    with closing(problem_with_rules(tmp_path, rules).world.simulator.space()) as space:
        explorer = Explorer(space, Limits(10_000, 10**6, 10**6, 10_000))
        starts = explorer.enumerated(explorer.draw_starts(0))
        assert len(starts) < 1000 and len(explorer.further_starts(starts, 0)) > 2990


@settings(max_examples=60, derandomize=True, deadline=None)
@given(spaces())
def test_q_values(space):
    explorer, graph = graph_of(space)
    values = dict.fromkeys(range(len(space.states)), 0.0)

    def q(state):
        return [
            sum(one.chance * (one.rewards[0] + DISCOUNT * values[one.state]) for one in ends)
            for ends in explorer.expanded[state]
        ]

    for _ in range(120):
        values |= {state: (min if space.states[state].team else max)(q(state)) for state in explorer.expanded}
    deciding = graph.numbers[: len(graph.examples)]
    expected = [-value if space.states[state].team else value for state in deciding for value in q(state)]
    assert q_values(graph, graph.rewards, DISCOUNT) == pytest.approx(expected, abs=1e-8)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(spaces(), st.integers(1, 6))
def test_visits_of_random_play(space, horizon):
    explorer, graph = graph_of(space)
    now, visits = {0: 1.0}, np.zeros(len(space.states))
    for _ in range(horizon):
        following = dict.fromkeys(range(len(space.states)), 0.0)
        for state, weight in now.items():
            visits[state] += weight
            for ends in explorer.expanded.get(state, ()):
                for one in ends:
                    following[one.state] += DISCOUNT * weight * one.chance / len(explorer.expanded[state])
        visits[-1] += following.pop(len(space.states) - 1)
        now = following
    found = graph.visits(graph.decisions.evenly(graph.decisions.rows >= 0), DISCOUNT, horizon, 0)
    assert found.by_state == pytest.approx(visits[graph.numbers])
    assert found.unfinished == pytest.approx(sum(now.values()))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(spaces(), st.integers(1, 6), st.integers(1, 6))
def test_the_best_within_each_start_s_own_limit(space, first, second):
    explorer, last = Explorer(space, Limits(100, 10**6, 10**6, 1000)), len(space.states) - 2
    limits = {0: first, last: second}
    graph = StateGraph(explorer, explorer.enumerated([Start(1, state, 1) for state in limits]))

    @cache
    def best(state, left):
        actions = explorer.expanded.get(state, ()) if left else ()
        worths = (sum(one.chance * (one.rewards[0] + best(one.state, left - 1)) for one in ends) for ends in actions)
        return max(worths, default=0)

    by_state = np.array([limits.get(number, 0) for number in graph.numbers], dtype=np.int32)
    expected = np.mean([best(state, limit) for state, limit in limits.items()])
    assert best_within(graph, graph.rewards, by_state) == pytest.approx(expected, abs=1e-9)
