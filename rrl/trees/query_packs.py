"""Compiles many candidate tests into one program, in which they share their common beginnings."""

from array import array
from bisect import bisect_right
from collections.abc import Collection, Hashable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rrl.bias.refinements import Candidate, Refinements, Types
from rrl.compiler.bit_sets import Sifting
from rrl.compiler.body import Body
from rrl.compiler.frame import link
from rrl.compiler.language import Language
from rrl.logic.terms import Conjunction, Term, Var, variables
from rrl.native.program import Code


class Family(NamedTuple):
    """All the candidate tests that use exactly some variables of given types, compiled as one program."""

    entry: int
    flags: Sequence[Candidate]  # the yes-or-no candidates
    numbers: Sequence[Candidate]  # those that need a threshold
    weights: tuple[array[float], array[float]]  # those of `flags`, and those of `numbers`


class Instance(NamedTuple):
    """A family of candidate tests, applied to particular variables of a node."""

    given: tuple[int, ...]
    types: Types
    context: Conjunction  # what must be solved again to bind those that are loose
    held: frozenset[Var]  # the context's fixed variables: fixing one more narrows its solutions


class QueryPack:
    """Candidate tests that run as one program and share their common beginnings (Blockeel and others, 2002).

    A candidate is known by its place among the pack's yes-or-no tests, its flags, or among those with a number.
    """

    def __init__(self, entry: int, instances: Sequence[Instance], families: Sequence[Family]) -> None:
        self.entry, self.instances, self.families = entry, instances, families
        self.starts: tuple[list[int], list[int]] = ([0], [0])  # of each family's flags and numbers
        for family in families:
            self.starts[0].append(self.starts[0][-1] + len(family.flags))
            self.starts[1].append(self.starts[1][-1] + len(family.numbers))
        self.flag_count, self.number_count = self.starts[0][-1], self.starts[1][-1]
        self.weights = cache(self._weights)

    def _weights(self, retired: frozenset[Instance], spent: Collection[int]) -> tuple[array[float], array[float]]:
        """Each flag's and number's weight: 0 if its instance is retired, or it uses a mode that is spent."""
        weights = array("d"), array("d")
        for instance, family in zip(self.instances, self.families, strict=True):
            for column, own, candidates in zip(weights, family.weights, (family.flags, family.numbers), strict=True):
                if instance in retired:
                    column.frombytes(bytes(8 * len(own)))
                elif spent:
                    column.extend(one.weight * all(mode not in spent for mode in one.modes) for one in candidates)
                else:
                    column.extend(own)
        return weights

    def candidate(self, index: int, numeric: bool, scope: Types) -> Candidate:
        which = bisect_right(self.starts[numeric], index) - 1
        family = self.families[which]
        found = (family.numbers if numeric else family.flags)[index - self.starts[numeric][which]]
        return found.placed(self.instances[which].given, scope)


class PackCompiler:
    """Compiles query packs, and keeps them and their families for later nodes and trees."""

    def __init__(self, language: Language, refinements: Refinements) -> None:
        self._compiler, self._bit_sets, self.refinements = language.compiler, language.bit_sets, refinements
        self.family = cache(self._compile_family)
        self.pack = cache(self._pack)

    def _pack(self, instances: tuple[Instance, ...], fixed: tuple[int, ...]) -> QueryPack:
        program = self._compiler.program
        pack = QueryPack(0, instances, [self.family(instance.types) for instance in instances])
        # Instances share one solving of their context, unless its variables' bindings could multiply.
        groups: dict[tuple[Conjunction, frozenset[int]], list[int]] = {}
        for index, (given, _, context, _) in enumerate(instances):
            loose = frozenset(given).difference(fixed) if len(context) > 2 else frozenset()
            groups.setdefault((context, loose), []).append(index)
        entries = []
        for (context, _), members in groups.items():
            kept = variables([[Var(number) for number in instances[index].given] for index in members])

            def enter(slots: list[Var], members: list[int] = members, kept: list[Var] = kept) -> int:
                slot_of = dict(zip(kept, slots, strict=True))
                calls = [
                    program.add(
                        Code.ENTER,
                        pack.starts[0][index],
                        pack.starts[1][index],
                        pack.families[index].entry,
                        [slot_of[Var(number)] for number in instances[index].given],
                    )
                    for index in members
                ]
                return program.add(Code.ALL, operands=calls)

            entries.append(self._compiler.query(context, {Var(number): number for number in fixed}, kept, enter))
        pack.entry = program.add(Code.ALL, operands=entries)
        return pack

    def _compile_family(self, types: Types) -> Family:
        candidates = self.refinements.family(types)
        flags, numbers = [one for one in candidates if not one.number], [one for one in candidates if one.number]
        intersections = [(one, self._bit_sets.intersection(one, len(types))) for one in flags]
        swept = [intersection.word() for _, intersection in intersections if intersection]
        # A sweep sets the first flags in a row, so its candidates go first.
        flags = [one for one, intersection in intersections if intersection] + [
            one for one, intersection in intersections if not intersection
        ]
        program, indexed = self._compiler.program, list(enumerate(flags))
        body = self._compiler.body({Var(number): number for number in range(len(types))})
        sifted, operands = self._siftings(indexed[len(swept) :], len(types))
        others = [(index, one) for index, one in indexed[len(swept) :] if index not in sifted]
        entry = self._branch(body, [*others, *enumerate(numbers)], 0)
        if sifted:
            one_by_one = self._branch(body, [indexed[index] for index in sorted(sifted)], 0)
            sift = program.add(Code.SIFT, other=one_by_one, target=len(types), operands=operands)
            entry = program.add(Code.ALL, operands=[sift, entry])
        if swept:
            one_by_one = self._branch(body, indexed[: len(swept)], 0)
            entry = program.add(Code.SWEEP, entry, one_by_one, len(types), swept)
        program.reserve_frame(body.size)
        weights = array("d", [one.weight for one in flags]), array("d", [one.weight for one in numbers])
        return Family(entry, flags, numbers, weights)

    def _siftings(self, candidates: list[tuple[int, Candidate]], given: int) -> tuple[set[int], list[int]]:
        """The flags of those that share their later literals with another, and the operands that SIFT takes."""
        by_test: dict[str, list[tuple[int, Sifting]]] = {}
        for index, candidate in candidates:
            if sifting := self._bit_sets.sifting(candidate, given):
                by_test.setdefault(repr(sifting.test), []).append((index, sifting))
        groups, operands = [group for group in by_test.values() if len(group) > 1], []
        for group in groups:
            body = self._compiler.body({Var(number): number for number in range(given + 1)})
            steps = [step for literal in group[0][1].test for step in self._compiler.literal(body, literal)]
            test = link(steps, self._compiler.succeed)
            self._compiler.program.reserve_frame(body.size)
            operands += [test, len(group), *(index << 24 | one.objects.name for index, one in group)]
        return {index for group in groups for index, _ in group}, operands

    def _branch(self, body: Body, candidates: list[tuple[int, Candidate]], depth: int) -> int:
        """The program for candidates whose first `depth` literals have been solved."""
        program, entries = self._compiler.program, []
        longer: dict[str, list[tuple[int, Candidate]]] = {}
        for index, candidate in candidates:
            if len(candidate.literals) > depth:
                longer.setdefault(repr(candidate.literals[depth]), []).append((index, candidate))
            elif candidate.number:
                entries.append(program.add(Code.NUMBER, target=index, operands=[body.slot(candidate.number)]))
            else:
                entries.append(program.add(Code.FLAG, target=index))
        for group in longer.values():
            with body.aside():
                steps = self._compiler.literal(body, group[0][1].literals[depth])
                entries.append(link(steps, self._branch(body, group, depth + 1)))
        return entries[0] if len(entries) == 1 else program.add(Code.ALL, operands=entries)


@lru_cache(maxsize=8)
def pack_compiler_for(
    language: Language, lookahead: str, values: tuple[tuple[Hashable, tuple[Term, ...]], ...]
) -> PackCompiler:
    """Kept, so that the trees of a training run compile each family once."""
    return PackCompiler(language, Refinements(language.bias, lookahead, dict(values)))
