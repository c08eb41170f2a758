"""The outcomes that a table's actions were seen to have, and the Q values that follow from them."""

from collections import Counter

import numpy as np

from rrl.learners.qlearning.table import Key, Pair, Table
from rrl.native.bellman import action_values

Outcome = tuple[float, Key | None]  # a reward, and the next state unless the episode ended
Outcomes = dict[Pair, dict[Outcome, int]]  # how often each was seen


def solve(table: Table, outcomes: Outcomes, choices: dict[Key, int], discount: float) -> None:
    """Set the values to the solution of Bellman's equation, given each state's number of legal actions."""
    numbers = {state: number for number, state in enumerate(choices | {state: 0 for state, _ in table.entries})}
    tried = Counter(state for state, _ in table.entries)
    # An entry from a checkpoint without outcomes keeps its value, and an action that was never tried is worth 0.
    pairs = [(pair[0], outcomes.get(pair) or {(entry.q, None): 1}) for pair, entry in table.entries.items()]
    pairs += [(state, {(0.0, None): 1}) for state, count in choices.items() if tried[state] < count]
    if not pairs:
        return
    seen = [
        (pair, reward, -1 if following is None else numbers[following], count)
        for pair, (_, own) in enumerate(pairs)
        for (reward, following), count in own.items()
    ]
    *columns, counts = zip(*seen, strict=True)
    owners, rewards, successors = (np.repeat(np.array(c, kind), counts) for c, kind in zip(columns, "idi", strict=True))
    states = np.array([numbers[state] for state, _ in pairs], np.int32)
    q = np.asarray(action_values(states, owners, rewards, successors, discount))
    values = np.append(np.full(len(numbers), -np.inf), 0)  # the last stands for the end of an episode
    np.maximum.at(values, states, q)
    errors = rewards + discount * np.nan_to_num(values, neginf=0)[successors] - q[owners]
    for entry, value, squares in zip(table.entries.values(), q, np.bincount(owners, errors**2), strict=False):
        entry.q, entry.squares = float(value), float(squares)
