"""Compiles trees for the native forest."""

import math
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from rrl.compiler.language import Language
from rrl.logic.context import linked
from rrl.logic.terms import Conjunction, Term, Var, exact, occurrences, signature, substitute, variables
from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.native.forest import Forest
from rrl.native.program import Code
from rrl.trees.rows import Rows

_MOST_NODES = 500_000  # kept compiled


class _Binding(NamedTuple):
    place: int  # of its value in the forest
    per_row: bool
    bits: int  # of the tests that must each have one solution for it to be fixed


class _NodeTest(NamedTuple):
    """A node's test, with what is needed to compile it again when variables turn out to be loose."""

    test: Conjunction
    number: Var | None
    path: Conjunction
    bindings: dict[Var, _Binding]
    narrow: int


class Predictor:
    """Gives rows the values of trees. It compiles each tree for the native forest once, and keeps it."""

    def __init__(self, language: Language) -> None:
        self._compiler = language.compiler
        self._programs: dict[object, int] = {}
        self._start()

    def _start(self) -> None:
        self.forest = Forest(self._compiler.machine, self._widen)
        self._roots: dict[Tree, int] = {}
        self._tests: dict[object, tuple[int, int, bool]] = {}
        self._sites: dict[int, _NodeTest] = {}

    def make_room(self) -> None:
        """Forget old trees if there are many. Roots from before are no longer valid."""
        if len(self.forest) > _MOST_NODES:
            self._start()

    def roots(self, trees: Sequence[Tree]) -> list[int]:
        return [self._roots.get(tree) or self._add(tree) for tree in trees]

    def values(self, trees: Sequence[Tree], examples: Examples, rows: Rows) -> array[float]:
        """The sum of the trees' values on each row."""
        self.make_room()
        return self.forest.predict(self.roots(trees), examples, rows, False)

    def leaves(self, tree: Tree, examples: Examples, rows: Rows) -> array[int]:
        """Each row's leaf, or a negative number where the root tests fail."""
        self.make_room()
        found = self.forest.predict(self.roots([tree]), examples, rows, True)
        return array("i", [leaf - 1 if leaf <= len(tree.nodes) else -1 for leaf in found])

    def _add(self, tree: Tree) -> int:
        # The root tests become a node of their own, with a leaf of 0 for where they fail.
        shifted = [node._replace(yes=node.yes + 1, no=node.no + 1) for node in tree.nodes]
        nodes = [Node(0, 0, tree.root or (("=", 0, 0),), 1, len(shifted) + 1), *shifted, Node(0)]
        used: list[set[Var]] = [set() for _ in nodes]
        for index, node in reversed(list(enumerate(nodes))):
            if node.test:
                used[index] = {*occurrences(node.test), *used[node.yes], *used[node.no]}
        self.forest.add_node(0)  # so that no root is numbered 0
        base = len(self.forest)
        paths: dict[int, tuple[Conjunction, dict[Var, _Binding]]] = {0: ((), {})}
        for index, node in enumerate(nodes):
            path, bindings = paths.pop(index)
            if not node.test:
                self.forest.add_node(node.value)
                continue
            outputs = [part for part in variables(node.test) if part not in bindings and part in used[node.yes]]
            test, number, last = node.test, None, node.test[-1]
            if (
                not outputs
                and signature(last) in ((">=", 2), ("=<", 2))
                and type(last[1]) is Var
                and _is_small(last[2])
            ):
                test, number = test[:-1], last[1]
            compiled, first, per_row = self._test(test, bindings, outputs, number)
            bit = 1 << min(len({binding.place for binding in bindings.values()}), 63) if outputs else 0
            threshold, at_most = (last[2], last[0] == "=<") if number else (1, False)
            self.forest.add_node(threshold, compiled, at_most, base + node.yes, base + node.no, bit)
            self._sites[base + index] = _NodeTest(test, number, path, bindings, compiled)
            bits = bit
            for variable in occurrences(test):
                bits |= bindings[variable].bits if variable in bindings else 0
            made = {variable: _Binding(first + offset, per_row, bits) for offset, variable in enumerate(outputs)}
            paths[node.yes], paths[node.no] = (path + node.test, bindings | made), (path, bindings)
        self._roots[tree] = base
        return base

    def _widen(self, node: int, bits: int) -> int:
        test, number, path, bindings, narrow = self._sites[node]
        fixed = {variable: binding for variable, binding in bindings.items() if not binding.bits & bits}
        context = linked(path, variables([test, number]), fixed.keys())
        return self._test(context + test, fixed, [], number)[0] if context else narrow

    def _test(
        self, literals: Conjunction, bindings: dict[Var, _Binding], outputs: list[Var], number: Var | None
    ) -> tuple[int, int, bool]:
        """A test's number in the forest, the place of its first output, and whether it depends on the action."""
        found = variables([literals, number])
        inputs = [variable for variable in found if variable in bindings]
        order = {variable: Var(index) for index, variable in enumerate(variables([inputs, found]))}
        literals, kept, number = substitute((exact(literals), tuple(outputs), number), order)
        shape, places = (literals, kept, number, len(inputs)), tuple(bindings[variable].place for variable in inputs)
        key = shape, places
        if key not in self._tests or not all(map(self._compiler.is_repeatable, literals)):
            if shape not in self._programs:
                self._programs[shape] = self._program(*shape)
            per_row = any(bindings[variable].per_row for variable in inputs) or any(
                "action" in self._compiler.reads(literal) for literal in literals
            )
            added = self.forest.add_test(self._programs[shape], places, len(outputs), number is not None, per_row)
            self._tests[key] = (*added, per_row)
        return self._tests[key]

    def _program(self, literals: Conjunction, outputs: tuple[Var, ...], number: Var | None, inputs: int) -> int:
        def end(slots: list[Var]) -> int:
            code = Code.NUMBER if number else Code.WITNESS if slots else Code.SUCCEED
            return self._compiler.program.add(code, target=not number, operands=slots)

        given = {Var(index): index for index in range(inputs)}
        return self._compiler.query(literals, given, [number] if number else outputs, end)


def _is_small(threshold: Term) -> bool:
    """Whether the forest can compare with it as a float."""
    return (
        math.isfinite(threshold) if isinstance(threshold, float) else type(threshold) is int and abs(threshold) < 1e14
    )
