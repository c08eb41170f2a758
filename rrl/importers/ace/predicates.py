"""ACE's predicates as ordinary tests, which take the example as a last argument.

The test for `p/2` is named `'p/2'`, so that it cannot clash with a predicate of the user's or of Prolog's.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.logic.terms import (
    LOOK_UP,
    NOT,
    Literal,
    Term,
    Var,
    arguments_of,
    compound,
    conjoin,
    conjuncts,
    is_comparison,
    is_negation,
    name_of,
    signature,
)
from rrl.prolog import engine
from rrl.prolog.clauses import clauses_of
from rrl.prolog.knowledge import Knowledge

Signature = tuple[str, int]

MODEL = Var("The example")  # no variable of the user's can have this name
_TEST_NAME = re.compile(r"'([^']+)/(\d+)'(/\d+)?")
# The positions of the goals in each construct that the native engine knows.
_CONTROL = {
    **dict.fromkeys([(",", 2), (";", 2), ("->", 2), ("*->", 2), ("forall", 2)], (1, 2)),
    **dict.fromkeys([(NOT, 1), ("not", 1), ("once", 1)], (1,)),
    ("aggregate_all", 3): (2,),
}
_CALL_NOTHING = {("true", 0), ("fail", 0), ("false", 0), ("!", 0), ("is", 2), ("between", 3)}
_CALL_NOTHING |= {("member", 2), ("memberchk", 2), (LOOK_UP, 2)}


def ask(knowledge: Knowledge, name: str, *arguments: object) -> Any:
    engine.use_module(Path(__file__).with_name("database.pl"))
    return engine.call("rrl_ace", name, knowledge.module, *arguments)


def as_written(literal: Literal) -> Term:
    """The goal that a test stands for."""
    if is_negation(literal):
        return (NOT, conjoin(map(as_written, conjuncts(literal[1]))))
    if is_comparison(literal):
        return literal
    if signature(literal) == (LOOK_UP, 1):
        return literal[1]
    return compound(str(name_of(literal)).rpartition("/")[0], *arguments_of(literal))


def in_users_words(message: str) -> str:
    return _TEST_NAME.sub(lambda found: f"{found[1]}/{found[2]}" if found[3] else found[1], message)


def located(error: InputError, knowledge: Knowledge) -> InputError:
    """The error at the user's predicate, if it is about a test."""
    test = None if error.path else _TEST_NAME.match(error.message)
    where = test and ask(knowledge, "defined_at", test[1], int(test[2]))
    return InputError(in_users_words(error.message), *(where[1:] if where else (error.path, error.line)))


class Predicates:
    """Rewrites ACE's predicates, which read the current model from the database, as tests on an example."""

    def __init__(self, knowledge: Knowledge, in_models: Collection[Signature]) -> None:
        """`in_models` are the predicates whose facts differ between examples."""
        self._knowledge = knowledge
        self._kinds: dict[Signature, str] = {}
        self._tests: set[Signature] = set()
        self._waiting: list[Signature] = []
        self._queries = 0
        self.unknown: list[Signature] = []  # called, but with no clauses anywhere
        self._in_models = {one: self._join_models(*one) for one in in_models}

    def _join_models(self, name: str, arity: int) -> list[tuple[Term, Term]]:
        """Let Prolog find a predicate's facts in the model. Returns the clauses that it has for all models."""
        shared, head = self._clauses(name, arity), _general(name, arity)
        ask(self._knowledge, "declare", name, arity)
        self._knowledge.add_clause(head, ("in_current_example", ask(self._knowledge, "kept_as", head)))
        return shared or []

    def _clauses(self, name: str, arity: int) -> list[tuple[Term, Term]] | None:
        match clauses_of(self._knowledge, name, arity):
            case ("table", rows):
                return [(compound(name, *row), "true") for row in rows]
            case ("rules", "false", clauses):
                return [(head, body) for _, head, body in clauses]
        return None

    def literal(self, goal: Term) -> Literal:
        """The test for a goal."""
        if is_negation(goal):
            return (NOT, conjoin(map(self.literal, conjuncts(goal[1]))))
        if is_comparison(goal):
            return goal
        test = self._test(goal)
        self._define_waiting()
        return test

    def query(self, answer: Term, goal: Term) -> str:
        """The name of a new test, whose one argument is `answer` for each solution of the goal."""
        self._queries += 1
        name = f"query {self._queries}"
        self._knowledge.add_clause((name, answer, MODEL), self._on_example(goal))
        self._define_waiting()
        return name

    def _test(self, goal: Term) -> Literal:
        name, arity = str(name_of(goal)), len(arguments_of(goal))
        if (name, arity) not in self._tests:
            self._tests.add((name, arity))
            self._waiting.append((name, arity))
        return compound(f"{name}/{arity}", *arguments_of(goal))

    def _call(self, goal: Term) -> Term:
        return (name_of(self._test(goal)), *arguments_of(goal), MODEL)

    def _define_waiting(self) -> None:
        while self._waiting:
            one = self._waiting.pop()
            for head, body in self._test_clauses(one, _general(*one)):
                self._knowledge.add_clause(self._call(head), body)

    def _test_clauses(self, one: Signature, head: Term) -> list[tuple[Term, Term]]:
        if one in self._in_models:
            look_up = (LOOK_UP, ask(self._knowledge, "kept_as", head), MODEL)
            return [(head, look_up), *((own, self._on_example(body)) for own, body in self._in_models[one])]
        if self._kind(one) != "rules":
            return [(head, self._on_example(head))]
        # Going through the clauses also finds the unknown predicates.
        clauses = [(own, self._on_example(body)) for own, body in self._clauses(*one) or ()]
        return clauses if clauses and self._in_models else [(head, self._by_prolog(head))]

    def _on_example(self, goal: Term) -> Term:
        if name_of(goal) is None:
            return self._by_prolog(("call", goal))
        one = str(name_of(goal)), len(arguments_of(goal))
        if one in self._in_models or self._kind(one) == "rules":
            return self._call(goal)
        if self._kind(one) != "built_in" or is_comparison(goal) or one in _CALL_NOTHING:
            return goal
        if one in _CONTROL:
            return tuple(self._on_example(part) if at in _CONTROL[one] else part for at, part in enumerate(goal))
        if one in (("findall", 3), ("bagof", 3), ("setof", 3)):
            self._on_example(goal[2])  # only to find the unknown predicates
        return self._by_prolog(goal)

    def _by_prolog(self, goal: Term) -> Term:
        return ("within_example", MODEL, goal) if self._in_models else goal

    def _kind(self, one: Signature) -> str:
        if one not in self._kinds:
            self._kinds[one] = "built_in" if one in ((",", 2), ("*->", 2)) else ask(self._knowledge, "kind", *one)
            if self._kinds[one] == "unknown":
                self.unknown.append(one)
                ask(self._knowledge, "declare", *one)
        return self._kinds[one]


def _general(name: str, arity: int) -> Term:
    return compound(name, *map(Var, range(arity)))
