"""Applies the rules of the grammar in turn, the simplest first, and gives the modes of the tests that they make."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from rrl.bias.derived import NUMBER
from rrl.bias.invention import distances, numbers, objects
from rrl.bias.invention.pool import MOST_TRIED, Pool, Sample, found
from rrl.bias.invention.sampled import SampledTest
from rrl.bias.invention.tables import Table, table_test
from rrl.bias.modes import Bias, Type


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
    facts = [*own, *(test for test in found(table_test(pool, table, own) for table in tables) if test not in own)]
    totals = _apply_rules(pool, facts)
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


def _apply_rules(pool: Pool, facts: Sequence[SampledTest]) -> list[SampledTest]:
    """Returns the counts of facts."""
    loops = [role for role in objects.roles_of(facts) if pool.match(*role.types) and not role.is_single]
    closures = {role: closed for role in loops if (closed := objects.closure(pool, role))}
    # The problem may have a closure or an open goal as a test of its own. Such a one is built on as if invented.
    facts = [test for test in facts if all(closed is not test or role is test for role, closed in closures.items())]
    pairs = objects.goal_pairs(pool, facts)
    compared = found(objects.against_goals(pool, pairs))
    facts = [test for test in facts if test not in compared or any(test in pair for pair in pairs)]
    roles = objects.roles_of(facts)
    loops = [role for role in roles if pool.match(*role.types) and not role.is_single]
    found(objects.chains(pool, pairs))
    cases = [case for test in facts if not test.of_action for case in test.cases()]
    kinds = list(dict.fromkeys([*facts, *cases, *compared]))
    properties = [
        test for test in (*facts, *cases) if test.arity == 1 and test.types[0] and not (test.of_action or test.is_fixed)
    ]

    concepts = objects.concepts_of(kinds)
    selectors = sorted((test for test in concepts if test.is_single), key=lambda test: not test.of_action)
    selectors = found(objects.destinations(pool, facts, selectors)) + selectors
    images = found(objects.images(pool, properties, roles))
    found(objects.compositions(pool, roles))

    graphs = [role for role in loops if not role.is_function]
    graphs += found(objects.both_ways(pool, role) for role in graphs if role.is_fixed)
    found(distances.along_roles(pool, list(dict.fromkeys(graphs)), selectors, [*concepts, *images]))
    found(distances.between_points(pool, facts, [*kinds, *images]))

    totals = found(numbers.totals(pool, kinds))
    tried = islice(
        numbers.counts(pool, found(objects.closure(pool, role) for role in loops), roles, properties), MOST_TRIED
    )
    counts = {test: domain for test, domain in tried if test}
    attributes = numbers.attributes(facts)
    measures = counts | {test: test.view(0) for test in attributes}
    found(numbers.best_objects(pool, list(measures.items())))
    found(numbers.values(pool, selectors, list(counts)))
    amounts = found(numbers.values(pool, selectors, attributes)) + found(numbers.extremes(pool, attributes))
    found(numbers.differences(pool, list(dict.fromkeys([*numbers.lone_numbers(facts), *amounts]))))
    return totals
