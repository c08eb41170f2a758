"""Why nothing was learnt, and what to try."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from rrl.compiler.language import Language
from rrl.compiler.vocabulary import SOLO_HOOKS, TEAM_HOOKS
from rrl.config.induction import InductionSettings
from rrl.digits import value_texts
from rrl.errors import InputError
from rrl.logic.terms import spell
from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.predictor import Predictor
from rrl.trees.rows import Column, Rows
from rrl.worlds.world import Batch, Outcome

FITS_POORLY = "the tree fits poorly"

_POOR = 0.75  # a tree that leaves this share of the error has clearly not fitted
_RARELY = 0.05  # of episodes
_SHOWN_FACTS = 16
_LIMITS = ("max_depth", "max_leaves", "min_leaf", "min_split", "min_split_share", "min_variance", "significance")
_MORE_REWARD = "Try smaller starts, a higher {limit}, a score or reward for progress, or a guide policy"
_CHECK_GOAL = "rrl check says whether the goal is ever reached"


def must_have_decisions(problem: Problem) -> None:
    """Refuse a problem whose episodes are all over before anybody decides anything."""
    for most in (100, 10_000):  # an episode with no decision counts as one
        outcomes = problem.world.play(Batch(0, most_decisions=most, training=True)).outcomes
        if any(outcome.steps for outcome in outcomes):
            return
    raise InputError(no_decisions(outcomes), problem.config.path)


def no_decisions(outcomes: Sequence[Outcome]) -> str:
    """Why these episodes, which have no decision, have none."""
    if all(outcome.end == "goal" for outcome in outcomes):
        return "no episode has a decision: every start is a goal; look at the goal and the starts"
    return "no episode has a decision: every start is a goal or has no legal action; look at pre, goal and failure"


def more_reward(problem: Problem) -> str:
    advice = _MORE_REWARD.format(limit="teams.train_rounds" if problem.has_teams else "problem.max_steps")
    missing = _missing_ending(problem)
    return f"{missing} is not defined; if it should be, check its name and arguments. {advice}" if missing else advice


def _missing_ending(problem: Problem) -> str | None:
    """The predicate that the default reward depends on, if the problem lacks it."""
    defines, hooks = problem.knowledge.defines, TEAM_HOOKS if problem.has_teams else SOLO_HOOKS
    if problem.environment or any(defines(name, hooks[name]) for name in ("reward", "r")):
        return None
    if not problem.world.has_goal:
        return "goal/1"
    return "winner/2" if problem.has_teams and not defines("winner", 2) else None


def no_reward(problem: Problem) -> str:
    return f"no reward was ever seen, so there is nothing to learn from. {more_reward(problem)}; {_CHECK_GOAL}"


def explain_examples(problem: Problem, examples: Examples) -> str | None:
    return None if any(examples.column("gain")) or any(examples.column("reward")) else no_reward(problem)


def explain_training(problem: Problem, tree: Tree, rewarded: bool, metrics: Sequence[Mapping[str, Any]]) -> str | None:
    """Why a run's policy is of no use, if that is clear. `metrics` has a row for each round."""
    if not rewarded:
        return no_reward(problem)
    if tree.leaves == 1:
        return (
            "the policy is one leaf, so it plays at random: no test told good actions from bad ones. Add tests about "
            "the action's arguments to the bias, or give more --steps; rrl check lists the tests that never vary"
        )
    rates = [float(row["success_rate"]) for row in metrics if row.get("success_rate") not in (None, "")]
    if problem.world.has_goal and not problem.world.has_score and rates and max(rates) < _RARELY:
        return f"no round of training succeeded in more than {max(rates):.1%} of its episodes. {more_reward(problem)}"
    return None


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
        return f"{equal}: no reward was ever seen. {_MORE_REWARD.format(limit='problem.max_steps')}; {_CHECK_GOAL}"
    return f"{equal}. Let the reward depend on what is done, or set learning.discount below 1 to favour short ways"


def _alike(tree: Tree, examples: Examples, pair: Sequence[int], values: Sequence[float]) -> str:
    owners = examples.column("owner")
    actions = [[] if examples.action(row) is None else [spell(("action", examples.action(row)))] for row in pair]
    facts = [sorted(map(spell, examples.facts(owners[row]))) for row in pair]
    shared = set(facts[0]) & set(facts[1])
    lines = []
    for value, action, own in zip(values, actions, facts, strict=True):
        own.sort(key=shared.__contains__)  # so that a cut list keeps what differs
        more = [f"and {len(own) - _SHOWN_FACTS} more"] * (len(own) > _SHOWN_FACTS)
        lines.append(f"  {_value(tree, value, values)}: {', '.join([*action, *own[:_SHOWN_FACTS], *more])}")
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
