"""Goes on with an episode that seems to loop, until it ends or the loop is certain.

A policy picks at random among its best actions, so coming back to a state proves nothing. It loops for certain once
every best action has been tried in every state that those lead to.
"""

import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rrl.experience.stepping import choice_of
from rrl.logic.terms import Items, Term
from rrl.problem.problem import Problem
from rrl.prolog import engine
from rrl.worlds.world import SOLO, Batch, Episode, Outcome, Player


class Move(NamedTuple):
    target: Node
    reward: float


@dataclass(eq=False)
class Node:
    """A state, with the policy's best actions by their indices among the legal ones."""

    facts: tuple[Term, ...]
    best: list[tuple[int, Term]]
    ending: Outcome | None
    moves: dict[int, Move] = field(default_factory=dict)


class PolicyGraph:
    """The states that a policy has met in one task. Each move is worked out once, so going round again costs little."""

    def __init__(self, problem: Problem, player: Player) -> None:
        self._problem, self._player = problem, player
        self._nodes: dict[tuple[Term, ...], Node] = {}
        self._facts: dict[Term, Term] = {}  # one copy of each
        self._tied_states = 0

    def go_on(self, start: Term, so_far: Outcome, seed: int, most_steps: int, most_tied_states: int) -> Outcome:
        """The outcome of the whole episode."""
        module = self._problem.knowledge.module
        engine.use_module(Path(__file__).with_name("solving.pl"))
        episode = self._open(engine.call("rrl_solving", "state_after", module, start, Items(so_far.trace)))
        node, chance = self._node(episode), random.Random(seed)
        trace, total, end, next_check = list(so_far.trace), so_far.total_reward, "limit", 1
        while not node.ending and len(trace) < most_steps and self._tied_states <= most_tied_states:
            if len(trace) - so_far.steps == next_check:
                next_check *= 2
                if _is_trapped(node):
                    end = "loop"
                    break
            index, action = chance.choice(node.best)
            node, reward = node.moves.get(index) or self._move(node, index)
            trace.append(action)
            total += reward
        last = node.ending or so_far._replace(end=end, score=engine.call(module, "score", Items(node.facts)))
        return last._replace(steps=len(trace), total_reward=total, size=so_far.size, trace=trace)

    def _open(self, facts: Term) -> Episode:
        return self._problem.world.reset(Batch(0, Player(outside=True), starts=(Items(facts),)))

    def _move(self, node: Node, index: int) -> Move:
        episode = self._open(node.facts)
        episode.step(index)
        reward = episode.paid().get(SOLO, 0.0)
        node.moves[index] = Move(self._node(episode), reward)
        return node.moves[index]

    def _node(self, episode: Episode) -> Node:
        """Of the episode's state. This closes the episode."""
        facts = tuple(self._facts.setdefault(fact, fact) for fact in episode.views()[SOLO][1])
        episode.close()
        if facts not in self._nodes:
            best: list[tuple[int, Term]] = []
            if decision := episode.decision:
                values = choice_of(self._problem, self._player, decision, 0).values or [0] * len(decision.actions)
                most = max(values)
                best = [(index, action) for index, action in enumerate(decision.actions) if values[index] == most]
            self._tied_states += len(best) > 1
            self._nodes[facts] = Node(facts, best, episode.outcome)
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
