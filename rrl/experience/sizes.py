"""Finds the parameters that set a problem's size, and loads it at other sizes."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from rrl.errors import InputError
from rrl.logic.terms import spell
from rrl.problem.problem import Problem
from rrl.worlds.world import Batch

_MOST_PARAMETERS, _LARGEST = 6, 1000  # that are tried; a greater number is hardly a count of objects
_PROBE = 600  # random decisions
_LARGER, _MORE_VARIED = 1.1, 1.3
_SMALL = (2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32)
_INFERENCES = 5_000_000  # a value that its author never meant may make a problem loop


class Resized(NamedTuple):
    """A problem under other values of its size parameters."""

    values: Mapping[str, str]
    problem: Problem


@lru_cache(maxsize=4)
def size_parameters(problem: Problem) -> dict[str, tuple[int, ...]]:
    """The whole-number parameters whose doubling gives random play larger states, or more different facts."""
    if problem.environment or problem.config.problem.initial_states:
        return {}
    whole = {name: own for name, own in problem.knowledge.whole_parameters().items() if 0 < max(own) <= _LARGEST}
    tried = {name: _resized(problem, ((name, str(2 * max(own))),)) for name, own in [*whole.items()][:_MOST_PARAMETERS]}
    size, variety = _extent(problem) if tried else (0, 0)

    def grows(doubled: Resized) -> bool:
        its_size, its_variety = _extent(doubled.problem)
        return its_size > _LARGER * size or its_variety > _MORE_VARIED * variety

    return {name: whole[name] for name, doubled in tried.items() if doubled and grows(doubled)}


def larger(problem: Problem) -> list[Resized]:
    """At a size just above the configured one and of the same parity, and at a multiple of that one."""
    factor = 2 if problem.has_teams else 4  # more agents also make more views
    steps: list[Callable[[int], int]] = [lambda size: size + 2, lambda size: factor * size]
    sizes = size_parameters(problem)
    found = (_resized(problem, tuple((name, str(step(max(own)))) for name, own in sizes.items())) for step in steps)
    return list(filter(None, found)) if sizes else []


def smaller(problem: Problem) -> Iterator[Resized]:
    """At ever larger sizes below the configured one. A size that the problem refuses is left out."""
    sizes = size_parameters(problem)
    for most in _SMALL:
        if values := tuple((name, str(most)) for name, own in sizes.items() if max(own) > most):
            yield from filter(None, [_resized(problem, values)])


@lru_cache(maxsize=8)
def _resized(problem: Problem, values: tuple[tuple[str, str], ...]) -> Resized | None:
    settings: dict[str, object] = {f"parameters.{name}": value for name, value in values}
    if not problem.config.is_set("problem.max_inferences"):
        settings["problem.max_inferences"] = _INFERENCES
    # The config may spell a parameter in another case.
    spelt = {key.lower(): key for key in problem.config.entries}
    try:
        config = problem.config.with_values({spelt.get(key.lower(), key): value for key, value in settings.items()})
        resized = Problem(config, problem.extra_clauses, problem.language.bias)
        return Resized(dict(values), resized) if _extent(resized)[1] else None
    except InputError:
        return None


@lru_cache(maxsize=8)
def _extent(problem: Problem) -> tuple[float, int]:
    """In a little random play: the facts of a start plus the actions of a decision, and the distinct facts."""
    batch = Batch(0, most_decisions=_PROBE, training=True, record="all")
    outcomes, examples = problem.world.play(problem.breadth.shortened(batch))
    facts = sum(outcome.size for outcome in outcomes) / len(outcomes)
    actions = examples.rows / max(len(examples), 1)
    return facts + actions, len({spell(fact) for at in range(0, len(examples), 2) for fact in examples.facts(at)})
