"""Why a tree found nothing or does not fit its examples, and what to try."""

from array import array
from collections.abc import Container, Sequence

from rrl.compiler.language import Language
from rrl.config.induction import InductionSettings
from rrl.digits import value_texts
from rrl.experience.diagnosis import CHECK_GOAL, MORE_REWARD
from rrl.logic.terms import spell
from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.trees.learner import TreeLearner
from rrl.trees.predictor import Predictor
from rrl.trees.rows import Column, Rows

FITS_POORLY = "the tree fits poorly"

_POOR = 0.75  # a tree that leaves this share of the error has clearly not fitted
_SHOWN_FACTS = 16
_LIMITS = ("max_depth", "max_leaves", "min_leaf", "min_split", "min_split_share", "min_variance", "significance")


def explain_fit(
    language: Language,
    examples: Examples,
    rows: Rows,
    targets: Column,
    tree: Tree,
    settings: InductionSettings | None = None,
) -> str | None:
    """Why a tree that was just grown found nothing or clearly does not fit, or None if it is fine.

    A row's target is its value, the number of its class, or its gradient.
    """
    errors = {index: _error(tree, node) for index, node in enumerate(tree.nodes) if not node.test}
    if tree.leaves > 1 and sum(errors.values()) <= _POOR * _error(tree, tree.nodes[0]):
        return None
    if min(targets) == max(targets):
        return all_equal(tree, targets[0], len(rows))
    settings = settings or InductionSettings()
    worst = max(errors, key=errors.__getitem__)
    own = [at for at, leaf in enumerate(Predictor(language).leaves(tree, examples, rows)) if leaf == worst]
    ends = [extreme(own, key=targets.__getitem__) for extreme in (min, max)]
    pair, values = array("i", [rows[at] for at in ends]), array("d", [targets[at] for at in ends])
    verdict = "the tree is one leaf" if tree.leaves == 1 else FITS_POORLY
    unlimited = TreeLearner(language, InductionSettings(lookahead=settings.lookahead))
    if unlimited.regression(examples, pair, array("d", [0, 1])).leaves == 1:
        return f"{verdict}: {_alike(tree, examples, pair, values)}"
    return f"{verdict}, though the bias can tell its examples apart. {_stopped_by(settings, tree)}"


def _error(tree: Tree, node: Node) -> float:
    """The node's wrong classes or share of the sum of squares. Gradients are mostly noise, so they count as none."""
    if tree.labels:
        return sum(node.sums) - max(node.sums, default=0)
    whole = tree.nodes[0].sums
    return (node.sums[2] / whole[2]) ** 2 if len(whole) == 3 and whole[2] else 0


def _value(tree: Tree, target: float, others: Sequence[float] = ()) -> str:
    return (
        f"class {spell(tree.labels[int(target)])}" if tree.labels else f"value {value_texts([target, *others])[target]}"
    )


def all_equal(tree: Tree, target: float, count: int) -> str:
    equal = f"all {count:,} examples have the {_value(tree, target)}, so there is nothing to learn"
    if tree.labels:
        return f"{equal}. Add examples of another class"
    if target == 0:
        return f"{equal}: no reward was ever seen. {MORE_REWARD.format(limit='problem.max_steps')}; {CHECK_GOAL}"
    return f"{equal}. Let the reward depend on what is done, or set learning.discount below 1 to favour short ways"


def shortened(facts: Sequence[str], shared: Container[str], most: int) -> list[str]:
    """At most so many, and a count of the rest. Those that are not `shared` come first, so that they are kept."""
    ordered = sorted(facts, key=shared.__contains__)
    return [*ordered[:most], *[f"and {len(ordered) - most} more"] * (len(ordered) > most)]


def _alike(tree: Tree, examples: Examples, pair: Sequence[int], values: Sequence[float]) -> str:
    owners = examples.column("owner")
    actions = [[] if examples.action(row) is None else [spell(("action", examples.action(row)))] for row in pair]
    facts = [sorted(map(spell, examples.facts(owners[row]))) for row in pair]
    shared = set(facts[0]) & set(facts[1])
    lines = []
    for value, action, own in zip(values, actions, facts, strict=True):
        lines.append(f"  {_value(tree, value, values)}: {', '.join(action + shortened(own, shared, _SHOWN_FACTS))}")
    remedy = (
        "They are the same, so the values are noisy or depend on something that the state lacks; add that as a fact"
        if actions[0] == actions[1] and set(facts[0]) == set(facts[1])
        else "Add a test for what differs to the bias; rrl check lists the tests that never vary"
    )
    return "\n".join(["the bias cannot tell apart these two examples with different values:", *lines, remedy])


def _stopped_by(settings: InductionSettings, tree: Tree) -> str:
    default, size = InductionSettings(), {"max_depth": tree.depth, "max_leaves": tree.leaves}
    changed = {name: getattr(settings, name) for name in _LIMITS if getattr(settings, name) != getattr(default, name)}
    limits = [f"induction.{name} = {value}" for name, value in changed.items() if size.get(name, value) >= value]
    if limits:
        return f"A limit stopped it; relax {' or '.join(limits)}"
    return "Try more examples, a higher induction.max_leaves, or a test that joins the conditions which matter"
