"""A table of Q values, and the same as a tree over ground facts."""

from dataclasses import dataclass, field

from rrl.logic.terms import LOOK_UP, Term, spell
from rrl.logic.tree import Node, Tree

Key = tuple[str, ...]  # a state's facts, spelt and sorted


@dataclass
class Entry:
    q: float = 0.0
    visits: int = 0
    squares: float = 0.0  # of the errors of its updates
    outcome: int | None = None  # a checksum of the last reward and next state


@dataclass
class Table:
    entries: dict[tuple[Key, str], Entry] = field(default_factory=dict)
    terms: dict[str, Term] = field(default_factory=dict)  # by their spelling

    def name(self, term: Term) -> str:
        text = spell(term)
        self.terms.setdefault(text, term)
        return text

    def q(self, state: Key, action: str) -> float:
        entry = self.entries.get((state, action))
        return entry.q if entry else 0.0

    def tree(self, with_zeros: bool) -> Tree:
        """A trie of the sorted facts, and then the action. What is not in the table is worth 0."""
        # An action sorts after any fact, so a state is tried before the states that have only some of its facts.
        paths = sorted(
            ([*((0, fact) for fact in state), (1, action)], entry)
            for (state, action), entry in self.entries.items()
            if entry.q or with_zeros
        )
        nodes, waiting = [Node(0.0)], [(0, paths, 0)]
        for index, members, known in waiting:
            groups: dict[tuple[int, str], list[tuple[list[tuple[int, str]], Entry]]] = {}
            for member in members:
                groups.setdefault(member[0][known], []).append(member)
            for group in groups.values():
                first, last = group[0][0], group[-1][0]
                shared = next((at for at in range(known, len(first)) if first[at] != last[at]), len(first))
                test = tuple(self._look_up(*step) for step in first[known:shared])
                visits = sum(entry.visits for _, entry in group)
                nodes[index] = Node(0.0, visits, test, len(nodes), len(nodes) + 1)
                if len(group) > 1:
                    waiting.append((len(nodes), group, shared))
                entry = group[0][1]
                nodes += [Node(float(f"{entry.q:.12g}"), visits, sums=(visits, entry.squares)), Node(0.0)]
                index = len(nodes) - 1
        return Tree((), tuple(nodes), estimates_q=True)

    def _look_up(self, is_action: int, text: str) -> Term:
        return LOOK_UP, ("action", self.terms[text]) if is_action else self.terms[text]
