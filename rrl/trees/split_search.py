"""The nodes of one growing tree: which rows each has, what its candidate tests give on them, and how it splits."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from rrl.bias.modes import Mode, Variable
from rrl.bias.refinements import HIDDEN, Candidate, Refinements, Types
from rrl.compiler.language import Language
from rrl.errors import InputError
from rrl.logic.context import linked
from rrl.logic.prolog_text import show
from rrl.logic.terms import Conjunction, Term, Var, is_action, occurrences, spell, variables
from rrl.native.examples import Examples
from rrl.native.program import Code
from rrl.native.results import TestResults
from rrl.native.splitter import Sums, best_flag, best_threshold
from rrl.trees.queries import QueryRunner
from rrl.trees.query_packs import Family, Instance, PackCompiler, QueryPack, pack_compiler_for
from rrl.trees.rows import Column, Rows
from rrl.trees.threads import threads_for

Values = Mapping[Hashable, tuple[Term, ...]]

_TESTS_A_PIECE = 20_000  # less work than this is not worth a thread


class Criterion(NamedTuple):
    """How a split is scored from sums of statistics. cext/criterion.pxd explains the fields."""

    measure: int
    width: int = 2
    damping: float = 0.0
    least_mass: float = 1.0


class Scope(NamedTuple):
    """The variables that the tests above a node have bound.

    A variable is fixed if it has one value in every row, which is then stored. Otherwise it is loose, and the literals
    that bind it are solved again with each test that uses it.
    """

    types: Types = ()
    fixed: tuple[int, ...] = ()
    loose: Conjunction = ()  # its literals that have loose variables
    limited: tuple[int, ...] = ()  # its uses of the modes that may be used only so often

    @property
    def bindings(self) -> tuple[Types, tuple[int, ...], Conjunction]:
        """All that the results of a node's candidates depend on."""
        return self.types, self.fixed, self.loose

    def spent(self, modes: Sequence[Mode]) -> frozenset[int]:
        """The modes that the path has used as often as it may."""
        return frozenset(mode for mode, count in Counter(self.limited).items() if count >= (modes[mode].most or 0))


@dataclass
class PackResults:
    """For each row at a node, which candidate tests of one query pack it passes.

    Children reuse it for the tests whose variables are unchanged.
    """

    pack: QueryPack
    stored: TestResults
    retired: frozenset[Instance] = frozenset()  # their context has changed since
    sums: Sums | None = None


@dataclass
class NodeRows:
    """The rows at one node, as a range of the splitter's order, with the results of the node's candidate tests."""

    start: int
    stop: int
    scope: Scope
    level: int = 0  # how many TestResults were made on the path to this node
    pack_results: Sequence[PackResults] = ()
    current: bool = False  # `pack_results` are those of this scope

    def __len__(self) -> int:
        return self.stop - self.start


class Split(NamedTuple):
    """A candidate test that a node is to take, with its gain."""

    candidate: Candidate
    rank: float = 0.0  # the gain, weighted
    gain: float = 0.0
    stored: TestResults | None = None  # the stored results of this test on the node's rows, if there are any
    choice: tuple[int, ...] = (0,)


def _instances_of(
    refinements: Refinements, types: Types, fixed: tuple[int, ...], loose: Conjunction
) -> dict[Instance, None]:
    fixed_variables = set(map(Var, fixed))

    @cache
    def context(used: tuple[int, ...]) -> tuple[Conjunction, frozenset[Var]]:
        literals = linked(loose, map(Var, used), fixed_variables)
        return literals, frozenset(occurrences(literals)) & fixed_variables

    return {
        Instance(given, kinds, *context(tuple(number for number in given if number not in fixed))): None
        for given, kinds in refinements.subsets(types)
    }


class SplitSearch(QueryRunner):
    """Finds the best test for a node's rows, and divides them by it.

    Its results do not depend on the number of threads.
    """

    def __init__(self, language: Language, examples: Examples, rows: Rows, jobs: int = 1) -> None:
        super().__init__(language, examples, rows)
        self._threads = threads_for(language.compiler, jobs)
        self._packs: PackCompiler

    def allow(self, lookahead: str, values: Values) -> None:
        """Set the candidate tests. This must come before a search."""
        self._packs = pack_compiler_for(self.language, lookahead, tuple(values.items()))
        # Not a method: that cycle would keep the rows of finished trees in memory until Python looks for garbage.
        self._instances = cache(partial(_instances_of, self._packs.refinements))

    def root(self) -> NodeRows:
        bias = self.language.bias
        everything = NodeRows(0, len(self.rows), Scope())
        if not bias.root:
            return everything
        passed, failed = self.split(everything, Split(Candidate(bias.root, bias.root_types)))
        if len(failed):
            row = self.rows[self.splitter.indices(failed.start, failed.stop)[0]]
            facts = [("action", self.examples.action(row)), *self.examples.facts(self.examples.column("owner")[row])]
            shown = [fact for fact in facts[:12] if fact != ("action", None)]
            raise InputError(
                f"the root tests must hold on every example, but {', '.join(map(show, bias.root))} fails "
                f"on {len(failed)} of them, such as {spell(shown)}; "
                "move them to the tests, or add the missing facts",
                self.language.bias.path,
            )
        return passed

    def action_kinds(self) -> list[Candidate]:
        """For each kind of action, the test that binds all its arguments; none if the root does that."""
        bias = self.language.bias
        if any(map(is_action, bias.root)):
            return []
        refinements, root = Refinements(bias, "none", {}), Candidate((), bias.root_types)
        return [
            list(refinements.extend(root, mode, index))[-1]
            for index, mode in enumerate(bias.modes)
            if mode.is_action() and all(isinstance(kind, Variable) and kind.new for _, kind in mode.arguments)
        ]

    def totals(self, branch: NodeRows) -> list[float]:
        return self.splitter.totals(branch.start, branch.stop)

    def set_statistics(self, columns: Sequence[Column], leaves: Sequence[NodeRows] = ()) -> None:
        self.splitter.set_statistics(columns)
        for leaf in leaves:
            for results in leaf.pack_results:
                results.sums = None

    def pack_results(self, branch: NodeRows) -> Sequence[PackResults]:
        """The results and sums of all the node's candidates."""
        if not branch.current:
            instances = self._instances(*branch.scope.bindings)
            for results in branch.pack_results:
                results.retired = (
                    frozenset(one for one in results.pack.instances if one not in instances) | results.retired
                )
            branch.pack_results = [
                results for results in branch.pack_results if len(results.retired) < len(results.pack.instances)
            ]
            known = {
                one for results in branch.pack_results for one in results.pack.instances if one not in results.retired
            }
            if missing := tuple(one for one in instances if one not in known):
                pack = self._packs.pack(missing, branch.scope.fixed)
                stored = self._fill(branch, pack.entry, pack.flag_count, pack.number_count)
                branch.pack_results, branch.level = [*branch.pack_results, PackResults(pack, stored)], branch.level + 1
            branch.current = True
        for results in branch.pack_results:
            results.sums = results.sums or self._sums(branch, results.stored)
        return branch.pack_results

    def families(self, scope: Scope) -> dict[Instance, Family]:
        """The candidate tests on a scope's variables."""
        return {one: self._packs.family(one.types) for one in self._instances(*scope.bindings)}

    def run(self, branch: NodeRows, instances: Sequence[Instance]) -> TestResults:
        """The results of these families on a node's rows, in order. Their contexts may go beyond the node's tests."""
        pack = self._packs.pack(tuple(instances), branch.scope.fixed)
        return self._fill(branch, pack.entry, pack.flag_count, pack.number_count)

    def _fill(self, branch: NodeRows, entry: int, flags: int, numbers: int) -> TestResults:
        stored = self.splitter.new_results(len(branch), branch.level, flags, numbers)
        self._threads.share(
            lambda machine, start, stop: self.splitter.fill(
                machine, start, stop, branch.start, stored, entry, branch.scope.fixed
            ),
            branch.start,
            branch.stop,
            _TESTS_A_PIECE // (flags + numbers + 4) + 1,
        )
        stored.finish()
        return stored

    def _sums(self, branch: NodeRows, stored: TestResults) -> Sums:
        total, *others = self._threads.share(
            lambda _, start, stop: self.splitter.sums(start, stop, stored),
            branch.start,
            branch.stop,
            _TESTS_A_PIECE // 2,
        )
        for other in others:
            total.add(other)
        return total

    def best(self, branch: NodeRows, criterion: Criterion, total: Sequence[float]) -> Split | None:
        rules, types = criterion._asdict(), branch.scope.types
        spent = branch.scope.spent(self.language.bias.modes)
        best = None
        for results in self.pack_results(branch):
            assert results.sums
            flags, numbers = results.pack.weights(results.retired, spent)
            rank, gain, index = best_flag(results.sums.as_array(), flags, total, rules)
            if rank > (best.rank if best else 0):
                best = Split(results.pack.candidate(index, False, types), rank, gain, results.stored, (index,))
            found = best_threshold(results.stored, results.sums, numbers, total, rules) if numbers else None
            if found and found[0] > (best.rank if best else 0):
                rank, gain, index, choice, upward, inside, outside = found
                candidate = results.pack.candidate(index, True, types)
                comparison = (">=" if upward else "=<", candidate.number, threshold_between(inside, outside))
                candidate = candidate._replace(literals=(*candidate.literals, comparison), number=None)
                best = Split(candidate, rank, gain, results.stored, choice)
        return best

    def split(self, branch: NodeRows, split: Split, final: bool = False) -> tuple[NodeRows, NodeRows]:
        """The yes and no branches, which replace the node. If `final`, they will not be split or searched."""
        scope, candidate = branch.scope, split.candidate
        context = linked(scope.loose, variables(candidate.literals), set(map(Var, scope.fixed)))
        query = context + candidate.literals
        stored = split.stored or self._fill(branch, self._compiler.entry(query, scope.fixed, (), Code.FLAG), 1, 0)
        middle = self.splitter.partition(branch.start, branch.stop, stored, split.choice)
        yes = NodeRows(branch.start, middle, scope, branch.level)
        no = NodeRows(middle, branch.stop, scope, branch.level)
        if final:
            return yes, no
        yes.scope = self._extended(yes, candidate, context)
        yes.current, no.current = branch.current and yes.scope.bindings == scope.bindings, branch.current
        smaller, larger = (yes, no) if len(yes) <= len(no) else (no, yes)
        # The larger child takes over the node's sums, less those of the smaller.
        smaller.pack_results = [PackResults(one.pack, one.stored, one.retired) for one in branch.pack_results]
        larger.pack_results = branch.pack_results
        for own, inherited in zip(smaller.pack_results, larger.pack_results, strict=True):
            if inherited.sums:
                own.sums = self._sums(smaller, own.stored)
                inherited.sums.add(own.sums, -1)
        return yes, no

    def _extended(self, yes: NodeRows, candidate: Candidate, context: Conjunction) -> Scope:
        """The scope after a test. Variables that now have one binding in every row are stored, and become fixed."""
        scope, query = yes.scope, context + candidate.literals
        limited = (*scope.limited, *(mode for mode in candidate.modes if self.language.bias.modes[mode].most))
        open_ = [one for one in variables(query) if one.name not in scope.fixed and candidate.types[one.name] != HIDDEN]
        if not open_:
            return scope._replace(types=candidate.types, limited=limited)
        numbers = [int(variable.name) for variable in open_]
        self.splitter.reserve_variables(numbers)
        # Along a chain, the bindings of all the variables together would multiply.
        groups = [(variable,) for variable in open_] if len(query) > 2 else [tuple(open_)]
        loose = {number for group in groups for number in self._bind(yes, query, group)}
        # A rule with a cut or a negation may answer otherwise once an argument is given, so it keeps its mode.
        impure = [{one.name for one in occurrences(part)} for part in query if not self._compiler.is_pure(part)]
        while more := {number for own in impure if own & loose for number in own & set(numbers)} - loose:
            loose |= more
        fixed = tuple(sorted({*scope.fixed, *numbers} - loose))
        visible = [Var(number) for number, kind in enumerate(candidate.types) if kind != HIDDEN]
        return Scope(
            candidate.types, fixed, linked(scope.loose + candidate.literals, visible, set(map(Var, fixed))), limited
        )

    def _bind(self, branch: NodeRows, query: Conjunction, kept: tuple[Var, ...]) -> set[int]:
        """Store the variables' bindings, and return those that have several."""
        fixed, numbers = branch.scope.fixed, [int(variable.name) for variable in kept]
        entry = self._compiler.entry(query, fixed, kept, Code.WITNESS)
        pieces = self._threads.share(
            lambda machine, start, stop: self.splitter.bind(machine, start, stop, entry, fixed, numbers),
            branch.start,
            branch.stop,
            _TESTS_A_PIECE // 4,
        )
        return set[int]().union(*pieces)


def threshold_between(inside: float, outside: float | None) -> float:
    """A short number between the last value that passes and the first that does not."""
    if outside is None or (inside.is_integer() and outside.is_integer()):
        return int(inside) if inside.is_integer() and abs(inside) < 1e14 else inside
    for digits in range(18):
        middle = round((inside + outside) / 2, digits)
        if min(inside, outside) < middle < max(inside, outside):
            return middle
    return inside
