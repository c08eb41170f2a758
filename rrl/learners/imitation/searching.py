"""Grows a graph of states around ways to the goal, for starts that cannot be enumerated."""

from collections.abc import Sequence
from itertools import batched

import numpy as np

from rrl.learners.imitation.teacher import Teacher
from rrl.logic.tree import Tree
from rrl.policies.policy import Decision, TreePolicy
from rrl.search.best_first import WidthSearch
from rrl.search.explorer import Explorer, Start
from rrl.trees.arrays import Floats
from rrl.worlds.world import SOLO

_MOST_STARTS, _MISSES = 40, 2
_AT_ONCE = 50  # states
_LONGEST = 200  # steps that a policy is followed


def solved_starts(explorer: Explorer, starts: Sequence[Start]) -> list[Start]:
    """The starts from which a search finds the goal, the smallest first, within half of the explorer's limits."""
    search, solved, misses = WidthSearch(explorer), list[Start](), 0
    with explorer.within(0.5):
        for start in starts[:: len(starts) // _MOST_STARTS + 1]:
            if search.reaches_goal(start.state, explorer.limits.states // _MISSES):
                solved.append(start)
            elif (misses := misses + 1) >= _MISSES:
                break
    return solved


def widen(explorer: Explorer, teacher: Teacher) -> None:
    """Expand the states beside the teacher's ways, which may show shorter ones, or others that are as short."""
    graph = teacher.graph
    visits: Floats = teacher.visits(teacher.optimal)[graph.decisions.owner[graph.edge_rows]]
    beside = np.flatnonzero((visits > 0) & graph.is_frontier[graph.targets])
    with explorer.within(0.75):
        for part in batched(graph.targets[beside].tolist(), _AT_ONCE, strict=False):
            if not explorer.expand(graph.numbers[target] for target in part):
                return


def follow(explorer: Explorer, teacher: Teacher, tree: Tree, starts: Sequence[Start]) -> None:
    """Expand the states that a policy leads to, so that the teacher learns where its own choices are as good."""
    states, policy = explorer.space.states, TreePolicy((tree,))
    layer = [start.state for start in starts]
    seen = set(layer)
    for _ in range(_LONGEST):
        layer = [state for state in layer if states[state].actions]
        if not layer or not explorer.expand(layer):
            return
        following = []
        for state in layer:
            scores = policy.scores(teacher.problem, Decision(SOLO, SOLO, 0, states[state].facts, states[state].actions))
            outcomes = explorer.expanded[state][int(np.argmax(scores))]
            following.append(max(outcomes, key=lambda outcome: outcome.chance).state)
        layer = [state for state in dict.fromkeys(following) if state not in seen]
        seen.update(layer)
