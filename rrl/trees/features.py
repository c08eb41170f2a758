"""The features from which the rules of a priority list are made, each as one bit for every row.

A feature is up to three tests that are linked by variables of their own. It shares with the rest of a rule only the
variables that have one value in each row, so a rule holds just where all its features do.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrl.bias.refinements import HIDDEN, Candidate, Types
from rrl.compiler.language import Language
from rrl.logic.context import linked
from rrl.logic.terms import NOT, Conjunction, Var, conjoin, is_comparison, substitute, variables
from rrl.native.examples import Examples
from rrl.trees.arrays import Ints
from rrl.trees.query_packs import Instance
from rrl.trees.split_search import Split, SplitSearch, Values, threshold_between

type Bits = NDArray[np.uint64]
type _Found = dict[bytes, list[Condition]]  # by column: the smallest condition for its ones, and for its zeros

MOST_TESTS = 3  # in a feature
# What each part adds to the size of a rule. A test adds 1.
NEW_VARIABLE, NEGATION, THRESHOLD = 0.1, 0.05, 0.02
INVENTION = 0.2  # for each rule of the grammar that a test took
_THRESHOLDS = 12  # of one number, each way
_AT_ONCE = 32  # groups
# Work is counted in native tests on one row. This is the work of a number, of a candidate, and of asking Prolog.
_NUMBER, _CANDIDATE, _QUESTION = 10, 500, 600


class Condition(NamedTuple):
    """A feature, or its negation."""

    literals: Conjunction
    negated: bool
    size: float


class FeatureTable(NamedTuple):
    """The distinct features of one kind of action. Conditions 2f and 2f + 1 say that column f is set, and is not."""

    action: Conjunction  # the test for that kind, if one is needed
    shared: frozenset[Var]  # by the features
    first_own: int  # the number of the first variable after those of the root and the action
    rows: Ints  # places among all the rows
    columns: Bits  # by feature; at most half of the bits are set
    conditions: list[Condition]

    def body(self, chosen: Sequence[int]) -> Conjunction:
        """The tests of a rule with these conditions, the plain ones first."""
        body, count = list(self.action), self.first_own
        for literals, negated, _ in sorted((self.conditions[at] for at in chosen), key=lambda one: one[1:]):
            own = [variable for variable in variables(literals) if variable not in self.shared]
            renamed = substitute(literals, {variable: Var(count + at) for at, variable in enumerate(own)})
            body += [(NOT, conjoin(renamed))] if negated else renamed
            count += len(own)
        return tuple(body)


def unpacked(columns: Bits, count: int) -> NDArray[np.uint8]:
    return np.unpackbits(columns.view(np.uint8), axis=-1, count=count, bitorder="little")


def packed(flags: NDArray[np.uint8] | NDArray[np.bool_]) -> Bits:
    octets = np.packbits(flags, axis=-1, bitorder="little")
    words = np.zeros((*octets.shape[:-1], (octets.shape[-1] + 7) // 8), dtype=np.uint64)
    words.view(np.uint8)[..., : octets.shape[-1]] = octets
    return words


def feature_tables(
    language: Language,
    examples: Examples,
    rows: Ints,
    most_constants: int,
    work: float,
    jobs: int = 1,
    wider: Language | None = None,
) -> list[FeatureTable]:
    """A table for each kind of action, and one for all where that adds something.

    The shortest features come first, until `work` tests have been run on a row. As much again goes to those of a
    `wider` language, whose many tests would otherwise leave no time for long features.
    """
    whole = SplitSearch(language, examples, rows)
    values, kinds = whole.constants(most_constants), []
    for kind in whole.action_kinds():
        places = np.array(sorted(whole.holds_on(language.bias.root + kind.literals)), dtype=np.int32)
        kinds += [(kind, places)] if len(places) else []

    def finder(own: Language, kind: Candidate | None, places: Ints, found: _Found | None = None) -> _FeatureFinder:
        return _FeatureFinder(SplitSearch(own, examples, rows[places], jobs), values, kind, places, found)

    finders = [finder(language, *kind) for kind in kinds]
    general = finder(language, None, np.arange(len(rows), dtype=np.int32))
    owners = np.asarray(examples.column("owner"))[rows]
    if sum(len(places) for _, places in kinds) < len(rows) or general.tells_actions_apart(owners):
        finders.append(general)
    finders.sort(key=lambda one: len(one.places))
    _lengthen(finders, work)
    if wider:
        _lengthen([finder(wider, one.kind, one.places, one.found) for one in finders], work)
    return [one.table() for one in finders]


def _lengthen(finders: Sequence[_FeatureFinder], work: float) -> None:
    for done, one in enumerate(finders):
        work -= one.lengthen(work / (len(finders) - done))


class _Group(NamedTuple):
    """Linked tests, to which another may be added."""

    literals: Conjunction
    types: Types  # of all the variables so far
    tests: int = 0
    size: float = 0.0
    is_single: bool = False  # each of its own variables has one value in a row


class _FeatureFinder:
    """Runs ever longer features on the rows of one kind of action, and keeps the smallest for each column."""

    def __init__(
        self, search: SplitSearch, values: Values, kind: Candidate | None, places: Ints, found: _Found | None
    ) -> None:
        self.places, self._search, self.kind = places, search, kind
        search.allow("declared", values)
        root = search.root()
        self._node = search.split(root, Split(kind))[0] if kind else root
        self._scope, self._shared = self._node.scope, frozenset(map(Var, self._node.scope.fixed))
        self._kinds = {one.modes[0] for one in search.action_kinds()}
        self._all = packed(np.ones(len(places), dtype=np.bool_))
        self.found = {} if found is None else found
        self._groups: dict[frozenset[object], _Group] = {}
        self._narrowings: set[tuple[Conjunction, bytes]] = set()
        self._extend([_Group((), self._scope.types)])

    def tells_actions_apart(self, owners: Ints) -> bool:
        flags = unpacked(self.table().columns, len(owners))
        return bool(((flags[:, 1:] != flags[:, :-1]) & (owners[1:] == owners[:-1])).any())

    def lengthen(self, most_work: float) -> float:
        """Add tests to the groups, the smallest first. Returns the work that it took."""
        work, machine = 0.0, self._search.language.compiler.machine
        for tests in range(1, MOST_TESTS):
            due = [group for group in self._groups.values() if group.tests == tests]
            # Groups run together, so that they share the answers of slow tests.
            for chunk in batched(sorted(due, key=lambda group: (group.is_single, group.size)), _AT_ONCE, strict=False):
                if work > most_work:
                    return work
                questions = machine.questions
                count = self._extend([self._examined(group) if tests == 1 else group for group in chunk])
                work += count * (len(self.places) + _CANDIDATE) + _QUESTION * (machine.questions - questions)
        return work

    def table(self) -> FeatureTable:
        columns = np.frombuffer(b"".join(self.found), dtype=np.uint64).reshape(-1, len(self._all))
        conditions = [condition for pair in self.found.values() for condition in pair]
        action = self.kind.literals if self.kind else ()
        return FeatureTable(action, self._shared, len(self._scope.types), self.places, columns, conditions)

    def _examined(self, group: _Group) -> _Group:
        scope = self._search.split(self._node, Split(Candidate(group.literals, group.types)))[0].scope
        self._search.splitter.restore_order()
        return group._replace(is_single=not scope.loose)

    def _extend(self, groups: Sequence[_Group]) -> int:
        """Try each test that is linked to one of the groups. Returns how many there were."""
        instances: list[Instance] = []
        flags: list[tuple[_Group, Instance, Candidate]] = []
        numbers: list[tuple[_Group, Instance, Candidate]] = []
        for group in groups:
            scope = self._scope._replace(types=group.types, loose=self._scope.loose + group.literals)
            for instance, family in self._search.families(scope).items():
                if not group.tests or max(instance.given, default=-1) >= len(self._scope.types):
                    instances.append(instance)
                    flags += [(group, instance, one) for one in family.flags]
                    numbers += [(group, instance, one) for one in family.numbers]
        stored, splitter, rows = self._search.run(self._node, instances), self._search.splitter, len(self.places)
        columns = np.asarray(splitter.flag_columns(0, rows, stored), dtype=np.uint64).reshape(-1, len(self._all))
        for index in np.flatnonzero(columns.any(axis=1)).tolist():
            self._note(*flags[index], columns[index])
        for index, at_least, at_most, bins, lows, highs in splitter.number_columns(0, rows, stored):
            group, instance, candidate = numbers[index]
            for name, threshold, passes in _thresholds(at_least, at_most, bins, lows, highs):
                literals = (*candidate.literals, (name, candidate.number, threshold))
                self._note(group, instance, candidate._replace(literals=literals, number=None), packed(passes))
        return len(flags) + _NUMBER * len(numbers)

    def _note(self, group: _Group, instance: Instance, candidate: Candidate, column: Bits) -> None:
        """Keep the group with this test as a feature, and as a group, where it is of use."""
        tests = max(sum(not is_comparison(literal) for literal in candidate.literals), 1)
        fresh = sum(kind != HIDDEN for kind in candidate.types[len(instance.given) :])
        if self._kinds.intersection(candidate.modes) and (fresh or not self.kind):
            return  # that kind of action has its own table
        size = group.size + tests + NEW_VARIABLE * fresh + THRESHOLD * (len(candidate.literals) - tests)
        size += INVENTION * sum(self._search.language.bias.modes[mode].size for mode in candidate.modes)

        def longer() -> _Group:
            literals, types, *_ = candidate.placed(instance.given, group.types)
            return _Group(group.literals + literals, types, group.tests + tests, size, group.is_single and not fresh)

        self._keep(lambda: longer().literals, column, size)
        if group.tests + tests < MOST_TESTS and (fresh or group.tests):
            # Tests that narrow a single value alike stay alike, whatever follows them.
            narrowing, new = (group.literals, column.tobytes()), longer()
            if not (new.is_single and narrowing in self._narrowings) and len(set(new.literals)) == len(new.literals):
                self._narrowings.update([narrowing] if new.is_single else [])
                self._groups.setdefault(frozenset(new.literals), new)

    def _keep(self, literals: Callable[[], Conjunction], column: Bits, size: float) -> None:
        ones = int(np.bitwise_count(column).sum())
        if ones == len(self.places):
            return
        is_common = (2 * ones, int(column[0]) & 1) > (len(self.places), 0)
        key = (column ^ self._all if is_common else column).tobytes()
        pair = self.found.setdefault(key, [Condition((), False, np.inf)] * 2)
        for negated in (False, True):
            if size + NEGATION * negated < pair[is_common != negated].size - 1e-9:
                own = literals()
                # A root variable with several values gets a copy of its own.
                context = linked(self._scope.loose, variables(own), self._shared)
                pair[is_common != negated] = Condition(context + own, negated, size + NEGATION * negated)


def _thresholds(
    at_least: bool, at_most: bool, by_row: array[int], lows: array[float], highs: array[float]
) -> Iterator[tuple[str, float, NDArray[np.bool_]]]:
    """Comparisons with some of a number's values, spread over its rows, each with the rows that pass."""
    bins = np.asarray(by_row)
    counts = np.bincount(bins)[1:]
    used = np.flatnonzero(counts) + 1
    cuts = np.arange(len(used))
    if len(used) > _THRESHOLDS:
        cuts = np.unique(np.searchsorted(np.cumsum(counts[used - 1]), np.linspace(0, counts.sum(), _THRESHOLDS + 1)))
    for cut in cuts.tolist():
        at, below, above = used[cut], used[cut - 1], used[(cut + 1) % len(used)]
        if at_least:
            yield ">=", threshold_between(lows[at], highs[below] if below < at else None), bins >= at
        if at_most:
            yield "=<", threshold_between(highs[at], lows[above] if above > at else None), (bins <= at) & (bins > 0)
        if at_least and at_most and below < at < above and lows[at] == highs[at] and lows[at].is_integer():
            yield "=:=", threshold_between(lows[at], None), bins == at
