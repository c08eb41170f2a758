"""Goes on with an episode that seems to loop, until it ends or the loop is certain.

A policy picks at random among its best actions, so coming back to a state proves nothing. It loops for certain once
every best action has been tried in every state that those lead to.
"""

import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rrl.logic.terms import Items, Term
from rrl.policies.policy import Decision, Policy
from rrl.problem.problem import Problem
from rrl.prolog import engine
from rrl.worlds.world import SOLO, Outcome, State


class Move(NamedTuple):
    """An edge of the policy graph."""

    target: Node
    reward: float


@dataclass(eq=False)
class Node:
    """A state, with the policy's best actions by their indices among the legal ones."""

    state: State
    best: list[tuple[int, Term]]
    moves: dict[int, Move] = field(default_factory=dict)


class PolicyGraph:
    """The states that a policy has met in one task. Each move is worked out once, so going round again costs little."""

    def __init__(self, problem: Problem, policy: Policy) -> None:
        assert problem.world.simulator
        self._problem, self._policy, self._simulator = problem, policy, problem.world.simulator
        self._nodes: dict[tuple[Term, ...], Node] = {}
        self._facts: dict[Term, Term] = {}  # one copy of each
        self._tied_states = 0

    def go_on(self, start: Term, so_far: Outcome, seed: int, most_steps: int, most_tied_states: int) -> Outcome:
        """The outcome of the whole episode."""
        module = self._problem.knowledge.module
        engine.use_module(Path(__file__).with_name("solving.pl"))
        facts = engine.call("rrl_solving", "state_after", module, start, Items(so_far.trace))
        node, chance = self._node(self._simulator.state(facts)), random.Random(seed)
        trace, total, end, next_check = list(so_far.trace), so_far.total_reward, "limit", 1
        while not node.state.ending and len(trace) < most_steps and self._tied_states <= most_tied_states:
            if len(trace) - so_far.steps == next_check:
                next_check *= 2
                if _is_trapped(node):
                    end = "loop"
                    break
            index, action = chance.choice(node.best)
            node, reward = node.moves.get(index) or self._move(node, index)
            trace.append(action)
            total += reward
        last = node.state.ending or so_far._replace(
            end=end, score=engine.call(module, "score", Items(node.state.facts))
        )
        return last._replace(steps=len(trace), total_reward=total, size=so_far.size, trace=trace)

    def _move(self, node: Node, index: int) -> Move:
        state, reward = self._simulator.sample(node.state, index)
        node.moves[index] = Move(self._node(state), reward)
        return node.moves[index]

    def _node(self, state: State) -> Node:
        # An imported problem keeps its facts in order, so they serve as a key, and share memory with the state.
        facts = tuple(self._facts.setdefault(fact, fact) for fact in state.facts)
        if facts not in self._nodes:
            best: list[tuple[int, Term]] = []
            if state.actions:
                scores = self._policy.scores(self._problem, Decision(SOLO, SOLO, 0, state.facts, state.actions))
                most = max(scores)
                best = [(index, action) for index, action in enumerate(state.actions) if scores[index] == most]
            self._tied_states += len(best) > 1
            self._nodes[facts] = Node(State(list(facts), [], state.ending), best)
        return self._nodes[facts]


def _is_trapped(start: Node) -> bool:
    seen, waiting = {start}, [start]
    while waiting:
        node = waiting.pop()
        if len(node.moves) < len(node.best):
            return False
        new = {move.target for move in node.moves.values()} - seen
        seen |= new
        waiting += new
    return True
