"""A tree's values in states that a caller writes down."""

from collections.abc import Sequence
from functools import lru_cache, partial

from rrl.experience.chooser import Chooser
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.policies.policy import Decision
from rrl.problem.knowledge_base import ground_term
from rrl.problem.known_actions import KnownActions
from rrl.problem.problem import Problem
from rrl.worlds.world import SOLO, Player

_REMEMBERED = 1 << 16  # texts


class Appraiser:
    """Takes facts and actions as Prolog text or as terms, and refuses an action that the problem cannot have."""

    def __init__(self, problem: Problem, tree: Tree) -> None:
        self._chooser, self._known = Chooser(problem, Player.of(tree)), KnownActions(problem)
        self._read = lru_cache(_REMEMBERED)(partial(ground_term, module=problem.knowledge.module))

    def values(self, facts: Sequence[Term], actions: Sequence[Term]) -> list[float]:
        state, legal = self._terms(facts), self._terms(actions)
        self._known.check(state, legal)
        return list(self._chooser.choice(Decision(SOLO, SOLO, 0, state, legal), 0).values) if legal else []

    def _terms(self, given: Sequence[Term]) -> list[Term]:
        return [self._read(one) if isinstance(one, str) else one for one in given]
