"""A bias for a Gymnasium environment that has none: a test for each action, and for each kind of fact."""

import random
from collections.abc import Iterator, Sequence

from rrl.bias.modes import Argument, Bias, Constant, Mode, Threshold, Type, Variable
from rrl.logic.terms import Term, Var, arguments_of, compound, flat, is_number, signature
from rrl.worlds.gym.seeding import GlobalRandom
from rrl.worlds.gym.source import GymSource

_SAMPLED_STEPS = 1000
_ANYTHING = Variable(None, old=False, new=True, hidden=True)
_CONSTANT, _THRESHOLD = Constant("Value", None), Threshold("Number")


def default_bias(source: GymSource) -> Bias:
    kinds: dict[tuple[str | None, int], list[tuple[Term, ...]]] = {}
    with source.running(GlobalRandom(0)):
        for fact in _sampled_facts(source):
            kinds.setdefault(signature(fact), []).append(arguments_of(fact))
    modes = [Mode((flat(("action", action)),), ()) for action in source.actions]
    for (name, _), rows in kinds.items():
        for arguments in _ways_to_test(list(zip(*rows, strict=True))):
            places = [Var(f"#{index}") for index in range(len(arguments))]
            modes.append(Mode((compound(str(name), *places),), tuple(zip(places, arguments, strict=True))))
    return Bias({"Value": Type(), "Number": Type(numeric=True)}, tuple(modes))


def _ways_to_test(columns: Sequence[Sequence[Term]]) -> Iterator[list[Argument]]:
    """The whole fact, unless it holds a real number; and a threshold on each of its numbers."""
    if not any(isinstance(value, float) for column in columns for value in column):
        yield [_CONSTANT] * len(columns)
    numeric = [all(map(is_number, column)) for column in columns]
    for index in range(len(columns)):
        if numeric[index]:
            yield [_THRESHOLD if at == index else _ANYTHING if numeric[at] else _CONSTANT for at in range(len(columns))]


def _sampled_facts(source: GymSource) -> Iterator[Term]:
    chance = random.Random(0)
    source.seed(source.environment, 0)
    result = source.reset(source.environment, 0)
    for step in range(1, _SAMPLED_STEPS):
        yield from source.facts(result.observation)
        over = result.terminated or result.truncated
        if over or not (legal := source.legal(result.info, result.observation, source.environment)):
            result = source.reset(source.environment, step)
        else:
            result = source.step(source.environment, chance.choice(legal))
