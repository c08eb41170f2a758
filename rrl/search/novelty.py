"""What best-first width search (Lipovetzky and Geffner, 2017) goes by: a state's novelty, and its progress."""

from collections import defaultdict
from collections.abc import Iterable

from rrl.logic.terms import signature, spell
from rrl.worlds.world import State

type Lack = tuple[float, int]


def lack_of(state: State) -> Lack:
    """Lower with more progress: a higher score, and fewer `goal` facts that do not hold."""
    return -state.score, sum(signature(fact) == ("goal", 1) and fact[1] not in state.facts for fact in state.facts)


class Novelty:
    """The facts, and pairs of facts, that one search has seen among states of equal progress."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._partners: dict[Lack, dict[int, int]] = defaultdict(dict)  # by fact: a bit for each seen with it

    def facts_of(self, state: State) -> frozenset[int]:
        return frozenset(self._numbers.setdefault(spell(fact), len(self._numbers)) for fact in state.facts)

    def of(self, facts: frozenset[int], before: Iterable[int], lack: Lack) -> int:
        """1 if a fact that did not hold before is new, 2 if a pair with one is, and else 3. They then count as seen."""
        partners, novelty, bits = self._partners[lack], 3, sum(1 << fact for fact in facts)
        for fact in facts.difference(before):
            if fact not in partners:
                novelty, partners[fact] = 1, bits
            elif bits & ~partners[fact]:
                novelty = min(novelty, 2)
                partners[fact] |= bits
        return novelty
