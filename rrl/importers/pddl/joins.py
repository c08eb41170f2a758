"""A condition as a Prolog join whose work follows the size of the state and the number of answers.

Checks come as soon as their variables are bound. Parts that share no free variable are solved once each, and then
multiplied. A fluent that is read inside a loop is indexed before that loop, so that the loop never scans the state.
A disjunction or a quantifier is a check, with a join of its own inside.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from rrl.importers.pddl.evidence import TaskInvariants
from rrl.importers.pddl.formulas import (
    EQUALS,
    Atom,
    Conjunction,
    Disjunction,
    Exists,
    Formula,
    Literal,
    free_variables,
    is_variable,
)
from rrl.importers.pddl.names import Names, Schema
from rrl.logic.prolog_text import listed, term


class Source(Enum):
    """Where a condition finds its answers, in the order of preference."""

    EQUALITY = auto()
    STATE = auto()
    STATIC = auto()
    FUNCTION = auto()
    TYPE = auto()
    FORMULA = auto()


@dataclass(frozen=True)
class Condition:
    """One part of a conjunction, with where its facts are looked up."""

    source: Source
    atom: Atom
    positive: bool = True
    formula: Disjunction | Exists | None = None  # whose free variables are the atom's arguments

    def free(self, bound: frozenset[str]) -> list[str]:
        return [name for name in dict.fromkeys(self.atom.arguments) if is_variable(name) and name not in bound]

    def given(self, bound: frozenset[str]) -> list[int]:
        free = self.free(bound)
        return [position for position, name in enumerate(self.atom.arguments) if name not in free]


def join_goals(
    schema: Schema,
    evidence: TaskInvariants,
    variables: Mapping[str, str],
    conjunction: Conjunction,
    given: frozenset[str] = frozenset(),
    functions: Sequence[Atom] = (),
) -> list[str]:
    """Goals that find in `State` each binding of the typed variables, once. The `functions` must have values."""
    conditions = _conditions(conjunction, variables, evidence, functions)
    goals = _Join(schema, schema.names, evidence).goals(conditions, given, None)
    needs_task = any(re.search(r"\bTask\b", goal) for goal in goals)
    return ["memberchk(task(Task), State)"] * needs_task + goals


def _conditions(
    conjunction: Conjunction, variables: Mapping[str, str], evidence: TaskInvariants, functions: Sequence[Atom] = ()
) -> list[Condition]:
    domain = evidence.domain

    def condition(formula: Formula) -> Condition:
        if not isinstance(formula, Literal):
            return Condition(Source.FORMULA, Atom("", tuple(free_variables(formula))), formula=formula)
        if formula.atom.name == EQUALS:
            return Condition(Source.EQUALITY, *formula)
        return Condition(Source.STATE if formula.atom.name in domain.fluents else Source.STATIC, *formula)

    implied = {
        (argument, supertype)
        for atom, positive in (formula for formula in conjunction if isinstance(formula, Literal))
        if positive and atom.name != EQUALS and atom.name not in domain.loosely_typed
        for argument, type_name in zip(atom.arguments, domain.predicates[atom.name], strict=True)
        for supertype in domain.types.lineage(type_name)
    }
    return [
        *map(condition, conjunction),
        *(Condition(Source.FUNCTION, atom) for atom in dict.fromkeys(functions)),
        *(
            Condition(Source.TYPE, Atom(type_name, (variable,)))
            for variable, type_name in variables.items()
            # The only object of a type is the best place to start, even where its type is implied.
            if (variable, type_name) not in implied or evidence.has_one_object(type_name)
        ),
    ]


def _bracketed(goals: Sequence[str], opening: str = "(") -> str:
    """On one line if that is short, and otherwise with the goals in a column."""
    line = ", ".join(goals) or "true"
    return f"{opening} {line}" if len(line) < 70 and "\n" not in line else _indented(f"{opening} ", ",\n".join(goals))


def _indented(start: str, text: str) -> str:
    return start + text.replace("\n", "\n" + " " * len(start))


def _independent_parts(conditions: Sequence[Condition], bound: frozenset[str]) -> list[list[Condition]]:
    groups: list[set[str]] = []
    for condition in conditions:
        free = set(condition.free(bound))
        groups = [group for group in groups if not group & free] + [free.union(*(g for g in groups if g & free))]
    return [[condition for condition in conditions if group & set(condition.free(bound))] for group in groups]


@dataclass(frozen=True)
class _Join:
    """Inside a loop, `indexes` collects the goals that must run before it; outside any, it is None."""

    schema: Schema
    names: Names
    evidence: TaskInvariants

    def goals(self, conditions: Sequence[Condition], bound: frozenset[str], indexes: list[str] | None) -> list[str]:
        ready = sorted((one for one in conditions if not one.free(bound)), key=lambda one: one.formula is not None)
        checks = [self._goal(condition, bound, indexes) for condition in ready]
        rest = [condition for condition in conditions if condition.free(bound)]
        if not rest:
            return checks
        generators = [condition for condition in rest if self._can_generate(condition, bound)]
        first = min(generators, key=lambda condition: self._rank(condition, bound))
        others = [condition for condition in rest if condition is not first]
        now_bound = bound.union(first.free(bound))
        if self._has_one_answer(first, bound):
            return [*checks, self._goal(first, bound, indexes), *self.goals(others, now_bound, indexes)]
        parts = _independent_parts(rest, bound)
        if len(parts) > 1:
            return checks + self._product(parts, bound, indexes)
        before: list[str] = []
        loop = [
            self._goal(first, bound, indexes),
            *self.goals(others, now_bound, before if indexes is None else indexes),
        ]
        return checks + before + loop

    def _product(self, parts: list[list[Condition]], bound: frozenset[str], indexes: list[str] | None) -> list[str]:
        collect, multiply = [], []
        for part in parts[:-1]:
            free = self.schema.terms(dict.fromkeys(name for condition in part for name in condition.free(bound)))
            answer = "-".join(free)
            answers = self.schema.new_variable(f"{free[0]}-choices")
            body = ",\n".join(self.goals(part, bound, indexes)).replace("\n", "\n" + " " * 10)
            collect += [f"findall({answer},\n        ( {body}\n        ),\n        {answers})", f"{answers} \\== []"]
            multiply.append(term("member", answer, answers))
        return collect + self.goals(parts[-1], bound, indexes) + multiply

    def _can_generate(self, condition: Condition, bound: frozenset[str]) -> bool:
        if condition.formula or not condition.positive:
            return False
        return condition.source != Source.EQUALITY or bool(condition.given(bound))

    def _has_one_answer(self, condition: Condition, bound: frozenset[str]) -> bool:
        if condition.source == Source.TYPE:
            return self.evidence.has_one_object(condition.atom.name)
        if condition.source in (Source.STATE, Source.STATIC):
            return self.evidence.is_functional(condition.atom.name, tuple(condition.given(bound)))
        return condition.source == Source.EQUALITY

    def _rank(self, condition: Condition, bound: frozenset[str]) -> tuple[bool, bool, int, int]:
        many = not self._has_one_answer(condition, bound)
        return many, not condition.given(bound), condition.source.value, -len(condition.free(bound))

    def _goal(self, condition: Condition, bound: frozenset[str], indexes: list[str] | None) -> str:
        name, arguments = condition.atom.name, self.schema.terms(condition.atom.arguments)
        match condition.source:
            case Source.FORMULA:
                assert condition.formula
                return self._check(condition.formula, bound, indexes)
            case Source.EQUALITY:
                return (" = " if condition.positive else " \\= ").join(arguments)
            case Source.STATE:
                goal = self._state_goal(condition, bound, indexes)
            case Source.STATIC:
                goal = term(self.names.static_table[name], "Task", *arguments)
            case Source.FUNCTION:
                goal = term(self.names.function_table[name], "Task", *arguments, "_")
            case Source.TYPE:
                goal = term(self.names.type_table[name], "Task", *arguments)
        return goal if condition.positive else f"\\+ {goal}"

    def _check(self, formula: Disjunction | Exists, bound: frozenset[str], indexes: list[str] | None) -> str:
        def goals(body: Conjunction, variables: Mapping[str, str]) -> list[str]:
            return self.goals(_conditions(body, variables, self.evidence), bound, indexes)

        if isinstance(formula, Exists):
            text = _bracketed(goals(formula.body, dict(formula.variables))) + " )"
            return _indented("once(", text) + ")" if formula.positive else _indented("\\+ ", text)
        branches = [_bracketed(goals(body, {}), ";" if at else "(") for at, body in enumerate(formula.branches)]
        return _indented("once(", "\n".join(branches) + " )") + ")" if branches else "fail"

    def _state_goal(self, condition: Condition, bound: frozenset[str], indexes: list[str] | None) -> str:
        fact = self.schema.fact(condition.atom)
        if indexes is None:
            return term("member" if condition.free(bound) else "memberchk", fact, "State")
        keys = self.schema.terms(name for name in dict.fromkeys(condition.atom.arguments) if name in bound)
        key = keys[0] if len(keys) == 1 else listed(keys)
        index = self.schema.new_variable(f"{condition.atom.name}-index")
        indexes.append(term("index_facts", key, fact, "State", index))
        return term("indexed", key, fact, index)
