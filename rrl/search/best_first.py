"""Best-first width search, for starts that reach too many states to enumerate."""

import heapq

from rrl.search.explorer import Explorer
from rrl.search.novelty import Novelty, lack_of

_AT_ONCE = 4  # states expanded in one question


class WidthSearch:
    """Looks for a way to the goal. It prefers states with something new, then more progress, then fewer steps."""

    def __init__(self, explorer: Explorer) -> None:
        self._explorer, self._states = explorer, explorer.space.states

    def reaches_goal(self, start: int, most_states: int) -> bool:
        """Whether a goal is found among so many states. The explorer keeps those on the way."""
        seen, novelty = {start}, Novelty()
        queue = [(0, (0.0, 0), 0, start, novelty.facts_of(self._states[start]))]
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
                        facts, lack = novelty.facts_of(state), lack_of(state)
                        heapq.heappush(queue, (novelty.of(facts, before, lack), lack, depth + 1, child, facts))
        return False
