"""Reads the definitions of a policy file's invented tests, as data."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rrl.compiler.policy_checks import NOT_TESTS
from rrl.compiler.vocabulary import EXAMPLE, Vocabulary
from rrl.errors import InputError
from rrl.logic.definitions import ITSELF, TABLE, Clause, Definition, definition_of, is_call
from rrl.logic.prolog_text import show
from rrl.logic.terms import (
    GAPS,
    LOOK_UP,
    Conjunction,
    Literal,
    Term,
    Var,
    arguments_of,
    compound,
    conjuncts,
    exact,
    name_of,
    occurrences,
    rewrite,
    signature,
)
from rrl.policies.writer import INVENTED

type Indicator = tuple[str | None, int]  # with the example's argument

_DEEPEST = 12  # definitions that each call the next


class InventedTests:
    """The tests that a file lists as invented, each checked and added to the vocabulary."""

    def __init__(self, path: Path, clauses: Sequence[tuple[int, Term]], vocabulary: Vocabulary) -> None:
        self._path, self._vocabulary = path, vocabulary
        self._listed: dict[Indicator, int] = {}  # with the line
        self._clauses: dict[Indicator, list[tuple[int, Term, Term]]] = {}
        self._tabling: dict[Indicator, str] = {}
        self._names: dict[Indicator, str] = {}  # that trees call them by
        self.places: set[int] = set()  # of their clauses and `table` directives, among the file's
        for line, clause in clauses:
            if signature(clause) == (INVENTED, 1):
                self._listed |= dict.fromkeys(self._indicators(clause[1], line), line)
        for place, (line, clause) in enumerate(clauses if self._listed else ()):
            self.places.update([place] if self._take(line, exact(clause)) else [])
        for indicator in self._listed:
            self._name(indicator, ())

    def bodies(self) -> Iterator[tuple[int, Conjunction]]:
        """The tests that each calls, with the line of its first clause."""
        for indicator, name in self._names.items():
            calls = filter(is_call, definition_of(name).literals())
            yield self._clauses[indicator][0][0], tuple(one for one in calls if name_of(one) not in (ITSELF, TABLE))

    def resolved(self, literal: Literal) -> Literal:
        """A test of a rule, without its example, by the name that trees call it."""
        name, arguments = name_of(literal), arguments_of(literal)
        if name in GAPS and len(arguments) == 2 and type(arguments[0]) is str:
            return (name, self._names.get((arguments[0], 2), arguments[0]), arguments[1])
        own = self._names.get((name, len(arguments) + 1))
        return compound(own, *arguments) if own else literal

    def _indicators(self, listed: Term, line: int) -> list[Indicator]:
        found = [one[1:] for one in listed if signature(one) == ("/", 2)] if isinstance(listed, list) else []
        if (
            not isinstance(listed, list)
            or len(found) < len(listed)
            or any((type(a), type(b)) != (str, int) for a, b in found)
        ):
            raise InputError(f"{INVENTED} takes a list such as [on_plus/3]", self._path, line)
        return found

    def _take(self, line: int, clause: Term) -> bool:
        match clause:
            case (":-", ("table", ("/", name, arity))) if (name, arity) in self._listed:
                self._tabling[name, arity] = "all"
            case (":-", ("table", (_, *modes, "min", Var()) as head)) if signature(head) in self._listed and all(
                type(mode) is Var for mode in modes
            ):
                self._tabling[signature(head)] = "min"
            case (":-", head, body) if signature(head) in self._listed:
                self._clauses.setdefault(signature(head), []).append((line, head, body))
            case _ if signature(clause) in self._listed:
                self._clauses.setdefault(signature(clause), []).append((line, clause, "true"))
            case _:
                return False
        return True

    def _name(self, indicator: Indicator, callers: tuple[Indicator, ...]) -> str:
        if indicator in self._names:
            return self._names[indicator]
        name, arity = indicator
        line = self._listed[indicator]
        try:
            if indicator not in self._clauses or not arity:
                raise InputError(f"the invented test {name}/{arity} has no clause here; restore it, with its example")
            if indicator in callers or len(callers) > _DEEPEST:
                raise InputError(f"{name}/{arity} is among invented tests that call each other; move them to the rules")
            clauses = []
            for line, head, body in self._clauses[indicator]:  # noqa: B007 (an error names the line)
                clauses.append(self._clause(head, body, (*callers, indicator)))
            line = self._clauses[indicator][0][0]
            own = Definition(str(name), tuple(clauses), self._tabling.get(indicator, "none")).test_name()
            self._vocabulary.declare(compound(own, *range(arity - 1)))
        except InputError as error:
            raise error if error.line else InputError(error.message, self._path, line) from None
        self._names[indicator] = own
        return own

    def _clause(self, head: Term, body: Term, callers: tuple[Indicator, ...]) -> Clause:
        example = head[-1]

        def call(goal: Term) -> Literal:
            match goal:
                case (":", "lists", ("member", fact, last)) if last == example:
                    return (LOOK_UP, fact)
                case ("member", fact, last) if last == example and not self._vocabulary.knowledge.defines("member", 2):
                    return (LOOK_UP, fact)
            if name_of(goal) in NOT_TESTS:
                raise InputError(
                    f"{show(goal)} cannot stand in an invented test; write one clause for each alternative"
                )
            if arguments_of(goal)[-1:] != (example,):
                return (TABLE, goal)
            if signature(goal) not in self._listed:
                if goal[0] != LOOK_UP and self._vocabulary.is_taken(goal[0], len(goal) - 1):
                    raise InputError(f"{goal[0]}/{len(goal) - 1} is not a test, so an invented one cannot call it")
                return compound(*goal[:-1])
            own = ITSELF if signature(goal) == callers[-1] else self._name(signature(goal), callers)
            return compound(own, *goal[1:-1])

        goals = tuple(goal for goal in conjuncts(body) if goal != "true")
        [clause] = Definition("", (Clause(head[1:-1], goals),)).with_calls(call)
        if type(example) is not Var or example in set(occurrences(tuple(clause))):
            raise InputError(f"in {show(head)}, the example must be a variable, and only ever the last argument")
        # Any other variable named E would be taken for the example.
        return Clause(*rewrite(tuple(clause), lambda variable: Var("E_") if variable == EXAMPLE else variable))
