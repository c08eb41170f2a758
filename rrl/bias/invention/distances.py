"""Invented distances to the nearest object of a kind: along a relation, or between coordinates."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

from rrl.bias.invention.objects import X, Y, Z
from rrl.bias.invention.pool import Pool
from rrl.bias.invention.sampled import SampledTest, anonymous
from rrl.logic.definitions import AGGREGATE, ITSELF, Clause
from rrl.logic.terms import NOT, Literal, Term, Var, arguments_of, conjoin, flat, spell, subterms

type Offset = tuple[int, ...]

DISTANCE, STEPS, FEWER = Var("Distance"), Var("Steps"), Var("Fewer")
_AXES = "XYZ"
_MOST_MOVES = 16  # different actions that shift a position
_USUALLY = 0.25  # of an action's steps that must show its offset; the others may be blocked, or slip
_INSIDE = 0.5  # of a fact's points that must lie where the origin can be


class Origin(NamedTuple):
    """The point that distances are measured from, as a test with an argument for each axis."""

    name: str
    at: Callable[..., Literal]
    seen: SampledTest  # the points that it has been at
    parts: list[SampledTest]
    heading: Callable[..., Literal] | None = None  # the offset that the action points in


def along_roles(
    pool: Pool, roles: Sequence[SampledTest], selectors: Sequence[SampledTest], concepts: Sequence[SampledTest]
) -> Iterator[SampledTest | None]:
    """The fewest steps of a role from the object that an action or a fact names, to any of a concept."""
    for selector, role in product(selectors, roles):
        if not pool.match(selector.types[0], role.types[0]):
            continue
        longer = ((ITSELF, X, Z, FEWER), role(Z, Y), ("is", STEPS, ("+", FEWER, 1)))
        path = pool.helper(
            f"{role.name}_steps", [Clause((X, Y, 1), (role(X, Y),)), Clause((X, Y, STEPS), longer)], "min"
        )
        apart = Clause((X, Y, DISTANCE), (("\\==", X, Y), path(X, Y, STEPS), ("=", DISTANCE, STEPS)))
        between = pool.helper(f"{role.name}_distance", [Clause((X, Y, 0), (("==", X, Y),)), apart])
        for target in concepts:
            if pool.match(target.types[0], role.types[1]) and _is_target(target, selector, role):
                nearest = (AGGREGATE, ("min", STEPS), conjoin([target(Y), between(X, Y, STEPS)]), DISTANCE)
                name, parts = f"{selector.name}_to_{target.name}_by_{role.name}", [selector, role, target]
                yield pool.add(name, [Clause((DISTANCE,), (selector(X), nearest))], [None], parts)


def _is_target(target: SampledTest, *others: SampledTest) -> bool:
    return not target.of_action and all(target.predicate != other.predicate for other in others)


def between_points(
    pool: Pool, own: Sequence[SampledTest], tests: Sequence[SampledTest]
) -> Iterator[SampledTest | None]:
    """The steps along the axes from where the action leads to the nearest of a kind of fact, and to one straight ahead.

    `own` has the problem's own tests.
    """
    facts = [test.unpacked() for test in tests if not test.of_action]
    for origin in _origins(pool, [test.unpacked() for test in own if test.is_single]):
        here, there = (_point(origin.seen.arity, mark) for mark in ("", "1"))
        gaps = [("-", far, near) for near, far in zip(here, there, strict=True)]
        for target in (
            place for fact in facts if _is_target(fact, origin.seen) for place in _places(pool, fact, origin)
        ):
            parts = [*origin.parts, target]
            measured = conjoin([target(*there), ("is", STEPS, _sum([("abs", gap) for gap in gaps]))])
            body: tuple[Literal, ...] = (origin.at(*here), (AGGREGATE, ("min", STEPS), measured, DISTANCE))
            yield pool.add(f"{origin.name}_to_{target.name}", [Clause((DISTANCE,), body)], [None], parts)
            if origin.heading and len(here) > 1:
                way = _point(len(here), "", "D")
                ahead: list[Literal] = [
                    ("is", STEPS, _sum([("*", *pair) for pair in zip(gaps, way, strict=True)])),
                    (">", STEPS, 0),
                ]
                ahead += [("=:=", gap, ("*", STEPS, step)) for gap, step in zip(gaps, way, strict=True)]
                nearest = (AGGREGATE, ("min", STEPS), conjoin([target(*there), *ahead]), DISTANCE)
                body = (origin.seen(*here), origin.heading(*way), nearest)
                yield pool.add(f"{target.name}_ahead", [Clause((DISTANCE,), body)], [None], parts)


def _point(axes: int, suffix: str, prefix: str = "") -> list[Var]:
    return [Var(f"{prefix}{axis}{suffix}") for axis in _AXES[:axes]]


def _sum(terms: Sequence[Term]) -> Term:
    return reduce(lambda total, term: ("+", total, term), terms)


def _origins(pool: Pool, singles: Sequence[SampledTest]) -> Iterator[Origin]:
    """Each action whose numbers may be a point, and each fact that the actions move about."""
    actions = [test for test in singles if test.of_action]
    for test in singles:
        axes = [index for index in range(test.arity) if all(type(value) is int for value in test.values(index))]
        if test.of_action and 1 <= len(axes) <= 2:
            yield Origin(test.name, test.view(*axes), test.view(*axes), [test])
        elif axes and not (test.of_action or test.is_fixed):
            offsets = _offsets(pool, test.view(*axes))
            # A position can go both ways, and a counter cannot.
            moved = [
                at
                for at, steps in enumerate(zip(*offsets.values(), strict=True))
                if any(one and -one in steps for one in steps)
            ]
            shifts = {action: tuple(offset[at] for at in moved) for action, offset in offsets.items()}
            shifts = {action: offset for action, offset in shifts.items() if any(offset)}
            if 0 < len(shifts) <= _MOST_MOVES and len(moved) <= len(_AXES):
                yield _mover(pool, test.name, test.view(*(axes[at] for at in moved)), shifts, actions)


def _offsets(pool: Pool, numbers: SampledTest) -> dict[Term, Offset]:
    """What each action usually adds to a fact's numbers. There is none if actions name the new numbers instead."""
    later = pool.sample.answers((numbers(*map(Var, range(numbers.arity))),), numbers.arity, later=True) or ()
    changes: dict[Term, Counter[Offset]] = defaultdict(Counter)
    is_named = []
    for action, olds, news in zip(pool.sample.actions, numbers.answers, later, strict=False):
        for old, new in product(olds, news):
            changes[action][tuple(after - before for before, after in zip(old, new, strict=True))] += 1
            if reached := set(new) - set(old):
                is_named.append(reached <= set(subterms(action)))
    offsets = {}
    for action in sorted(changes, key=spell) if 2 * sum(is_named) < len(is_named) else ():
        for offset, times in [one for one in changes[action].most_common(2) if any(one[0])][:1]:
            if times >= max(_USUALLY * changes[action].total(), 2):
                offsets[action] = offset
    return offsets


def _mover(
    pool: Pool, name: str, position: SampledTest, shifts: dict[Term, Offset], actions: list[SampledTest]
) -> Origin:
    now, way, then = _point(position.arity, "0"), _point(position.arity, "", "D"), _point(position.arity, "")
    step = pool.helper(f"{name}_step", [Clause(offset, (flat(("action", one)),)) for one, offset in shifts.items()])
    sums = [("is", new, ("+", old, shift)) for old, shift, new in zip(now, way, then, strict=True)]
    moving = Clause(tuple(then), (position(*now), step(*way), *sums))
    staying = Clause(tuple(then), ((NOT, step(*(anonymous() for _ in way))), position(*then)))
    # An action such as fire(up) points the way that move(up) goes.
    ways = {arguments_of(action): offset for action, offset in shifts.items() if arguments_of(action)}
    pointing = {one: ways[arguments_of(one)] for one in pool.sample.actions if arguments_of(one) in ways}
    pointing = {one: (pointing | shifts)[one] for one in sorted(pointing | shifts, key=spell)}
    clauses = [Clause(offset, (flat(("action", action)),)) for action, offset in pointing.items()]
    heading = step if len(pointing) == len(shifts) else pool.helper(f"{name}_heading", clauses)
    return Origin(
        f"next_{name}", pool.helper(f"next_{name}", [moving, staying]), position, [position, *actions], heading
    )


def _places(pool: Pool, fact: SampledTest, origin: Origin) -> list[SampledTest]:
    """The runs of a fact's arguments that best fit as points among the origin's."""
    seen, shares = origin.seen, {}
    bounds = [(min(seen.values(axis)), max(seen.values(axis))) for axis in range(seen.arity)]
    for first in range(fact.arity - seen.arity + 1):
        axes = range(first, first + seen.arity)
        if all(map(fact.is_numeric, axes)) and all(
            pool.match(kind, fact.types[axis]) or not kind for kind, axis in zip(seen.types, axes, strict=True)
        ):
            points = set().union(*(view := fact.view(*axes)).answers)
            inside = [all(low <= at <= high for at, (low, high) in zip(one, bounds, strict=True)) for one in points]
            shares[view] = sum(inside) / len(points)
    return [view for view, share in shares.items() if share >= max(_INSIDE, *shares.values())][:2]
