"""The nodes of one growing tree: which rows each has, what its candidate tests give on them, and how it splits."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rrl.bias.modes import Mode
from rrl.bias.refinements import HIDDEN, Candidate, Types
from rrl.compiler.language import Language
from rrl.errors import InputError
from rrl.logic.context import linked
from rrl.logic.terms import Conjunction, Term, Var, occurrences, show, spell, variables
from rrl.native.block import Block
from rrl.native.examples import Examples
from rrl.native.program import Code
from rrl.native.splitter import Sums, best_flag, best_threshold
from rrl.trees.queries import Probe
from rrl.trees.query_packs import Instance, Pack, Packer, packer_for
from rrl.trees.rows import Column, Rows
from rrl.trees.threads import crew_for

Values = Mapping[Hashable, tuple[Term, ...]]

_TESTS_A_PIECE = 20_000  # less work than this is not worth a thread


class Criterion(NamedTuple):
    measure: int
    width: int = 2
    damping: float = 0.0
    least_mass: float = 1.0


class Scope(NamedTuple):
    """What a path has bound."""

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
class Panel:
    """The results of one pack, which a node has made or inherited."""

    pack: Pack
    block: Block
    retired: frozenset[Instance] = frozenset()  # their context has changed since
    sums: Sums | None = None


@dataclass
class Branch:
    start: int
    stop: int
    scope: Scope
    level: int = 0  # blocks made on the way here
    panels: Sequence[Panel] = ()
    current: bool = False  # the panels are those of this scope

    def __len__(self) -> int:
        return self.stop - self.start


class Split(NamedTuple):
    candidate: Candidate
    rank: float = 0.0  # the gain, weighted
    gain: float = 0.0
    block: Block | None = None  # where the results are, if they are known
    choice: tuple[int, ...] = (0,)


class Growth(Probe):
    def __init__(self, language: Language, examples: Examples, rows: Rows, jobs: int = 1) -> None:
        super().__init__(language, examples, rows)
        self._crew = crew_for(language.compiler, jobs)
        self._instances = cache(self._instances_of)
        self._packer: Packer

    def allow(self, lookahead: str, values: Values) -> None:
        """Set the candidate tests. This must come before a search."""
        self._packer = packer_for(self.language, lookahead, tuple(values.items()))

    def root(self) -> Branch:
        bias = self.language.bias
        everything = Branch(0, len(self.rows), Scope())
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

    def totals(self, branch: Branch) -> list[float]:
        return self.splitter.totals(branch.start, branch.stop)

    def set_statistics(self, columns: Sequence[Column], leaves: Sequence[Branch] = ()) -> None:
        self.splitter.set_statistics(columns)
        for leaf in leaves:
            for panel in leaf.panels:
                panel.sums = None

    def panels(self, branch: Branch) -> Sequence[Panel]:
        """The results and sums of all the node's candidates."""
        if not branch.current:
            instances = self._instances(*branch.scope.bindings)
            for panel in branch.panels:
                panel.retired = frozenset(one for one in panel.pack.instances if one not in instances) | panel.retired
            branch.panels = [panel for panel in branch.panels if len(panel.retired) < len(panel.pack.instances)]
            known = {one for panel in branch.panels for one in panel.pack.instances if one not in panel.retired}
            if missing := tuple(one for one in instances if one not in known):
                pack = self._packer.pack(missing, branch.scope.fixed)
                block = self._fill(branch, pack.entry, pack.flag_count, pack.number_count)
                branch.panels, branch.level = [*branch.panels, Panel(pack, block)], branch.level + 1
            branch.current = True
        for panel in branch.panels:
            panel.sums = panel.sums or self._sums(branch, panel.block)
        return branch.panels

    def _instances_of(self, types: Types, fixed: tuple[int, ...], loose: Conjunction) -> dict[Instance, None]:
        fixed_variables = set(map(Var, fixed))

        @cache
        def context(used: tuple[int, ...]) -> tuple[Conjunction, frozenset[Var]]:
            literals = linked(loose, map(Var, used), fixed_variables)
            return literals, frozenset(occurrences(literals)) & fixed_variables

        return {
            Instance(given, kinds, *context(tuple(number for number in given if number not in fixed))): None
            for given, kinds in self._packer.refinements.subsets(types)
        }

    def _fill(self, branch: Branch, entry: int, flags: int, numbers: int) -> Block:
        block = self.splitter.new_block(len(branch), branch.level, flags, numbers)
        self._crew.share(
            lambda machine, start, stop: self.splitter.fill(
                machine, start, stop, branch.start, block, entry, branch.scope.fixed
            ),
            branch.start,
            branch.stop,
            _TESTS_A_PIECE // (flags + numbers + 4) + 1,
        )
        block.finish()
        return block

    def _sums(self, branch: Branch, block: Block) -> Sums:
        total, *others = self._crew.share(
            lambda _, start, stop: self.splitter.sums(start, stop, block),
            branch.start,
            branch.stop,
            _TESTS_A_PIECE // 2,
        )
        for other in others:
            total.add(other)
        return total

    def best(self, branch: Branch, criterion: Criterion, total: Sequence[float]) -> Split | None:
        rules, types = criterion._asdict(), branch.scope.types
        spent = branch.scope.spent(self.language.bias.modes)
        best = None
        for panel in self.panels(branch):
            assert panel.sums
            flags, numbers = panel.pack.weights(panel.retired, spent)
            rank, gain, index = best_flag(panel.sums.as_array(), flags, total, rules)
            if rank > (best.rank if best else 0):
                best = Split(panel.pack.candidate(index, False, types), rank, gain, panel.block, (index,))
            found = best_threshold(panel.block, panel.sums, numbers, total, rules) if numbers else None
            if found and found[0] > (best.rank if best else 0):
                rank, gain, index, choice, upward, inside, outside = found
                candidate = panel.pack.candidate(index, True, types)
                comparison = (">=" if upward else "=<", candidate.number, _threshold(inside, outside))
                candidate = candidate._replace(literals=(*candidate.literals, comparison), number=None)
                best = Split(candidate, rank, gain, panel.block, choice)
        return best

    def split(self, branch: Branch, split: Split, final: bool = False) -> tuple[Branch, Branch]:
        """The yes and no branches, which replace the node. If `final`, they will not be split or searched."""
        scope, candidate = branch.scope, split.candidate
        context = linked(scope.loose, variables(candidate.literals), set(map(Var, scope.fixed)))
        query = context + candidate.literals
        block = split.block or self._fill(branch, self._compiler.entry(query, scope.fixed, (), Code.FLAG), 1, 0)
        middle = self.splitter.partition(branch.start, branch.stop, block, split.choice)
        yes = Branch(branch.start, middle, scope, branch.level)
        no = Branch(middle, branch.stop, scope, branch.level)
        if final:
            return yes, no
        yes.scope = self._extended(yes, candidate, context)
        yes.current, no.current = branch.current and yes.scope.bindings == scope.bindings, branch.current
        smaller, larger = (yes, no) if len(yes) <= len(no) else (no, yes)
        # The larger child takes over the node's sums, less those of the smaller.
        smaller.panels = [Panel(one.pack, one.block, one.retired) for one in branch.panels]
        larger.panels = branch.panels
        for own, inherited in zip(smaller.panels, larger.panels, strict=True):
            if inherited.sums:
                own.sums = self._sums(smaller, own.block)
                inherited.sums.add(own.sums, -1)
        return yes, no

    def _extended(self, yes: Branch, candidate: Candidate, context: Conjunction) -> Scope:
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

    def _bind(self, branch: Branch, query: Conjunction, kept: tuple[Var, ...]) -> set[int]:
        """Store the variables' bindings, and return those that have several."""
        fixed, numbers = branch.scope.fixed, [int(variable.name) for variable in kept]
        entry = self._compiler.entry(query, fixed, kept, Code.WITNESS)
        pieces = self._crew.share(
            lambda machine, start, stop: self.splitter.bind(machine, start, stop, entry, fixed, numbers),
            branch.start,
            branch.stop,
            _TESTS_A_PIECE // 4,
        )
        return set[int]().union(*pieces)


def _threshold(inside: float, outside: float | None) -> float:
    """A short number between the last value that passes and the first that does not."""
    if outside is None or (inside.is_integer() and outside.is_integer()):
        return int(inside) if inside.is_integer() and abs(inside) < 1e14 else inside
    for digits in range(18):
        middle = round((inside + outside) / 2, digits)
        if min(inside, outside) < middle < max(inside, outside):
            return middle
    return inside
