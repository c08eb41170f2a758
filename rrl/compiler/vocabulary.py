"""Which Prolog goal a test stands for, and the clauses supplied for tests that the problem leaves undefined."""

from collections.abc import Callable
from functools import cached_property

from rrl.compiler.policy_checks import check_definition
from rrl.compiler.rules import goal_of
from rrl.errors import InputError
from rrl.logic.definitions import AGGREGATE, ITSELF, TABLE, Clause, Definition, definition_of, is_call, is_invented
from rrl.logic.terms import (
    GAPS,
    LIBRARY_MEMBER,
    LOOK_UP,
    NOT,
    Items,
    Literal,
    Term,
    Var,
    arguments_of,
    compound,
    conjoin,
    conjuncts,
    is_action,
    is_comparison,
    name_of,
    signature,
    tests_in,
)
from rrl.prolog.clauses import Signature, has_clause_for, is_table, operators
from rrl.prolog.knowledge import Knowledge, is_built_in

EXAMPLE = Var("E")

# Tests by which a table's policy matches a whole state: it has so many facts, and at least so many copies of one.
STATE_SIZE, COPIES = "rrl_state_size", "rrl_copies"
TABLE_TESTS = {(STATE_SIZE, 1), (COPIES, 2)}
NOT_STATE = [("action", 1), ("legal", 1), ("qvalue", 1)]  # what else an example may hold
NOT_STATE += [("rrl_step", 2), ("rrl_reward", 1), ("rrl_credit", 1), ("rrl_probabilities", 1), ("rrl_database", 1)]

# The optional predicates, with their arities.
SOLO_HOOKS = {"failure": 1, "reward": 4, "r": 2, "at_limit": 2, "score": 2, "distance": 2, "render": 1}
TEAM_HOOKS = {"failure": 3, "reward": 7, "r": 2, "at_limit": 3, "score": 3, "render": 1}
TEAM_HOOKS |= {"winner": 2, "begin_turn": 3, "endmode": 5}

# No test may call these: a test of the same name and arity looks a fact up.
INTERFACE = frozenset(
    {
        *SOLO_HOOKS.items(),
        *TEAM_HOOKS.items(),
        *[("pre", 2), ("delta", 3), ("pre", 4), ("delta", 5), ("goal", 1), ("initial_state", 1)],
        *[("parameter", 2), ("script", 4), ("named_policy", 2)],
        # A policy file defines these, or its helpers call them.
        *[("q", 3), ("p", 3), ("class", 3), (LOOK_UP, 2)],
        *[("member", 2), ("memberchk", 2), ("selectchk", 3), ("aggregate_all", 3)],
    }
)


POLICY_HEADS = ("q", "p", "class")


def table_of(name: str, definition: Definition) -> Term:
    """The argument of an invented test's `table` directive."""
    return (name, *definition.table_modes()) if definition.tabling == "min" else ("/", name, definition.arity + 1)


class Vocabulary:
    """The tests that have been named so far."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.supplied: list[tuple[Term, Term]] = []
        self._looked_up: dict[tuple[str, int], bool] = {}  # true where the name is not free for a predicate
        self._member = LIBRARY_MEMBER if knowledge.defines("member", 2) else "member"
        self._look_up = LIBRARY_MEMBER if knowledge.defines(LOOK_UP, 2) else LOOK_UP

    @cached_property
    def _operators(self) -> set[str]:
        return operators(self.knowledge)

    def predicates(self) -> list[Signature]:
        """Those that the declared tests call."""
        return [(name, arity + 1) for (name, arity), is_taken in self._looked_up.items() if not is_taken]

    def knows(self, test: Literal) -> bool:
        return signature(test) in self._looked_up

    def is_defined(self, test: Literal) -> bool:
        """Whether the problem has clauses for it."""
        name, arity = str(name_of(test)), len(arguments_of(test))
        return not self.is_taken(name, arity + 1) and self.knowledge.defines(name, arity + 1)

    def is_looked_up(self, test: Literal) -> bool:
        """Whether a declared test only looks for a plain fact of its own name."""
        head = (name_of(test), len(arguments_of(test)) + 1)
        supplied = any(signature(own) == head and body[0] == self._member for own, body in self.supplied)
        return (
            not is_action(test)
            and head not in (("action", 2), ("legal", 2))
            and (supplied or self._looked_up[str(name_of(test)), head[1] - 1])
        )

    def declare(self, test: Literal) -> None:
        name, arity = str(name_of(test)), len(arguments_of(test))
        if self.knows(test):
            return
        if is_invented(name):
            return self._define(name, arity)
        self._looked_up[name, arity] = self.is_taken(name, arity + 1)
        if not self._looked_up[name, arity] and not self.knowledge.defines(name, arity + 1):
            arguments = [Var(f"X{number + 1}") for number in range(arity)]
            self._supply((name, *arguments, EXAMPLE), self._default_body(name, arguments))

    def _define(self, name: str, arity: int) -> None:
        """Add an invented test. It may come from a stranger's file, so it must not reach anything with effects."""
        definition = definition_of(name)
        check_definition(definition, arity)
        for literal in definition.literals():
            if fault := self._fault(literal):
                raise InputError(f"in the invented test {definition.name}, {fault}")
        clauses = self.clauses(name, definition, self._own_goal)
        if definition.tabling != "none":
            self.knowledge.table(table_of(name, definition))
        for head, body in clauses:
            self.knowledge.add_clause(head, conjoin(body))
        self._looked_up[name, arity] = False

    def _fault(self, literal: Literal) -> str | None:
        if signature(literal) == (AGGREGATE, 3) and self.knowledge.defines(AGGREGATE, 3):
            return f"{AGGREGATE}/3 would be the knowledge base's own; rename that"
        if signature(literal) == (TABLE, 1):
            name, arity = signature(literal[1])
            return None if name and self._may_be_table(name, arity) else f"{name}/{arity} is no table of the problem"
        for test in tests_in(literal) if is_call(literal) else ():
            name, arity = str(name_of(test)), len(arguments_of(test))
            if self.is_defined(test) and not self.knows(test) and not self.knowledge.is_harmless(name, arity + 1):
                return f"{name}/{arity + 1} may have effects, and is not one of the problem's tests"
        return None

    def _may_be_table(self, name: str, arity: int) -> bool:
        knowledge = self.knowledge
        return is_table(knowledge, name, arity) or (
            knowledge.defines(name, arity) and knowledge.is_harmless(name, arity)
        )

    def clauses(self, name: str, definition: Definition, goal: Callable[[Literal], Term]) -> list[Clause]:
        """Those of an invented test, each with its whole head. `goal` makes a goal of each test."""

        def call(literal: Literal) -> Term:
            if name_of(literal) == ITSELF:
                return (name, *arguments_of(literal), EXAMPLE)
            return literal[1] if signature(literal) == (TABLE, 1) else goal(literal)

        return [Clause((name, *head, EXAMPLE), body) for head, body in definition.with_calls(call)]

    def _own_goal(self, literal: Literal) -> Term:
        """Only a policy file has a clause for `in_example`."""
        goal = self.goal(literal)
        return goal_of((self._member, *goal[1:])) if goal[0] in (LOOK_UP, LIBRARY_MEMBER) and len(goal) == 3 else goal

    def supply_wrappers(self) -> None:
        """Reward rules in the form `r/2` may call `action(A,E)` and `goal(G,E)` without defining them."""
        for name in ("action", "goal"):
            if not self.knowledge.defines(name, 2):
                self._supply((name, Var("X"), EXAMPLE), (self._member, (name, Var("X")), EXAMPLE))

    def _supply(self, head: Term, body: Term) -> None:
        self.supplied.append((head, body))
        self.knowledge.add_clause(head, goal_of(body))

    def is_free(self, name: str, arity: int) -> bool:
        """Whether a policy file may define a test of this name."""
        is_used = (name, arity) in self._looked_up or self.knowledge.defines(name, arity + 1)
        return not (is_used or name in (*GAPS, *self._operators) or self.is_taken(name, arity + 1))

    def is_taken(self, name: str, arity: int) -> bool:
        """Whether a predicate of this name and arity is something other than a test."""
        if self.knowledge.defines(name, arity):
            return (name, arity) in INTERFACE and name not in POLICY_HEADS
        if name.startswith(("action_", "goal_")):
            return False
        return (name, arity) in INTERFACE or is_built_in(name, arity) or self.knowledge.has_from_library(name, arity)

    def _default_body(self, name: str, arguments: list[Var]) -> Term:
        if (name, len(arguments)) in TABLE_TESTS:
            return self._table_test(*arguments)
        wrapper, _, inner = name.partition("_")
        if wrapper not in ("action", "goal") or not inner:
            return (self._member, compound(name, *arguments), EXAMPLE)
        nested = (inner, *arguments, EXAMPLE)
        if has_clause_for(self.knowledge, wrapper, inner, len(arguments) + 1):
            return (wrapper, nested)
        wrapped = (self._member, (wrapper, compound(inner, *arguments)), EXAMPLE)
        # A state may well have a plain fact named like goal_at/2.
        return wrapped if wrapper == "action" else (";", wrapped, (self._member, compound(name, *arguments), EXAMPLE))

    def _table_test(self, *arguments: Var) -> Term:
        fact, name, arity, count = map(Var, ("Fact", "Name", "Arity", "Count"))
        if len(arguments) == 2:
            copy = self._library("lists", "member", arguments[0], EXAMPLE)
            return conjoin(
                [self._library("aggregate", "aggregate_all", "count", copy, count), (">=", count, arguments[1])]
            )
        other = self._library("lists", "memberchk", ("/", name, arity), Items(("/", *one) for one in NOT_STATE))
        in_state = conjoin(
            [self._library("lists", "member", fact, EXAMPLE), ("functor", fact, name, arity), (NOT, other)]
        )
        return self._library("aggregate", "aggregate_all", "count", in_state, arguments[0])

    def _library(self, library: str, name: str, *arguments: Term) -> Term:
        """A call of a library's predicate, even if the problem has one of that name."""
        goal = (name, *arguments)
        return (":", library, goal) if self.knowledge.defines(name, len(arguments)) else goal

    def goal(self, literal: Literal) -> Term:
        """The literal as a goal on the example `E`."""
        name, arity = signature(literal)
        if (name, arity) == (NOT, 1):
            return (NOT, conjoin(map(self.goal, conjuncts(literal[1]))))
        if is_comparison(literal):
            return literal
        if (name in GAPS and arity == 2) or (name, arity) == (LOOK_UP, 1):
            return (*literal, EXAMPLE)
        self.declare(literal)
        if self._looked_up[str(name), arity]:
            return (self._look_up, literal, EXAMPLE)
        return (name, *arguments_of(literal), EXAMPLE)
