"""Which of the invented tests a learner may use: those that it has shown a need for."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from heapq import nlargest

from rrl.bias.modes import Bias, Mode
from rrl.compiler.language import Language
from rrl.logic.definitions import is_invented
from rrl.logic.terms import Conjunction, words_in
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.trees.learner import TreeLearner
from rrl.trees.objectives import Objective
from rrl.trees.rows import Rows

_TRIAL_LEAVES = 24
_AT_ONCE, _LEAST_SHARE = 4, 0.03  # tests that one trial tree admits, each with that much of its gain


class Inventions:
    """The tests that the grammar gives a problem. All together they would make learning slow, and fit noise."""

    def __init__(self, language: Language, widest: Bias) -> None:
        """`widest` is the language's bias, followed by the modes of the invented tests."""
        self._language, self._widest = language, widest
        self._modes = widest.modes[len(language.bias.modes) :]
        self._with = lru_cache(maxsize=3)(self._language_with)

    def __bool__(self) -> bool:
        return bool(self._modes)

    def admitting(self, tests: Collection[str]) -> Language:
        """The problem's own tests, its tables, and these."""
        return self._with(tuple(mode for mode in self._modes if not mode.size or tests_used(mode.literals)[0] in tests))

    def everything(self) -> Language:
        return self._with(self._modes)

    def _language_with(self, modes: tuple[Mode, ...]) -> Language:
        bias = self._widest._replace(modes=(*self._language.bias.modes, *modes))
        return self._language.with_bias(bias) if modes else self._language

    def needed(self, tree_learner: TreeLearner, examples: Examples, rows: Rows, objective: Objective) -> list[str]:
        """Those that gain most in a trial tree, which may use any test, but without lookahead."""
        settings = replace(tree_learner.settings, lookahead="declared", max_leaves=_TRIAL_LEAVES)
        trial = replace(tree_learner, language=self.everything(), settings=settings)
        builder = trial.start(examples, rows, objective, _TRIAL_LEAVES)
        while builder.grow():
            pass
        gains = defaultdict[str, float](float)
        for node in builder.nodes:
            for test in tests_used(node.test):
                gains[test] += node.gain
        least = _LEAST_SHARE * sum(node.gain for node in builder.nodes)
        return [test for test in nlargest(_AT_ONCE, gains, key=gains.__getitem__) if gains[test] >= least]


def tests_used(literals: Conjunction) -> list[str]:
    """The invented tests that these literals call directly."""
    return list(dict.fromkeys(filter(is_invented, words_in(literals))))


def tests_of(trees: Iterable[Tree]) -> list[str]:
    return tests_used(tuple(literal for tree in trees for literal in tree.literals()))


def most_useful(trees: Iterable[Tree]) -> list[str]:
    """The invented tests of a sum of gradient trees, by how far they move the values of how many rows."""
    moved = defaultdict[str, float](float)
    for tree in trees:
        for node in tree.nodes:
            for test in tests_used(node.test):
                children = tree.nodes[node.yes], tree.nodes[node.no]
                moved[test] += sum(child.examples * (child.value - node.value) ** 2 for child in children)
    return sorted(moved, key=moved.__getitem__, reverse=True)
