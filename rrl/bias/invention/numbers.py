"""Invented numbers: counts, least and greatest values, the value of a chosen object, and differences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

from rrl.bias.invention.objects import X, Y, with_inverses
from rrl.bias.invention.pool import Pool
from rrl.bias.invention.sampled import SampledTest, anonymous
from rrl.bias.sorts import span_alike
from rrl.logic.definitions import AGGREGATE, Clause
from rrl.logic.terms import Var, conjoin

COUNT, AMOUNT, OTHER, DIFFERENCE = Var("Count"), Var("Amount"), Var("Other"), Var("Difference")
_FOLDS = {"least": "min", "greatest": "max"}


def totals(pool: Pool, tests: Sequence[SampledTest]) -> Iterator[SampledTest | None]:
    """How many facts of a kind a state has."""
    for test in tests:
        if not (test.is_single or test.of_action or test.is_fixed):
            counted = (AGGREGATE, "count", test(*(anonymous() for _ in test.types)), COUNT)
            yield pool.add(f"{test.name}_count", [Clause((COUNT,), (counted,))], [None], [test])


def counts(
    pool: Pool, closures: Sequence[SampledTest], roles: Sequence[SampledTest], concepts: Sequence[SampledTest]
) -> Iterator[tuple[SampledTest, SampledTest] | None]:
    """To how many objects a role leads from one: all of them, or those of a concept. Each comes with its objects."""
    ways = [(role, None) for role in (*with_inverses(closures), *with_inverses(roles))]
    for role, concept in [*ways, *product(with_inverses(roles), concepts)]:
        if not role.is_function and (concept is None or pool.match(role.types[1], concept.types[0])):
            goals, parts = ([role(X, Y), concept(Y)], [role, concept]) if concept else ([role(X, Y)], [role])
            clause = Clause((X, COUNT), ((AGGREGATE, "count", conjoin(goals), COUNT),))
            name, objects = "_".join(part.name for part in parts), role.view(0)
            test = pool.add(f"{name}_count", [clause], [role.types[0], None], parts, domain=objects)
            yield (test, objects) if test else None


def attributes(tests: Sequence[SampledTest]) -> list[SampledTest]:
    """The views that give an object a number."""
    views = (
        replace(test.view(owner, index), name=test.view(index).name if test.arity > 2 else test.name)
        for test in tests
        for owner, index in combinations(range(test.arity), 2)
        if test.types[owner] and test.is_numeric(index) and not (test.of_action or test.is_single)
    )
    return [view for view in views if view.is_function]


def extremes(pool: Pool, attributes: Sequence[SampledTest]) -> Iterator[SampledTest | None]:
    """The least and the greatest number that any object has."""
    for test, (word, fold) in product(attributes, _FOLDS.items()):
        clause = Clause((AMOUNT,), ((AGGREGATE, (fold, OTHER), test(anonymous(), OTHER), AMOUNT),))
        yield pool.add(f"{word}_{test.name}", [clause], [None], [test])


def best_objects(pool: Pool, measures: Sequence[tuple[SampledTest, SampledTest]]) -> Iterator[SampledTest | None]:
    """The objects that have the least or the greatest number. Each measure comes with its objects."""
    for (test, objects), (word, fold) in product(measures, _FOLDS.items()):
        everyone = (AGGREGATE, (fold, OTHER), conjoin([objects(Y), test(Y, OTHER)]), AMOUNT)
        extreme = pool.helper(f"{word}_{test.name}", [Clause((AMOUNT,), (everyone,))])
        clause = Clause((X,), (extreme(AMOUNT), objects(X), test(X, OTHER), ("=:=", OTHER, AMOUNT)))
        yield pool.add(f"has_{word}_{test.name}", [clause], test.types[:1], [test])


def values(
    pool: Pool, selectors: Sequence[SampledTest], measures: Sequence[SampledTest]
) -> Iterator[SampledTest | None]:
    """The number of the one object that an action or a fact names."""
    for selector, test in product(selectors, measures):
        if pool.match(selector.types[0], test.types[0]):
            clause = Clause((AMOUNT,), (selector(X), test(X, AMOUNT)))
            yield pool.add(
                f"{test.name}_of_{selector.name.removeprefix('action_')}",
                [clause],
                [None],
                [selector, test],
                is_shorthand=True,
            )


def lone_numbers(tests: Sequence[SampledTest]) -> list[SampledTest]:
    """A view of each number of which a decision has one at most."""
    singles = (test for test in tests if test.is_single)
    views = (test.view(index) for test in singles for index in range(test.arity) if test.is_numeric(index))
    return [view for view in views if len(view.values(0)) > 1]


def named(pool: Pool, number: SampledTest) -> str:
    """The name of a test with just this number."""
    is_whole = number.template[1:] == (Var(0),)
    return str((number if is_whole else pool.helper(number.name, [Clause((AMOUNT,), (number(AMOUNT),))]))(AMOUNT)[0])


def differences(pool: Pool, numbers: Sequence[SampledTest]) -> Iterator[SampledTest | None]:
    """One number less another that has a like range. Those that depend on the action come first."""
    pairs = sorted(combinations(numbers, 2), key=lambda pair: not (pair[0].of_action or pair[1].of_action))
    for first, second in pairs:
        together = any(one and other for one, other in zip(first.answers, second.answers, strict=True))
        is_simple = not (first.size and second.size) or (first.of_action and second.of_action)
        if (
            together
            and is_simple
            and first.template[0] != second.template[0]
            and span_alike(first.values(0), second.values(0))
        ):
            body = (first(AMOUNT), second(OTHER), ("is", DIFFERENCE, ("-", AMOUNT, OTHER)))
            name = f"{first.name}_minus_{second.name.removeprefix('action_')}"
            yield pool.add(name, [Clause((DIFFERENCE,), body)], [None], [first, second])
