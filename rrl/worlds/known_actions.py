"""Catches an action that the problem cannot have, such as a misspelt one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from rrl.errors import InputError, suggestion
from rrl.logic.terms import Term, arguments_of, is_action, name_of, signature, spell
from rrl.prolog import engine
from rrl.worlds.problem import Problem
from rrl.worlds.prolog_loop import load_loop
from rrl.worlds.world import SOLO


def must_know_actions(problem: Problem, facts: Sequence[Term], actions: Sequence[Term]) -> None:
    """Refuse an action with a name that neither the state nor the problem has, or with the wrong arity.

    It need not be legal, so that a caller may give only the facts that matter.
    """
    if problem.source:
        for action in (action for action in actions if action not in problem.source.actions):
            known = map(spell, problem.source.actions)
            raise InputError(f"the environment has no action {spell(action)}{suggestion(spell(action), known)}")
        return
    tests = list(problem.language.bias.tests())
    kinds = {(str(name_of(test)).removeprefix("action_"), len(arguments_of(test))) for test in tests if is_action(test)}
    names = {*dict(kinds), *(name for term in (*facts, *tests) for name in _names(term))}
    for action in actions:
        name, arity = signature(action)
        is_odd = name in dict(kinds) and (name, arity) not in kinds
        unknown = [word for word in _names(action) if word not in names and not _is_mentioned(problem, word)]
        if (is_odd or unknown) and action not in _legal(problem, facts):
            if is_odd or unknown[0] == name:
                remedy = suggestion(f"{name}/{arity}", (f"{kind}/{count}" for kind, count in kinds))
                raise InputError(f"the problem has no action {name}/{arity}{remedy}")
            remedy = suggestion(unknown[0], (word for fact in facts for word in _names(list(arguments_of(fact)))))
            raise InputError(f"in {spell(action)}, neither the state nor the problem has {unknown[0]}{remedy}")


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


def _names(term: Term) -> Iterator[str]:
    if type(term) is str:
        yield term
    elif isinstance(term, tuple | list):
        for part in term:
            yield from _names(part)
