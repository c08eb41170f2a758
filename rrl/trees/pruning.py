"""Reduced-error and error-based pruning, for regression and classification trees."""

import random
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from rrl.compiler.language import Language
from rrl.logic.terms import Conjunction, occurrences
from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.trees.predictor import Predictor
from rrl.trees.rows import Rows
from rrl.trees.tallies import Tally, Targets, added

Members = dict[int, list[int]]  # for each leaf, indices into the rows


def validation_split(examples: Examples, rows: Rows, share: float, seed: int) -> tuple[list[int], list[int]]:
    """The indices of the rows to grow on and to prune on. The rows of one decision stay together."""
    owners = examples.column("owner")
    decisions = sorted({owners[row] for row in rows})
    held = set(random.Random(seed).sample(decisions, min(round(share * len(decisions)), len(decisions) - 1)))
    parts: tuple[list[int], list[int]] = [], []
    for index, row in enumerate(rows):
        parts[owners[row] in held].append(index)
    return parts


class Pruner:
    """Quinlan's reduced-error pruning (1987) and error-based pruning (1993), on the rows that a tree was grown from."""

    def __init__(self, language: Language, examples: Examples, rows: Rows, targets: Targets) -> None:
        self._predictor, self._examples, self._rows, self._targets = Predictor(language), examples, rows, targets

    def reduced_error(self, tree: Tree, held_out: Sequence[int]) -> Tree:
        """The smallest subtree with the least error on these rows, which it was not grown on."""
        if not held_out:
            return tree
        nodes = list(tree.nodes)
        members = self._route(tree.root, nodes, 0, held_out)
        self._cut_back(nodes, 0, members, lambda node, tally: self._targets.error(tally, node.value))
        return self._refitted(tree, nodes)

    def error_based(self, tree: Tree, confidence: float, raising: bool) -> Tree:
        """Bottom up, each node gives way to a leaf or its larger branch if that has no more pessimistic error."""

        def error(node: Node, tally: Tally) -> float:
            return self._targets.pessimistic_error(tally, confidence)

        nodes = list(tree.nodes)
        members = self._route(tree.root, nodes, 0, range(len(self._rows)))
        paths = {index: sum(passed, ()) for index, passed in tree.paths()}
        tallies, errors = self._tallies(nodes, 0, members), {}
        for index, node in reversed(list(enumerate(tree.nodes))):
            errors[index] = error(node, tallies[index])
            if not node.test:
                continue
            larger = node.yes if len(members[node.yes]) > len(members[node.no]) else node.no
            members[index] = sorted(members.pop(node.yes) + members.pop(node.no))
            as_leaf, as_is = errors[index], errors[node.yes] + errors[node.no]
            raised, as_raised = list(nodes), as_leaf
            if raising and nodes[larger].test and (larger == node.no or _stands_alone(nodes, index, paths[index])):
                as_raised = self._cut_back(
                    raised, larger, self._route(paths[index], nodes, larger, members[index]), error
                )
            if _no_worse(as_leaf, min(as_is, as_raised)):
                nodes[index] = _leaf(node)
            elif _no_worse(as_raised, as_is):
                nodes, errors[index] = raised, as_raised
                nodes[index] = raised[larger]
            else:
                errors[index] = as_is
        return self._refitted(tree, nodes)

    def _route(self, path: Conjunction, nodes: Sequence[Node], top: int, indices: Sequence[int]) -> Members:
        """Where rows end up that enter the subtree at `top` after these tests."""
        below = list(_subtree(nodes, top))
        places = {index: place for place, index in enumerate(below)}
        numbered = (
            Node(index, 0, nodes[index].test, places.get(nodes[index].yes, 0), places.get(nodes[index].no, 0))
            for index in below
        )
        rows = array("i", [self._rows[index] for index in indices])
        leaves = self._predictor.values([Tree(path, tuple(numbered))], self._examples, rows)
        members: Members = defaultdict(list)
        for index, leaf in zip(indices, leaves, strict=True):
            members[int(leaf)].append(index)
        return members

    def _tallies(self, nodes: Sequence[Node], top: int, members: Mapping[int, list[int]]) -> dict[int, Tally]:
        """Of each node of a subtree, children first."""
        tallies: dict[int, Tally] = {}
        for index in reversed(list(_subtree(nodes, top))):
            node = nodes[index]
            tallies[index] = (
                added(tallies[node.yes], tallies[node.no]) if node.test else self._targets.tally(members[index])
            )
        return tallies

    def _cut_back(self, nodes: list[Node], top: int, members: Members, error: Callable[[Node, Tally], float]) -> float:
        """Make a leaf of each node that is no worse as one, and return the subtree's error."""
        errors: dict[int, float] = {}
        for index, tally in self._tallies(nodes, top, members).items():
            node = nodes[index]
            errors[index] = error(node, tally)
            if node.test and not _no_worse(errors[index], errors[node.yes] + errors[node.no]):
                errors[index] = errors[node.yes] + errors[node.no]
            else:
                nodes[index] = _leaf(node)
        return errors[top]

    def _refitted(self, tree: Tree, nodes: list[Node]) -> Tree:
        """The nodes that are left, with values and sums from all the rows."""
        members = self._route(tree.root, nodes, 0, range(len(self._rows)))
        for index, tally in self._tallies(nodes, 0, members).items():
            size = round(self._targets.size(tally))
            value = self._targets.value(tally) if size else nodes[index].value
            nodes[index] = nodes[index]._replace(value=value, examples=size, sums=self._targets.node_sums(tally))
        return tree._replace(nodes=tuple(nodes)).collapsed(set())


def _subtree(nodes: Sequence[Node], top: int) -> Iterator[int]:
    """Parents first."""
    found = [top]
    for index in found:
        found += (nodes[index].yes, nodes[index].no) if nodes[index].test else ()
        yield index


def _stands_alone(nodes: Sequence[Node], index: int, path: Conjunction) -> bool:
    """Whether a node's yes-branch uses none of the variables that the node introduces."""
    introduced = set(occurrences(nodes[index].test)) - set(occurrences(path))
    return all(introduced.isdisjoint(occurrences(nodes[below].test)) for below in _subtree(nodes, nodes[index].yes))


def _leaf(node: Node) -> Node:
    return node._replace(test=(), yes=0, no=0)


def _no_worse(error: float, other: float) -> bool:
    return error <= other + 1e-9 * abs(other)
