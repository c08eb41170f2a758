"""Why a tree takes the action that it does in one state."""

from array import array
from collections.abc import Sequence
from contextlib import closing

from rrl.bias.naming import Namer
from rrl.errors import InputError
from rrl.experience.chooser import Choice
from rrl.experience.stepping import Cast, SteppedEpisode
from rrl.logic.terms import Term, spell, variables
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.policies.policy import Decision
from rrl.problem.problem import Problem
from rrl.report.tree_text import leaf_texts, rule_text, tests_text
from rrl.trees.queries import QueryRunner

_OTHER_ACTIONS = 12


class RuleTexts:
    """The rule behind each choice, as text. Each is spelt once."""

    def __init__(self, problem: Problem) -> None:
        self._namer = Namer(problem.language.bias)
        self._known: dict[tuple[int, int], tuple[str, Tree]] = {}  # with the tree, so that its id stays its own

    def of(self, choice: Choice) -> str | None:
        """None for a script or random play."""
        if choice.tree is None:
            return None
        key = id(choice.tree), choice.leaf  # hashing a tree takes longer than a decision
        if key not in self._known:
            self._known[key] = rule_text(choice.tree, choice.leaf, self._namer), choice.tree
        return self._known[key][0]


def explain_decision(problem: Problem, tree: Tree, step: int = 1, starts: Sequence[Term] = (), seed: int = 0) -> str:
    """The tree's first real choice from this step on, in the episode that `play` shows for the seed."""
    cast = Cast(problem, problem.player(tree), problem.opponent(None))
    with closing(SteppedEpisode(cast, seed, starts=tuple(starts))) as stepped:
        while decision := stepped.episode.decision:
            choice = stepped.choice()
            if decision.step + 1 >= step and choice.tree is tree and decision.own and len(decision.actions) > 1:
                return "\n\n".join([stepped.episode.render().rstrip("\n"), _reasons(problem, tree, decision, choice)])
            stepped.episode.step(choice.action)
        steps = stepped.episode.outcome.steps if stepped.episode.outcome else 0
    raise InputError(
        f"the episode ends after {steps:,} steps, with no choice from step {step} on; give another --step or --seed"
    )


def _reasons(problem: Problem, tree: Tree, decision: Decision, choice: Choice) -> str:
    examples, namer, chosen = Examples(), Namer(problem.language.bias), choice.action
    examples.add(decision.facts, decision.actions, chosen)
    leaves = problem.predictor.leaves(tree, examples, array("i", range(len(decision.actions))))
    texts = leaf_texts(tree)

    def value(action: int) -> str:
        return texts.get(leaves[action], "0")

    who = f"{spell(decision.agent)} ({spell(decision.team)})" if problem.has_teams else "the agent"
    ties = sum(other == choice.values[chosen] for other in choice.values)
    is_list = choice.rules > 0
    lines = [f"step {decision.step + 1}: {who} takes {spell(decision.actions[chosen])}"]
    lines[0] += f", by {value(chosen)}" if is_list else f", with value {value(chosen)}"
    lines[0] += f", at random among {ties} with that {'rule' if is_list else 'value'}" * (ties > 1)
    lines += _path(QueryRunner(problem.language, examples, array("i", [chosen])), tree, leaves[chosen], namer)
    others = sorted(set(range(len(leaves))) - {chosen}, key=lambda action: (-choice.values[action], action))
    shown = {action: spell(decision.actions[action]) for action in others[:_OTHER_ACTIONS]}
    names, values = max(map(len, shown.values())), max(len(value(action)) for action in shown)
    lines += ["", f"the other actions, each with its {'' if is_list else 'value and its '}rule:"]
    lines += [
        f"  {name:<{names}}  {value(action):>{values}}  {rule_text(tree, leaves[action], namer)}"
        for action, name in shown.items()
    ]
    return "\n".join(lines + [f"  and {len(others) - len(shown):,} more"] * (len(others) > len(shown)))


def _path(runner: QueryRunner, tree: Tree, leaf: int, namer: Namer) -> list[str]:
    """Each test on the way to the leaf, with its answer and what its new variables stand for."""
    if leaf < 0:
        return [f"  {rule_text(tree, leaf, namer)}"]
    parents = {child: index for index, node in enumerate(tree.nodes) if node.test for child in (node.yes, node.no)}
    steps, passed, index = [], dict(tree.paths()), leaf
    while index:
        child, index = index, parents[index]
        steps.append(("yes" if child == tree.nodes[index].yes else "no", tree.nodes[index].test, passed[index]))
    body = sum(passed[leaf], ())
    names, unshown, lines = namer.names(body), runner.solution(body), []
    for answer, test, above in [("root", tree.root, ())] * bool(tree.root) + steps[::-1]:
        new = [one for one in variables(test) if one in unshown and answer != "no"]
        bound = ", ".join(f"{names[one].name} = {spell(unshown.pop(one))}" for one in new)
        lines.append(f"  {answer:<5}{tests_text(test, sum(above, ()), namer)}" + f"   with {bound}" * bool(bound))
    return lines
