"""Best-first width search (Lipovetzky and Geffner, 2017), for starts that reach too many states to enumerate."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

from rrl.logic.terms import Term, signature, spell
from rrl.search.explorer import Explorer
from rrl.worlds.world import State

_AT_ONCE = 4  # states expanded in one question


class _Novelty:
    """The facts, and pairs of facts, that have been seen among states of equal progress."""

    def __init__(self) -> None:
        self._partners: dict[int, set[int]] = {}

    def of(self, facts: frozenset[int], changed: Iterable[int]) -> int:
        """1 if a changed fact is new, 2 if a pair with one is, and else 3. They then count as seen."""
        novelty = 3
        for fact in changed:
            if fact not in self._partners:
                novelty, self._partners[fact] = 1, set(facts)
            elif not facts <= self._partners[fact]:
                novelty = min(novelty, 2)
                self._partners[fact] |= facts
        return novelty


class WidthSearch:
    """Looks for a way to the goal. It prefers states with something new, then more progress, then fewer steps."""

    def __init__(self, explorer: Explorer) -> None:
        self._explorer, self._states = explorer, explorer.space.states
        self._numbers: dict[str, int] = {}

    def reaches_goal(self, start: int, most_states: int) -> bool:
        """Whether a goal is found among so many states. The explorer keeps those on the way."""
        seen, tables = {start}, defaultdict[tuple[float, int], _Novelty](_Novelty)
        queue = [(0, (0.0, 0), 0, start, self._facts(self._states[start].facts))]
        while queue and len(seen) < most_states:
            best = [heapq.heappop(queue) for _ in range(min(_AT_ONCE, len(queue)))]
            if not self._explorer.expand(entry[3] for entry in best):
                return False
            for _, _, depth, parent, before in best:
                for child in self._explorer.children(parent):
                    if child in seen:
                        continue
                    seen.add(child)
                    state = self._states[child]
                    if state.ending and state.ending.result == "win":
                        return True
                    if state.actions:
                        facts, lack = self._facts(state.facts), _lack(state)
                        heapq.heappush(queue, (tables[lack].of(facts, facts - before), lack, depth + 1, child, facts))
        return False

    def _facts(self, facts: list[Term]) -> frozenset[int]:
        return frozenset(self._numbers.setdefault(spell(fact), len(self._numbers)) for fact in facts)


def _lack(state: State) -> tuple[float, int]:
    """Lower with more progress: a higher score, and fewer `goal` facts that do not hold."""
    return -state.score, sum(signature(fact) == ("goal", 1) and fact[1] not in state.facts for fact in state.facts)
