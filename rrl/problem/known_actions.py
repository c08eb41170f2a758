"""Catches an action that the problem cannot have, such as a misspelt one."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from rrl.errors import InputError, suggestion
from rrl.logic.terms import Term, arguments_of, is_action, name_of, signature, spell, words_in
from rrl.problem.problem import Problem
from rrl.prolog import engine
from rrl.trees.rows import all_rows
from rrl.worlds.prolog.loop import load_loop
from rrl.worlds.world import SOLO, Batch

_SAMPLED_DECISIONS, _SAMPLED_ACTIONS = 500, 20_000
_REMEMBERED = 1 << 16  # facts, and actions


class KnownActions:
    """`must_know_actions` for many calls. It remembers each action that passed, and the names that it needed."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._needs: dict[Term, frozenset[str]] = {}  # of a state, by action
        self._names = lru_cache(_REMEMBERED)(lambda term: tuple(words_in(term)))

    def check(self, facts: Sequence[Term], actions: Sequence[Term]) -> None:
        with suppress(KeyError, TypeError):  # a new action, or a term with a plain list in it
            missing = set[str]().union(*map(self._needs.__getitem__, actions))
            if not missing or not missing.difference(*map(self._names, facts)):
                return
        problem = self._problem
        must_know_actions(problem, facts, actions)
        if len(self._needs) > _REMEMBERED:
            self._needs.clear()
        for action in actions:
            with suppress(TypeError):
                if action not in self._needs and problem.environment:
                    self._needs[action] = frozenset()
                elif action not in self._needs and not _is_odd(problem, action):
                    self._needs[action] = frozenset(_unknown_words(problem, action, _test_words(problem)))


def must_know_actions(problem: Problem, facts: Sequence[Term], actions: Sequence[Term]) -> None:
    """Refuse an action with a name that neither the state nor the problem has, or with the wrong arity.

    It need not be legal, so that a caller may give only the facts that matter.
    """
    if problem.environment:
        for action in (action for action in actions if action not in problem.environment.actions):
            known = map(spell, problem.environment.actions)
            raise InputError(f"the environment has no action {spell(action)}{suggestion(spell(action), known)}")
        return
    kinds, names = _kinds(problem), _test_words(problem).union(*map(words_in, facts))
    for action in actions:
        name, arity = signature(action)
        is_odd, unknown = _is_odd(problem, action), _unknown_words(problem, action, names)
        if (is_odd or unknown) and action not in (legal := _legal(problem, facts)):
            if is_odd:
                remedy = suggestion(f"{name}/{arity}", (f"{kind}/{count}" for kind, count in kinds))
                raise InputError(f"the problem has no action {name or spell(action)}/{arity}{remedy}")
            objects = (word for term in (*facts, *legal) for word in words_in(list(arguments_of(term))))
            remedy = suggestion(unknown[0], objects)
            raise InputError(f"in {spell(action)}, neither the state nor the problem has {unknown[0]}{remedy}")


def _is_odd(problem: Problem, action: Term) -> bool:
    (name, arity), kinds = signature(action), _kinds(problem)
    return name is None or ((name, arity) not in kinds if kinds else not _is_mentioned(problem, name))


def _unknown_words(problem: Problem, action: Term, names: frozenset[str]) -> list[str]:
    words = words_in(list(arguments_of(action)))
    return [word for word in words if word not in names and not _is_mentioned(problem, word)]


@lru_cache(16)
def _test_words(problem: Problem) -> frozenset[str]:
    return frozenset(words_in(list(problem.language.bias.tests())))


@lru_cache(16)
def _kinds(problem: Problem) -> set[tuple[str | None, int]]:
    """The names and arities of actions: those in the bias, in the heads of `pre`, and in a little random play."""
    tests = filter(is_action, problem.language.bias.tests())
    kinds: set[tuple[str | None, int]] = {
        (str(name_of(test)).removeprefix("action_"), len(arguments_of(test))) for test in tests
    }
    with suppress(InputError):  # the problem may have no starts
        batch = problem.breadth.shortened(Batch(0, most_decisions=_SAMPLED_DECISIONS, record="all"))
        examples = problem.world.play(batch).examples
        kinds |= {signature(examples.action(row)) for row in all_rows(examples)[:_SAMPLED_ACTIONS]}
    return kinds | problem.knowledge.head_arguments(*(("pre", 4, 4) if problem.has_teams else ("pre", 2, 2)))


@lru_cache(256)
def _is_mentioned(problem: Problem, name: str) -> bool:
    return problem.knowledge.mentions(name)


def _legal(problem: Problem, facts: Sequence[Term]) -> list[Term]:
    """What pre/2 gives, which may make up names. With teams it cannot be asked, as it needs every agent's view."""
    if not problem.knowledge.defines("pre", 2):
        return []
    load_loop()
    with suppress(InputError):  # the state may be only a part of one
        world = ("solo", problem.knowledge.module)
        return list(engine.call("rrl_interface", "legal_actions", world, list(facts), SOLO, SOLO))
    return []
