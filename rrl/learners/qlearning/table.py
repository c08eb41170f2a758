"""A table of Q values, and the same as a tree over ground facts."""

from collections import Counter
from dataclasses import dataclass, field

from rrl.compiler.vocabulary import COPIES, NOT_STATE, STATE_SIZE
from rrl.digits import rounded
from rrl.logic.terms import LOOK_UP, Term, signature, spell
from rrl.logic.tree import Node, Tree

Key = tuple[str, ...]  # a state's facts, spelt and sorted
Pair = tuple[Key, str]  # with an action
_FACT, _ACTION, _SIZE = range(3)
_Test = tuple[int, str, int]  # one of those kinds, a term, and a count


@dataclass
class Entry:
    """What is known of one action in one state."""

    q: float = 0.0
    visits: int = 0
    squares: float = 0.0  # of its targets around its value


@dataclass
class Table:
    """The entries of the actions that were tried."""

    entries: dict[Pair, Entry] = field(default_factory=dict)
    terms: dict[str, Term] = field(default_factory=dict)  # by their spelling

    def name(self, term: Term) -> str:
        text = spell(term)
        self.terms.setdefault(text, term)
        return text

    def q(self, state: Key, action: str) -> float:
        entry = self.entries.get((state, action))
        return entry.q if entry else 0.0

    def tree(self, with_zeros: bool) -> Tree:
        """A trie of the sorted facts, the action and the state's size. What is not in the table is worth 0."""
        # An action sorts after any fact, so a state is tried before the states that have only some of its facts.
        kept = {pair: entry for pair, entry in self.entries.items() if entry.q or with_zeros}
        tests = {state: self._tests(state) for state in {state for state, _ in kept}}
        paths = sorted(
            ([*tests[state][:-1], (_ACTION, action, 0), tests[state][-1]], entry)
            for (state, action), entry in kept.items()
        )
        values = [entry.q for entry in kept.values()]
        span = max(values, default=0) - min(values, default=0)
        nodes, waiting = [Node(0.0)], [(0, paths, 0)]
        for index, members, known in waiting:
            groups: dict[_Test, list[tuple[list[_Test], Entry]]] = {}
            for member in members:
                groups.setdefault(member[0][known], []).append(member)
            for group in groups.values():
                first, last = group[0][0], group[-1][0]
                shared = next((at for at in range(known, len(first)) if first[at] != last[at]), len(first))
                test = tuple(self._literal(*step) for step in first[known:shared])
                visits = sum(entry.visits for _, entry in group)
                nodes[index] = Node(0.0, visits, test, len(nodes), len(nodes) + 1)
                if len(group) > 1:
                    waiting.append((len(nodes), group, shared))
                entry = group[0][1]
                nodes += [Node(rounded(entry.q, span), visits, sums=(visits, entry.squares)), Node(0.0)]
                index = len(nodes) - 1
        return Tree((), tuple(nodes), estimates_q=True)

    def _tests(self, state: Key) -> list[_Test]:
        """The tests that match exactly this state: each fact, each repeat of one, and then the number of facts."""
        tests = [(_FACT, fact, copy) for fact, count in Counter(state).items() for copy in range(1, count + 1)]
        return [*tests, (_SIZE, "", sum(signature(self.terms[fact]) not in NOT_STATE for fact in state))]

    def _literal(self, kind: int, text: str, count: int) -> Term:
        if kind == _SIZE:
            return STATE_SIZE, count
        if kind == _ACTION:
            return LOOK_UP, ("action", self.terms[text])
        return (LOOK_UP, self.terms[text]) if count == 1 else (COPIES, self.terms[text], count)
