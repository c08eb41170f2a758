"""Asks any conjunction of tests on some rows."""

from collections.abc import Sequence

from rrl.logic.language import Language
from rrl.logic.terms import NOT, Conjunction, Term, Var, signature, variables
from rrl.native.examples import Examples
from rrl.native.program import Code
from rrl.native.splitter import Splitter
from rrl.trees.rows import Rows


class Probe:
    def __init__(self, language: Language, examples: Examples, rows: Rows) -> None:
        self._compiler, self._splitter, self._count = language.compiler, Splitter(examples, rows), len(rows)

    def _collect(self, query: Conjunction, variable: Var) -> tuple[Sequence[int], list[Term]]:
        program = self._compiler.program
        entry = self._compiler.query(query, {}, (variable,), lambda slots: program.add(Code.COLLECT, operands=slots))
        return self._splitter.collect(self._compiler.machine, 0, self._count, entry, [])

    def values(self, query: Conjunction, variable: Var) -> list[Term]:
        """What the variable is in the solutions, over all rows."""
        return self._collect(query, variable)[1]

    def holds_on(self, query: Conjunction) -> set[int]:
        """The places, among the rows, where the query has a solution."""
        mark = Var("Holds")
        return set(self._collect((*query, ("=", mark, 0)), mark)[0])

    def solution(self, query: Conjunction) -> dict[Var, Term]:
        """One solution, for a probe of one row. It leaves out the variables inside negations."""
        found: dict[Var, Term] = {}
        for variable in variables([literal for literal in query if signature(literal) != (NOT, 1)]):
            # Tests with cuts may answer otherwise once an argument is given, so the choices so far come last.
            chosen = tuple(("==", known, value) for known, value in found.items())
            found[variable] = self.values(query + chosen, variable)[0]
        return found
