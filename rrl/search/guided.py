"""A best-first search for the goal of a deterministic problem, guided by a policy."""

import heapq
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rrl.errors import InputError
from rrl.logic.terms import Term, spell
from rrl.search.novelty import Lack, Novelty, lack_of
from rrl.worlds.world import State, StateSpace

MOST_CELLS = 8_000_000  # facts and legal actions of all states together
_CELLS_A_STATE = 20  # what a state takes besides those
_AT_ONCE = (1, 7)  # moves in one question: from the policy's queue, and from the other


def not_deterministic(evidence: str) -> InputError:
    return InputError(f"search needs a deterministic problem, but {evidence}; leave out --search")


class Found(NamedTuple):
    """A plan, or why there is none: `time`, `memory`, `limit` (on steps), or `exhausted`, which proves it."""

    plan: list[Term] | None
    states: int
    reason: str = ""


@dataclass(slots=True)
class _Node:
    """A state with legal actions, and how far the search has got through those."""

    facts: tuple[int, ...]
    lack: Lack
    novelty: int
    depth: int
    departures: int  # from the policy, on the way that first led here
    order: list[int]  # of its actions, the policy's favourite first
    favourites: int  # how many of those have the best score
    children: list[int] = field(default_factory=list)  # by the first of `order`
    tried: int = 0

    @property
    def next_departs(self) -> bool:
        return self.tried >= self.favourites


class GuidedSearch:
    """Tries one action at a time, so a state with thousands of them costs only those that are tried.

    Two queues take turns. One follows the policy depth first, and departs from it as seldom as it can. The other takes
    the states that are novel, and then those with most progress. Both try a state's actions in the policy's order.
    """

    def __init__(self, space: StateSpace, scores: Callable[[State], Sequence[float]], step_limit: int, seed: int):
        """The space must be empty."""
        self._space, self._scores, self._step_limit = space, scores, step_limit
        self._chance, self._novelty = random.Random(seed), Novelty()
        self._nodes: dict[int, _Node] = {}
        self._queues: tuple[list[tuple[object, int, int]], ...] = ([], [])  # a key, a state, and its next action
        self._goal: int | None = None
        self._cut: set[int] = set()  # the states that are as deep as the limit on steps

    def run(self, start: list[Term], deadline: float) -> Found:
        """The deadline is by `time.monotonic`."""
        states = self._space.states
        self._meet(self._space.enter(start), None, False)
        while self._goal is None:
            is_full = self._space.size + _CELLS_A_STATE * len(states) > MOST_CELLS
            if is_full or time.monotonic() > deadline:
                return Found(None, len(states), "memory" if is_full else "time")
            if not (self._step() or self._reopen()):
                return Found(None, len(states), "limit" if self._cut else "exhausted")
        return Found(self._shortest_way(self._goal), len(states))

    def _step(self) -> bool:
        """False if no action is left to try."""
        taken = [move for queue, count in zip(self._queues, _AT_ONCE, strict=True) for move in self._take(queue, count)]
        known = len(self._space.states)
        found = self._space.follow([(state, action) for state, action, _ in taken]) if taken else []
        for (state, action, departs), outcomes in zip(taken, found, strict=True):
            if len(outcomes) != 1 or not self._space.is_exact:
                culprit = spell(self._space.states[state].actions[action]) if len(outcomes) > 1 else "an action"
                raise not_deterministic(f"{culprit} has a random outcome")
            self._nodes[state].children.append(child := outcomes[0].state)
            if child >= known and child not in self._nodes:
                self._meet(child, self._nodes[state], departs)
        return bool(taken)

    def _take(self, queue: list[tuple[object, int, int]], count: int) -> list[tuple[int, int, bool]]:
        """States, each with its next action and whether that departs from the policy."""
        taken: list[tuple[int, int, bool]] = []
        while queue and len(taken) < count:
            _, state, tried = heapq.heappop(queue)
            if (node := self._nodes[state]).tried == tried:  # or else the other queue has had it
                taken.append((state, node.order[tried], node.next_departs))
                node.tried += 1
                self._offer(state)
        return taken

    def _offer(self, state: int) -> None:
        node = self._nodes[state]
        if node.depth >= self._step_limit:
            self._cut.add(state)
        elif node.tried < len(node.order):
            by_policy = node.departures + node.next_departs, node.lack, -node.depth
            by_width = node.novelty, node.lack, node.next_departs, node.depth
            for queue, key in zip(self._queues, (by_policy, by_width), strict=True):
                heapq.heappush(queue, (key, state, node.tried))

    def _meet(self, number: int, parent: _Node | None, departs: bool) -> None:
        state, depth = self._space.states[number], parent.depth + 1 if parent else 0
        if state.ending and state.ending.result == "win":
            self._goal = number if self._goal is None else self._goal
        elif state.actions:
            facts, lack, scores = self._novelty.facts_of(state), lack_of(state), self._scores(state)
            order = sorted(self._chance.sample(range(len(scores)), len(scores)), key=lambda action: -scores[action])
            novelty = self._novelty.of(facts, parent.facts if parent else (), lack)
            departures, best = (parent.departures if parent else 0) + departs, scores[order[0]]
            favourites = sum(score == best for score in scores)
            self._nodes[number] = _Node(tuple(facts), lack, novelty, depth, departures, order, favourites)
            self._offer(number)
        self._space.states[number] = state._replace(facts=[])  # they are not needed again

    def _reopen(self) -> bool:
        """Whether some state that was too deep has since been reached by a shorter way."""
        for state, move in self._ways().items():
            if move and state in self._nodes:
                self._nodes[state].depth = self._nodes[move[0]].depth + 1
        cut, self._cut = self._cut, set()
        for state in cut:
            self._offer(state)
        return self._cut != cut

    def _ways(self) -> dict[int, tuple[int, int] | None]:
        """For each state, the nearest first: the last state and action on a shortest way by the moves tried."""
        came_from: dict[int, tuple[int, int] | None] = {0: None}
        waiting = deque([0])
        while waiting:
            node = self._nodes.get(state := waiting.popleft())
            for action, child in zip(node.order, node.children, strict=False) if node else ():
                if child not in came_from:
                    came_from[child] = state, action
                    waiting.append(child)
        return came_from

    def _shortest_way(self, goal: int) -> list[Term]:
        came_from, plan = self._ways(), []
        while move := came_from[goal]:
            goal, action = move
            plan.append(self._space.states[goal].actions[action])
        return plan[::-1]
