"""The tests that a domain gives rise to, with their Prolog clauses."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rrl.bias.derived import Relation
from rrl.bias.modes import Threshold
from rrl.importers.pddl.dynamics import placeholders
from rrl.importers.pddl.evidence import TaskInvariants
from rrl.importers.pddl.names import Names
from rrl.logic.prolog_text import clause, paragraphs, quoted, term

COST = "Cost"  # the type of numbers
HEADER = """\
% The tests derived from the domain. For a predicate p:
%   goal_p   the goal asks for it (goal_not_p: for its negation)
%   open_p   the goal asks for it, and it does not hold yet
%   p_plus   its transitive closure
% unfinished(X) holds if X is the first argument of an open goal."""


class DerivedTest(NamedTuple):
    """A test of an imported domain: how a bias may use it, with PDDL's names for types, and its Prolog."""

    relation: Relation
    clauses: str
    offered: bool = True  # in the bias; the others are there for users' own tests


def derive_tests(names: Names, evidence: TaskInvariants) -> list[DerivedTest]:
    domain = evidence.domain
    goals = [(name, sign) for name in domain.fluents for sign in (True, False) if evidence.in_goals(name, sign)]
    tests: list[DerivedTest] = []
    for name in domain.predicates:
        tests.append(_predicate(name, names, evidence))
        if name in domain.fluents:
            tests += _goal_forms(name, True, names, evidence, goals)
        if (name, False) in goals:
            tests += _goal_forms(name, False, names, evidence, goals)
        tests += _closures(name, names, evidence)
    tests += _unfinished(names, evidence, goals)
    for name, types in domain.functions.items():
        clauses = _table_test(names.function[name], names.function_table[name], len(types) + 1)
        tests.append(DerivedTest(Relation(names.function[name], types, (Threshold(COST),)), clauses))
    for name in domain.types.names[1:]:
        clauses = _table_test(names.type[name], names.type_table[name], 1)
        tests.append(
            DerivedTest(Relation(names.type[name], (name,), narrows=domain.types.in_tree(name) == name), clauses)
        )
    for name, type_name in domain.constants.items():
        clauses = clause(term(names.constant[name], "X", "E"), [f"X = {quoted(name)}"])
        tests.append(DerivedTest(Relation(names.constant[name], (type_name,), listed=True), clauses))
    return tests


def tests_text(tests: list[DerivedTest]) -> str:
    return paragraphs([HEADER, "\n".join(test.clauses for test in tests)])


def _table_test(name: str, table: str, arity: int) -> str:
    variables = placeholders(arity)
    return clause(term(name, *variables, "E"), ["member(task(Task), E)", term(table, "Task", *variables)])


def _predicate(name: str, names: Names, evidence: TaskInvariants) -> DerivedTest:
    test, types = names.predicate[name], evidence.domain.predicates[name]
    # A property's negation is needed to ask for some object without it. Its open form may be just that.
    negated = len(types) == 1 and not evidence.wanted_of_all(name, True)
    if name not in evidence.domain.fluents:
        return DerivedTest(
            Relation(test, types, negated=negated), _table_test(test, names.static_table[name], len(types))
        )
    variables = placeholders(len(types))
    clauses = clause(term(test, *variables, "E"), [term("member", term(test, *variables), "E")])
    single = len(types) == 1 and evidence.is_functional(name, ())
    return DerivedTest(Relation(test, types, varies=True, listed=single, negated=negated), clauses)


def _goal_forms(
    name: str, positive: bool, names: Names, evidence: TaskInvariants, goals: list[tuple[str, bool]]
) -> Iterator[DerivedTest]:
    types = evidence.domain.predicates[name]
    goal, still_open = names.goal[positive][name], names.open[positive][name]
    asked = (name, positive) in goals
    clauses = _table_test(goal, names.goal_table[positive][name], len(types))
    yield DerivedTest(Relation(goal, types), clauses, offered=asked and not evidence.wanted_of_all(name, positive))
    arguments = [*placeholders(len(types)), "E"]
    holds = term(names.predicate[name], *arguments)
    clauses = clause(term(still_open, *arguments), [term(goal, *arguments), f"\\+ {holds}" if positive else holds])
    yield DerivedTest(Relation(still_open, types, varies=len(goals) > 1), clauses, offered=asked)


def _closures(name: str, names: Names, evidence: TaskInvariants) -> Iterator[DerivedTest]:
    domain = evidence.domain
    types = domain.predicates[name]
    if len(types) != 2 or not (
        types[0] in domain.types.lineage(types[1]) or types[1] in domain.types.lineage(types[0])
    ):
        return
    in_goals = name in domain.fluents and evidence.chains_in_goals(name)
    in_starts = evidence.chains_in_starts(name) and not evidence.connects_all(name)
    yield _closure(names.closure[name], names.predicate[name], types, in_goals or in_starts)
    if name in domain.fluents:
        yield _closure(names.goal_closure[name], names.goal[True][name], types, in_goals)


def _closure(name: str, step: str, types: tuple[str, ...], offered: bool) -> DerivedTest:
    head = f"{name}(X, Y, E)"
    one_step, several = clause(head, [f"{step}(X, Y, E)"]), clause(head, [f"{step}(X, Z, E)", f"{name}(Z, Y, E)"])
    return DerivedTest(Relation(name, types), f":- table {name}/3.\n{one_step}\n{several}", offered)


def _unfinished(names: Names, evidence: TaskInvariants, goals: list[tuple[str, bool]]) -> Iterator[DerivedTest]:
    """One test for several kinds of open goal, so that one node can ask whether an object is done with."""
    domain = evidence.domain
    about_objects = [(name, positive) for name, positive in goals if domain.predicates[name]]
    subjects = [domain.predicates[name][0] for name, _ in about_objects]
    shared = [type_name for type_name, count in Counter(subjects).items() if count > 1]
    if not shared:
        return
    clauses = []
    for name, positive in about_objects:
        others = ["_"] * (len(domain.predicates[name]) - 1)
        clauses.append(clause("unfinished(X, E)", [term(names.open[positive][name], "X", *others, "E")]))
    common = (
        name for name in domain.types.lineage(shared[0]) if all(name in domain.types.lineage(other) for other in shared)
    )
    yield DerivedTest(Relation("unfinished", (next(common),), negated=True), "\n".join(clauses))
