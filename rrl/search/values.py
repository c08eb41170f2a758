"""The optimal Q values of a graph of states: by value iteration, and for two teams by minimax."""

import numpy as np

from rrl.experience.decisions import Floats
from rrl.native.bellman import action_values
from rrl.search.graph import StateGraph

_MOST_REPLIES = 200  # rounds of strategy iteration; it takes about as many as a game has moves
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


def always_ends(graph: StateGraph) -> bool:
    """Whether no state can come up twice."""
    return not graph.visits(graph.evenly(graph.decisions.rows >= 0), 1.0, _LONGEST_GAME, 0.0).unfinished
