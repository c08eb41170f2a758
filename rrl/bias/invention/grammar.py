"""Applies the rules of the grammar in turn, the simplest first, and gives the modes of the tests that they make."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rrl.bias.derived import NUMBER
from rrl.bias.invention import distances, numbers, objects
from rrl.bias.invention.pool import Pool, Sample, tried
from rrl.bias.invention.sampled import SampledTest
from rrl.bias.invention.tables import Table, table_test
from rrl.bias.modes import Bias, Type


class _Material(NamedTuple):
    """What the rules for numbers build on."""

    facts: list[SampledTest]  # the problem's own tests and tables
    kinds: list[SampledTest]  # those, their cases by one constant, and their comparisons with the goal
    roles: list[SampledTest]  # the facts, as relations between two objects
    closures: list[SampledTest]
    properties: list[SampledTest]  # of one object, which actions change
    selectors: list[SampledTest]  # each names one object at most, as an action's argument does
    images: list[SampledTest]  # where roles lead from properties


def invented_bias(
    bias: Bias, sample: Sample, own: Sequence[SampledTest], tables: Sequence[Table], needs_critic: bool
) -> Bias:
    """The bias with a mode for each invented test. `own` are its tests that can list their answers.

    If it `needs_critic`, that gets the counts of a state's facts and its lone numbers.
    """
    number = NUMBER if bias.types.get(NUMBER, Type(numeric=True)) == Type(numeric=True) else f"{NUMBER}_invented"
    bias = bias._replace(types={**bias.types, number: Type(numeric=True)})
    own = _without_amounts(own)
    pool = Pool(bias, sample, own, number)
    facts = [*own, *(test for test in tried(table_test(pool, table, own) for table in tables) if test not in own)]
    material = _on_objects(pool, facts)
    _distances(pool, material)
    totals = tried(numbers.totals(pool, material.kinds))
    _numbers(pool, material)
    if needs_critic:
        lone = (test for test in numbers.lone_numbers(own) if not test.of_action)
        bias = bias._replace(critic=(*bias.critic, *(numbers.named(pool, test) for test in (*totals, *lone))))
    modes = pool.modes
    wide = bias._replace(modes=(*bias.modes, *modes))
    unusable = wide.unusable()
    return bias._replace(modes=(*bias.modes, *(mode for mode in modes if mode not in unusable)))


def _without_amounts(tests: Sequence[SampledTest]) -> list[SampledTest]:
    """With no type for numbers that are amounts. Numbers name objects if a list of facts has them first."""
    amounts = {kind for test in tests for at, kind in enumerate(test.types) if test.is_numeric(at)}
    amounts -= {test.types[0] for test in tests if not test.is_single}
    return [replace(test, types=tuple(None if kind in amounts else kind for kind in test.types)) for test in tests]


def _on_objects(pool: Pool, tests: Sequence[SampledTest]) -> _Material:
    """Invent closures, comparisons with the goal, chains and compositions."""
    loops = (role for role in objects.roles_of(tests) if pool.match(*role.types) and not role.is_single)
    closures = {role: closed for role in loops if (closed := objects.closure(pool, role))}
    # The problem may have a closure or an open goal as a test of its own. Such a one is built on as if invented.
    built = [closed for role, closed in closures.items() if closed is not role]
    pairs = objects.goal_pairs(pool, [test for test in tests if test not in built])
    compared = tried(objects.against_goals(pool, pairs))
    built += [test for test in compared if not any(test in pair for pair in pairs)]
    facts = [test for test in tests if test not in built]
    tried(objects.chains(pool, pairs, closures))

    roles, cases = objects.roles_of(facts), [case for test in facts if not test.of_action for case in test.cases()]
    unary = (test for test in (*facts, *cases) if test.arity == 1 and test.types[0])
    properties = [test for test in unary if not (test.of_action or test.is_fixed)]
    kinds = list(dict.fromkeys([*facts, *cases, *compared]))
    singles = sorted((one for one in objects.concepts_of(kinds) if one.is_single), key=lambda one: not one.of_action)
    selectors = tried(objects.destinations(pool, facts, singles)) + singles
    images = tried(objects.images(pool, properties, roles))
    tried(objects.compositions(pool, roles))
    own_closures = list(dict.fromkeys(closed for role, closed in closures.items() if role not in built))
    return _Material(facts, kinds, roles, own_closures, properties, selectors, images)


def _distances(pool: Pool, material: _Material) -> None:
    graphs = [role for role in material.roles if pool.match(*role.types) and not role.is_function]
    fixed = (role for role in material.roles if pool.match(*role.types) and role.is_fixed and not role.is_single)
    graphs = list(dict.fromkeys([*tried(objects.both_ways(pool, role) for role in fixed), *graphs]))
    targets = [*objects.concepts_of(material.kinds), *material.images]
    tried(distances.along_roles(pool, graphs, material.selectors, targets))
    tried(distances.between_points(pool, material.facts, [*material.kinds, *material.images]))


def _numbers(pool: Pool, material: _Material) -> None:
    counts = dict(tried(numbers.counts(pool, material.closures, material.roles, material.properties)))
    attributes = numbers.attributes(material.facts)
    tried(numbers.best_objects(pool, list((counts | {test: test.view(0) for test in attributes}).items())))
    tried(numbers.values(pool, material.selectors, list(counts)))
    amounts = tried(numbers.values(pool, material.selectors, attributes)) + tried(numbers.extremes(pool, attributes))
    tried(numbers.differences(pool, list(dict.fromkeys([*numbers.lone_numbers(material.facts), *amounts]))))
