"""Invented tests on objects: goals that are met or open, closures, chains and compositions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from rrl.bias.invention.pool import Pool
from rrl.bias.invention.sampled import SampledTest, joined
from rrl.logic.definitions import ITSELF, Clause
from rrl.logic.terms import NOT, Var

X, Y, Z = Var("X"), Var("Y"), Var("Z")
_MOST_PAIRS = 400_000


def roles_of(tests: Sequence[SampledTest]) -> list[SampledTest]:
    return [role for test in tests if not test.of_action for role in test.pairs()]


def concepts_of(tests: Sequence[SampledTest]) -> list[SampledTest]:
    """A view of each argument that takes variables. Of those with the same answers, the first stays."""
    views = (test.view(index) for test in tests for index, kind in enumerate(test.types) if kind)
    distinct: dict[object, SampledTest] = {}
    for view in views:
        distinct.setdefault((view.answers, view.of_action), view)
    return list(distinct.values())


def goal_pairs(pool: Pool, tests: Sequence[SampledTest]) -> list[tuple[SampledTest, SampledTest]]:
    """Each relation that changes, with each fixed one that may be its goal. Those named as goals come first."""
    tests = [test for test in tests if not test.of_action and 1 <= test.arity <= 3 and all(test.types)]
    pairs = [
        (now, goal)
        for now, goal in product(tests, tests)
        if goal.is_fixed
        and not now.is_fixed
        and now.arity == goal.arity
        and all(map(pool.match, now.types, goal.types, strict=True))
    ]
    named = [(now, goal) for now, goal in pairs if goal.name == f"goal_{now.name}"]
    claimed = {test for pair in named for test in pair}
    return named + [pair for pair in pairs if claimed.isdisjoint(pair) and not pair[1].name.startswith("goal_")]


def against_goals(pool: Pool, pairs: Sequence[tuple[SampledTest, SampledTest]]) -> Iterator[SampledTest | None]:
    """What holds now and in the goal, only in the goal, and only now."""
    for now, goal in pairs:
        head = (X, Y, Z)[: now.arity]
        names = [f"{now.name}_and_{goal.name}", f"{goal.name}_not_{now.name}", f"{now.name}_not_{goal.name}"]
        if goal.name == f"goal_{now.name}":
            names = [f"{word}_{now.name}" for word in ("met", "open", "surplus")]
        bodies = [(now(*head), goal(*head)), (goal(*head), (NOT, now(*head))), (now(*head), (NOT, goal(*head)))]
        for name, body in zip(names, bodies, strict=True):
            yield pool.add(name, [Clause(head, body)], now.types, [now, goal])


def closure(pool: Pool, role: SampledTest) -> SampledTest | None:
    """One or more steps of a role. None if listing them would take too long."""
    if sum(len({row[0] for row in rows}) ** 2 for rows in set(role.answers)) > _MOST_PAIRS:
        return None
    clauses = [Clause((X, Y), (role(X, Y),)), Clause((X, Y), (role(X, Z), (ITSELF, Z, Y)))]
    return pool.add(f"{role.name}_plus", clauses, role.types, [role], tabling="all")


def both_ways(pool: Pool, role: SampledTest) -> SampledTest | None:
    """A fixed role, such as a list of roads, in either direction."""
    clauses = [Clause((X, Y), (role(X, Y),)), Clause((X, Y), (role(Y, X),))]
    return pool.add(f"{role.name}_either_way", clauses, role.types, [role])


def chains(
    pool: Pool, pairs: Sequence[tuple[SampledTest, SampledTest]], closures: Mapping[SampledTest, SampledTest]
) -> Iterator[SampledTest | None]:
    """The objects for which a role is not as the goal has it, somewhere on the chain that leads on from them.

    A goal may say where every object belongs, or leave some free. A free one is misplaced if it takes another's place.
    """
    for now, goal in pairs:
        if not (onward := closures.get(now)):
            continue
        unmet = Clause((X,), (goal(X, Y), (NOT, now(X, Y))))
        unwanted = Clause((X,), (now(X, Y), (NOT, goal(X, Y))))
        in_the_way = Clause((X,), (now(X, Y), goal(Z, Y), ("\\==", Z, X)))
        for own, whole, other in (("wrong", "misplaced", unwanted), ("in_the_way", "must_move", in_the_way)):
            wrong = pool.helper(f"{own}_{now.name}", [unmet, other])
            clauses = [Clause((X,), (wrong(X),)), Clause((X,), (onward(X, Y), wrong(Y)))]
            yield pool.add(f"{whole}_{now.name}", clauses, now.types[:1], [now, goal])


def images(pool: Pool, concepts: Sequence[SampledTest], roles: Sequence[SampledTest]) -> Iterator[SampledTest | None]:
    """Where a role leads from the objects of a concept, such as the destination of what is carried."""
    for concept, role in product(concepts, with_inverses(roles)):
        if pool.match(concept.types[0], role.types[0]) and concept.template[0] != role.template[0]:
            clause = Clause((Y,), (concept(X), role(X, Y)))
            name = f"{role.name}_of_{concept.name}".replace("_inverse_of_", "_")
            yield pool.add(name, [clause], role.types[1:], [concept, role], is_shorthand=True)


def compositions(pool: Pool, roles: Sequence[SampledTest]) -> Iterator[SampledTest | None]:
    """One role and then another, where each leads to one object at most."""
    functions = [role for role in with_inverses(roles) if role.is_function and not role.is_single]
    for first, second in product(functions, functions):
        if pool.match(first.types[1], second.types[0]) and first.template[0] != second.template[0]:
            clause = Clause((X, Z), (first(X, Y), second(Y, Z)))
            types = (first.types[0], second.types[1])
            yield pool.add(f"{first.name}_then_{second.name}", [clause], types, [first, second], is_shorthand=True)


def destinations(
    pool: Pool, tests: Sequence[SampledTest], selectors: Sequence[SampledTest]
) -> Iterator[SampledTest | None]:
    """Where an action leads on a map such as `next(From, Direction, To)`, from the place that a fact names."""
    for test in (test for test in tests if test.arity == 3 and not test.of_action):
        for here, way, order in product(selectors, selectors, ((0, 1, 2), (0, 2, 1), (1, 0, 2))):
            source, label, target = (test.types[index] for index in order)
            fits = pool.match(source, target) and pool.match(here.types[0], source) and pool.match(way.types[0], label)
            if fits and way.of_action and not here.of_action and not pool.match(source, label):
                clause = Clause((Z,), (here(X), way(Y), test.view(*order)(X, Y, Z)))
                yield pool.add(joined("next", here.name), [clause], [target], [test, here, way])


def with_inverses(roles: Sequence[SampledTest]) -> list[SampledTest]:
    inverses = [role.view(1, 0) for role in roles]
    return [
        *roles,
        *(inverse for role, inverse in zip(roles, inverses, strict=True) if inverse.answers != role.answers),
    ]
