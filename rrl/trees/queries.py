"""Asks any conjunction of tests on some rows."""

from collections import Counter
from collections.abc import Hashable, Sequence

from rrl.bias.modes import Constant, Mode
from rrl.bias.refinements import site
from rrl.compiler.language import Language
from rrl.errors import InputError
from rrl.logic.terms import (
    NOT,
    Conjunction,
    Literal,
    Term,
    Var,
    exact,
    is_ground,
    occurrences,
    signature,
    spell,
    tests_in,
    variables,
)
from rrl.native.examples import Examples
from rrl.native.program import Code
from rrl.native.splitter import Splitter
from rrl.trees.rows import Rows

Answers = tuple[Sequence[int], list[Term]]  # values, each with the index of its row


class QueryRunner:
    """Solves any conjunction of tests on some rows, and collects what its variables are bound to."""

    def __init__(self, language: Language, examples: Examples, rows: Rows) -> None:
        self.language, self.examples, self.rows = language, examples, rows
        self._compiler, self.splitter = language.compiler, Splitter(examples, rows)

    def answers(self, query: Conjunction, variable: Var) -> Answers:
        """What the variable is in the query's solutions."""
        entry = self._compiler.entry(query, (), (variable,), Code.COLLECT)
        return self.splitter.collect(self._compiler.machine, 0, len(self.rows), entry, [])

    def solutions(self, query: Conjunction, kept: tuple[Var, ...]) -> list[list[tuple[Term, ...]]]:
        """For each row, what these variables are in the query's solutions."""
        program, width = self._compiler.program, len(kept) + 1

        def collect(slots: list[Var]) -> int:
            return program.add(Code.ALL, operands=[program.add(Code.COLLECT, operands=[one]) for one in (0, *slots)])

        entry = self._compiler.query(query, {}, kept, collect)
        places, terms = self.splitter.collect(self._compiler.machine, 0, len(self.rows), entry, [])
        terms = [term if type(term) in (str, int) else exact(term) for term in terms]
        found: list[list[tuple[Term, ...]]] = [[] for _ in self.rows]
        for at in range(0, len(terms), width):
            found[places[at]].append(tuple(terms[at + 1 : at + width]))
        return found

    def collect(self, literal: Literal, variable: Var) -> Answers:
        return self.answers((literal,), variable)

    def values(self, query: Conjunction, variable: Var) -> list[Term]:
        return self.answers(query, variable)[1]

    def holds_on(self, query: Conjunction) -> set[int]:
        """The places, among the rows, where the query has a solution."""
        mark = Var("Holds")
        return set(self.answers((*query, ("=", mark, 0)), mark)[0])

    def solution(self, query: Conjunction) -> dict[Var, Term]:
        """One solution, where there is one row. It leaves out the variables inside negations."""
        found: dict[Var, Term] = {}
        for variable in variables([literal for literal in query if signature(literal) != (NOT, 1)]):
            # Tests with cuts may answer otherwise once an argument is given, so the choices so far come last.
            chosen = tuple(("==", known, value) for known, value in found.items())
            found[variable] = self.values(query + chosen, variable)[0]
        return found

    def sample(self, mode: Mode, placeholder: Var) -> Answers:
        """The values that an argument takes when all the others are free."""
        literal = next(literal for literal in mode.literals if placeholder in occurrences(literal))
        test = next((test for test in tests_in(literal) if placeholder in occurrences(test)), literal)
        try:
            return self.collect(test if literal[0] == NOT else literal, placeholder)
        except InputError as error:
            raise InputError(no_values(error), self.language.bias.path, mode.line) from None

    def constants(self, most: int) -> dict[Hashable, tuple[Term, ...]]:
        """The commonest constants at each place where the bias leaves them to the examples."""
        return {
            site(mode, placeholder): commonest(self.sample(mode, placeholder)[1], most)
            for mode in self.language.bias.all_modes()
            for placeholder, argument in mode.arguments
            if isinstance(argument, Constant) and argument.values is None
        }


def no_values(error: InputError) -> str:
    """The message for a # whose test cannot be listed. The error's own remedy does not apply to that."""
    return f"cannot find the values for # here ({error.message.partition('; ')[0]}); list them, as in #[a,b]"


def commonest(terms: Sequence[Term], most: int) -> tuple[Term, ...]:
    """In the order of their spelling."""
    counts = Counter(term if type(term) is str else exact(term) for term in terms)
    # A term with '$VAR'(N) in it would be taken for a variable.
    return tuple(sorted((term for term, _ in counts.most_common(most) if is_ground(term)), key=spell))
