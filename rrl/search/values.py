"""The optimal Q values of a graph of states: by value iteration, and for two teams by minimax."""

from collections.abc import Iterator

import numpy as np

from rrl.native.bellman import action_values
from rrl.search.graph import StateGraph
from rrl.trees.arrays import Floats, Ints

_MOST_REPLIES = 200  # rounds of strategy iteration; it takes about as many as a game has moves
_MOST_BACKUPS, _STEP = 3e8, 2000  # a step's fixed cost is that of so many backups
_LONGEST_GAME = 200  # moves, beyond which a game is taken to have cycles


def q_values(graph: StateGraph, rewards: Floats, discount: float) -> Floats:
    """Each row's value to the team that takes it. `rewards` are team 0's, by edge.

    A state that was not expanded is taken to pay the least reward for ever, so there a value is a lower bound.
    """
    if graph.is_frontier.any():
        rewards = rewards + graph.is_frontier[graph.targets] * min(rewards.min(), 0) * discount / (1 - discount)
    owner = graph.decisions.owner
    if graph.teams == 1:
        return np.asarray(action_values(owner, graph.edge_rows, rewards, graph.targets, discount, graph.chances))
    # Strategy iteration (Hoffman and Karp, 1966): team 0 replies to fixed moves of team 1, which then changes those.
    signs = np.where(graph.row_teams == 0, 1.0, -1.0)
    moves, tolerance = graph.decisions.starts, 1e-12 * np.abs(rewards).max()
    for _ in range(_MOST_REPLIES):
        allowed = (signs > 0) | (graph.decisions.rows == moves[owner])
        edges, places = allowed[graph.edge_rows], (np.cumsum(allowed) - 1).astype(np.int32)
        transitions = places[graph.edge_rows[edges]], rewards[edges], graph.targets[edges]
        values = np.full(len(graph.states), -np.inf)
        np.maximum.at(
            values, owner[allowed], action_values(owner[allowed], *transitions, discount, graph.chances[edges])
        )
        values[np.isinf(values)] = 0
        own: Floats = signs * graph.mean_by_row(rewards + discount * values[graph.targets])
        short = graph.decisions.greatest(own) - own
        stale = (short[moves] > tolerance) & (signs[moves] < 0)
        if not stale.any():
            break
        moves = np.where(stale, np.lexsort((short, owner))[graph.decisions.starts], moves)
    return own


def best_within(graph: StateGraph, rewards: Floats, limits: Ints) -> float | None:
    """The most that one team can expect within its starts' limits, if it could count steps. None if that takes long."""
    waiting, values, total = dict(graph.starts_by_limit(limits)), np.zeros(len(graph.states)), 0.0
    for steps, (_, values) in enumerate(_backward(graph, rewards, max(waiting), 1.0), 1):
        if steps * (len(rewards) + _STEP) > _MOST_BACKUPS:
            return None
        if steps in waiting:
            total += float((waiting.pop(steps) * values).sum())
    return total + sum(float((starts * values).sum()) for starts in waiting.values())  # the values had settled


def timed_q_values(graph: StateGraph, rewards: Floats, limits: Ints, discount: float) -> Floats:
    """Each row's value to one team, given the most steps that can be left on reaching its state."""
    sources = graph.decisions.owner[graph.edge_rows]
    left, before = np.where(graph.starts > 0, limits, 1), None
    while before is None or (left != before).any():
        before = left.copy()
        np.maximum.at(left, graph.targets, before[sources] - 1)
    left, timed = left[graph.decisions.owner], np.zeros(len(graph.decisions.rows))
    for steps, (q, _) in enumerate(_backward(graph, rewards, int(left.max()), discount), 1):
        timed = np.where(left >= steps, q, timed)
    return timed


def _backward(graph: StateGraph, rewards: Floats, horizon: int, discount: float) -> Iterator[tuple[Floats, Floats]]:
    """The values of rows and of states with 1, 2, ... steps left, until they no longer change."""
    values, paid = np.zeros(len(graph.states)), graph.mean_by_row(rewards)
    for _ in range(horizon):
        q, before = paid + discount * graph.mean_by_row(values[graph.targets]), values
        values = np.zeros_like(before)
        values[: len(graph.examples)] = np.maximum.reduceat(q, graph.decisions.starts)
        yield q, values
        if (np.abs(values - before) <= 1e-13 * np.abs(values)).all():
            return


def always_ends(graph: StateGraph, steps: int = _LONGEST_GAME) -> bool:
    """Whether every episode is over within so many steps, whatever is played."""
    return not graph.visits(graph.random, 1.0, min(steps, _LONGEST_GAME), 0.0).unfinished
