"""Removes the tests that make no difference to play.

Among equally good actions, the sum of trees has arbitrary preferences, which a distilled tree copies. They cost nothing
on small starts, so no race can see them, but they may be wrong on large ones.
"""

from collections.abc import Callable, Sequence

from rrl.logic.tree import Tree
from rrl.worlds.world import Outcome

SCREENING, CONFIRMING = 20, 400  # episodes

Play = Callable[[Tree, int], Sequence[Outcome]]  # so many episodes, always from the same starts


def trimmed(tree: Tree, play: Play) -> Tree:
    """Rarely passed tests are tried first. `play` gives fewer episodes once the budget is spent."""
    wanted = {episodes: _results(play(tree, episodes)) for episodes in (SCREENING, CONFIRMING)}
    if len(wanted[CONFIRMING]) < CONFIRMING:
        return tree
    while True:
        inner = sorted((tree.nodes[node.yes].examples, index) for index, node in enumerate(tree.nodes) if node.test)
        for _, index in inner:
            smaller = _without(tree, index)
            if all(_results(play(smaller, episodes)) == results for episodes, results in wanted.items()):
                tree = smaller
                break
        else:
            return tree


def _results(outcomes: Sequence[Outcome]) -> list[tuple[str, int, float]]:
    return [(outcome.end, outcome.steps, outcome.total_reward) for outcome in outcomes]


def _without(tree: Tree, index: int) -> Tree:
    """The tree with a node's no-branch in its place."""
    nodes = list(tree.nodes)
    nodes[index] = nodes[nodes[index].no]
    return tree._replace(nodes=tuple(nodes)).collapsed(set())
