"""The expanded states of a search as arrays, and where a policy leads among them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rrl.experience.decisions import Decisions
from rrl.native.examples import Examples
from rrl.native.visits import expected_visits
from rrl.search.explorer import Explorer, Start
from rrl.trees.arrays import Floats, Ints


class Visits(NamedTuple):
    """How often each state is expected to come up, and the share of episodes that have not ended by then."""

    by_state: Floats
    unfinished: float


class StateGraph:
    """All that some starts reach among the expanded states. A row is an action of a state, and an edge an outcome.

    The states that have rows come first, and are the decisions of `examples`.
    """

    def __init__(self, explorer: Explorer, starts: Sequence[Start]) -> None:
        reached = list(dict.fromkeys(start.state for start in starts))
        known = set(reached)
        for number in reached:
            new = [child for child in dict.fromkeys(explorer.children(number)) if child not in known]
            known.update(new)
            reached += new
        self.numbers = sorted(reached, key=lambda state: state not in explorer.expanded)  # in the state space
        places = {number: place for place, number in enumerate(self.numbers)}
        self.states = [explorer.space.states[number] for number in self.numbers]
        by_state = [explorer.expanded.get(number, []) for number in self.numbers]
        by_row = [outcomes for actions in by_state for outcomes in actions]
        edges = [edge for outcomes in by_row for edge in outcomes]
        self.row_starts, self.edge_starts = _starts(by_state), _starts(by_row)
        self.targets: Ints = np.array([places[edge.state] for edge in edges], dtype=np.int32)
        self.chances: Floats = np.array([edge.chance for edge in edges])
        self.rewards: Floats = np.array([edge.rewards[0] for edge in edges])  # of team 0
        self.edge_rows: Ints = np.repeat(np.arange(len(by_row), dtype=np.int32), np.diff(self.edge_starts))
        self.teams = max([len(edge.rewards) for edge in edges] + [state.team + 1 for state in self.states])
        self.is_zero_sum = all(len(edge.rewards) == 2 and edge.rewards[0] == -edge.rewards[1] for edge in edges)
        self.starts: Floats = np.bincount(
            [places[start.state] for start in starts], [start.draws for start in starts], len(self.states)
        ) / sum(start.draws for start in starts)
        self.start_sizes: Ints = np.zeros(len(self.states), dtype=np.int32)  # in facts, and 0 for other states
        self.start_sizes[[places[start.state] for start in starts]] = [start.size for start in starts]
        self.is_exact, self.agents = explorer.space.is_exact, max(state.agents for state in self.states)
        self.examples = Examples()
        for state, actions in zip(self.states, by_state, strict=True):
            if actions:
                self.examples.add(state.facts, state.actions)
        self.decisions = Decisions(self.examples)
        self.row_teams: Ints = np.array([state.team for state in self.states], dtype=np.int32)[self.decisions.owner]
        self.is_frontier = np.array([bool(state.actions) for state in self.states]) & (np.diff(self.row_starts) == 0)

    @cached_property
    def random(self) -> Floats:
        """By row, the probability that random play takes it."""
        return self.decisions.evenly(self.decisions.rows >= 0)

    def mean_by_row(self, by_edge: Floats) -> Floats:
        return np.bincount(self.edge_rows, self.chances * by_edge)

    def visits(self, taken: Floats, discount: float, limits: Ints | int, negligible: float = 1e-9) -> Visits:
        """Under the policy that takes each row with this probability. `limits` on steps may differ by start."""
        arrays = self.row_starts, self.edge_starts, self.targets, self.chances
        by_state, unfinished = np.zeros(len(self.states)), 0.0
        for limit, starts in self.starts_by_limit(limits):
            visits, moving = expected_visits(*arrays, taken, starts, discount, limit, negligible * starts.sum())
            by_state, unfinished = by_state + visits, unfinished + moving
        return Visits(by_state, unfinished)

    def starts_by_limit(self, limits: Ints | int) -> list[tuple[int, Floats]]:
        """Each limit, the least first, with the chances of the starts that have it."""
        if isinstance(limits, int):
            return [(limits, self.starts)]
        return [(limit, self.starts * (limits == limit)) for limit in np.unique(limits[self.starts > 0]).tolist()]


def _starts(groups: Sequence[Sequence[object]]) -> Ints:
    return np.cumsum([0, *map(len, groups)], dtype=np.int32)
