"""Tries the tests of a bias on examples."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from rrl.authoring.findings import Finding, Findings
from rrl.authoring.left_to_prolog import LeftToProlog
from rrl.authoring.sources import Place, Sources
from rrl.bias.modes import Mode, Threshold, Variable
from rrl.bias.naming import Namer
from rrl.bias.refinements import HIDDEN, Candidate, Refinements
from rrl.errors import InputError
from rrl.logic.prolog_text import show
from rrl.logic.terms import (
    NOT,
    Term,
    Var,
    conjoin,
    is_any_number,
    match,
    occurrences,
    signature,
    spell,
    substitute,
    tests_in,
)
from rrl.native.examples import Examples
from rrl.problem.missing_tests import missing_tests
from rrl.problem.problem import Problem
from rrl.report.tree_text import tests_text
from rrl.trees.queries import QueryRunner
from rrl.trees.rows import all_rows, ones
from rrl.trees.split_search import SplitSearch

_DEPTH, _PATHS, _TRIES = 4, 24, 40  # a test is tried after so many others, on so many paths, in so many ways on each


class BiasCheck:
    """Adds to the findings what is wrong with a bias."""

    def __init__(self, problem: Problem, sources: Sources, examples: Examples, findings: Findings) -> None:
        self._language, self._bias, self._settings = problem.language, problem.language.bias, problem.config.induction
        self._sources, self._findings, self._namer = sources, findings, Namer(self._bias)
        self._missing = list(missing_tests(problem, examples))
        self._values: dict[str | None, set[str]] = defaultdict(set)  # that the variables of each type were seen to have
        self._held: set[Mode] = set()

    def run(self, examples: Examples) -> None:
        bias, rows = self._bias, all_rows(examples)
        self._examples, self._probe = examples, QueryRunner(self._language, examples, rows)
        self._findings.errors += map(Finding.of_error, self._missing)
        lines = {error.line for error in self._missing}
        defined = [mode for mode in bias.all_modes() if mode.line not in lines]
        roots = {self._sources.of_bias_test(literal, "root")[1] for literal in bias.root}
        if lines & roots or not self._root_holds(len(rows)):
            return
        constants = self._probe.constants(self._settings.max_constants)
        self._refinements = Refinements(bias, self._settings.lookahead, constants)
        constant = self._never_varying([mode for mode in bias.modes if mode in defined])
        self._list_candidates()

        def run_tests() -> None:
            search = SplitSearch(self._language, examples, rows)
            search.allow(self._settings.lookahead, constants)
            search.set_statistics([ones(len(rows)), array("d", bytes(8 * len(rows)))])
            search.pack_results(search.root())

        if self._findings.ok:
            run_tests()
        left = LeftToProlog(self._language.compiler, self._sources)
        self._findings.in_prolog += left.findings(run_tests if self._findings.ok else None)
        for mode in (mode for mode in constant if mode.line):  # nobody can mend a derived test
            self._report_constant(mode)

    def _place(self, mode: Mode) -> Place:
        return self._bias.path, mode.line

    def _error(self, place: Place, message: str) -> None:
        self._findings.errors.append(Finding.at(*place, message))

    @contextmanager
    def _trying(self, place: Place) -> Iterator[None]:
        """A test that raises is one finding, and the others are still tried."""
        try:
            yield
        except InputError as error:
            elsewhere = error.line and error.path != place[0]
            self._error(place, f"this test cannot run: {Finding.of_error(error)}" if elsewhere else error.message)

    def _root_holds(self, rows: int) -> bool:
        root = self._bias.root
        self._findings.root = tests_text(root, (), self._namer)
        for count, literal in enumerate(root, 1):
            if failed := set(range(rows)) - self._probe.holds_on(root[:count]):
                row = min(failed)
                facts = self._examples.facts(self._examples.column("owner")[row])
                self._error(
                    self._sources.of_bias_test(literal, "root"),
                    f"the root test {tests_text((literal,), root[: count - 1], self._namer)} fails on {len(failed):,} "
                    f"of {rows:,} examples, such as {spell([('action', self._examples.action(row)), *facts[:12]])}; "
                    "root tests must always hold, so move it to the tests",
                )
                return False
        for number, kind in enumerate(self._bias.root_types):
            if kind != HIDDEN:
                literal = next(literal for literal in root if Var(number) in occurrences(literal))
                self._note(kind, self._probe.values(root, Var(number)), self._sources.of_bias_test(literal, "root"))
        return True

    def _note(self, kind: str | None, values: list[Term], place: Place) -> None:
        self._values[kind].update(map(spell, set(values)))
        wrong = next((value for value in values if not is_any_number(value)), None)
        if kind and self._bias.types[kind].numeric and wrong is not None:
            self._error(place, f"type clash: {kind} is numeric, but here it is {spell(wrong)}; give it another type")

    def _never_varying(self, modes: list[Mode]) -> list[Mode]:
        """Each mode is tried after the root, and then after paths of tests that bring in more variables."""
        paths, waiting, tried = [(Candidate(self._bias.root, self._bias.root_types), 0)], list(modes), set()
        for _ in range(_DEPTH):
            for mode in list(waiting):
                varies = True
                with self._trying(self._place(mode)):
                    ways = [(path, way) for path, old in paths for way in self._ways(path, old, mode)]
                    tried |= {mode} if ways else set()
                    varies = any(self._varies(mode, path, way) for path, way in ways)
                if varies:
                    waiting.remove(mode)
            if not waiting or self._findings.errors:
                break
            longer = [
                (way, len(path.types))
                for path, old in paths
                for mode in modes
                for way in islice((way for way in self._ways(path, old, mode) if _adds_variable(path, way)), 3)
                if mode in self._held
            ]
            # New types first: they are what the untried modes wait for.
            paths = sorted(longer, key=lambda path: -len(set(path[0].types)))[:_PATHS]
        return [mode for mode in waiting if mode in tried]

    def _ways(self, path: Candidate, old: int, mode: Mode) -> Iterator[Candidate]:
        """The mode after a path. A shorter path, with `old` variables, has tried those that use no later one."""
        fresh = set(map(Var, range(old, len(path.types))))
        ways = self._refinements.extend(path, mode, None)
        useful = (
            way
            for way in ways
            if not path.literals[len(self._bias.root) :]
            or _adds_variable(path, way)
            or fresh & set(occurrences(way.literals[len(path.literals) :]))
        )
        return islice(useful, _TRIES)

    def _varies(self, mode: Mode, path: Candidate, way: Candidate) -> bool:
        own = way.literals[len(path.literals) :]
        if not self._probe.holds_on(way.literals):
            return False
        self._held.add(mode)
        varies, given = False, match(mode.literals, own)
        assert given is not None
        for placeholder, argument in mode.arguments:
            term = given[placeholder]
            is_new = type(term) is Var and term.name >= len(path.types)
            if is_new and (isinstance(argument, Threshold) or way.types[term.name] != HIDDEN):
                values = self._probe.values(way.literals, term)
                self._note(argument.type, values, self._place(mode))
                varies |= len(set(values)) > 1
        return varies or bool(self._probe.holds_on((*path.literals, (NOT, conjoin(own)))))

    def _report_constant(self, mode: Mode) -> None:
        name = "{}/{}".format(*signature(next(tests_in(mode.literals[0]), mode.literals[0])))
        if clash := mode not in self._held and self._clash(mode):
            self._error(self._place(mode), f"type clash in {name}: {clash}")
        else:
            fault = "it always gave the same answer" if mode in self._held else "it never held"
            message = f"the test {name} never varies: {fault} in these episodes; correct it, or remove it"
            self._findings.warnings.append(Finding.at(*self._place(mode), message))

    def _clash(self, mode: Mode) -> str | None:
        for placeholder, argument in mode.arguments:
            if isinstance(argument, Variable) and argument.old:
                with suppress(InputError):  # the test needs this argument to be given
                    values = set(map(spell, self._probe.sample(mode, placeholder)[1]))
                    owners = [kind for kind, known in self._values.items() if known & values]
                    if owners and not any(self._bias.fits(kind, argument.type) for kind in owners):
                        example = min(values & self._values[owners[0]])
                        return f"its +{argument.type} argument holds values of {owners[0]}, such as {example}"
        return None

    def _list_candidates(self) -> None:
        root, scope = self._bias.root, self._bias.root_types
        found = [
            candidate.placed(given, scope)
            for given, types in self._refinements.subsets(scope)
            for candidate in self._refinements.family(types)
        ]
        for candidate in sorted(found, key=lambda one: (len(one.modes), one.modes)):
            threshold = ((">=", candidate.number, Var("#")),) if candidate.number else ()
            names = self._namer.names(root + candidate.literals)
            self._findings.candidates.append(", ".join(map(show, substitute(candidate.literals + threshold, names))))


def _adds_variable(path: Candidate, way: Candidate) -> bool:
    return any(kind != HIDDEN for kind in way.types[len(path.types) :])
