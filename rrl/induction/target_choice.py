"""Which targets `rrl induce` tries."""

import math
from collections.abc import Sequence

from rrl.errors import InputError
from rrl.induction.settings_read import tree_keys
from rrl.native.examples import Examples
from rrl.native.splitter import extent
from rrl.problem.problem import Problem
from rrl.trees.rows import Column, chosen_rows

NEEDS = {"q": ("qvalue",), "p": ("qvalue", "legal"), "policy": ("legal", "credit")}  # in the order that breaks ties


def targets_asked(problem: Problem, algorithm: str | None, target: str | None) -> list[str]:
    """The target that is given or in the config, or else all that the algorithm serves."""
    settings = problem.config.induction
    served = ["q", "p"] if (algorithm or settings.algorithm) == "tg" else list(NEEDS)
    if (target := target or settings.target) and target not in served:
        raise InputError("--algorithm tg serves the targets q and p, not policy")
    return [target] if target else served


def allowed_by(examples: Examples, targets: Sequence[str]) -> list[str]:
    """The targets for which every example has what is needed."""
    has = {
        "qvalue": not math.isnan(sum(chosen_rows(examples)[1])),
        "legal": examples.rows > len(examples),  # some decision had a choice
        "credit": not any(map(math.isnan, examples.column("credit"))),
    }
    return [target for target in targets if all(has[need] for need in NEEDS[target])]


def worth_trying(
    problem: Problem, algorithm: str, targets: Sequence[str], examples: Examples, test: Examples | None
) -> list[str]:
    """Of the targets that the examples allow, those that heed the `--set` values and can learn something."""
    allowed = allowed_by(examples, targets)
    if test is not None:
        allowed = allowed_by(test, allowed)
    if not allowed:
        whose = "the examples" if test is None else "the examples and the test examples"
        raise InputError(f"{whose} serve no target: each needs a Q value, or legal actions and a credit")
    heeded = {
        target: len(tree_keys(problem, algorithm, target) & problem.config.overrides.keys()) for target in allowed
    }
    allowed = [target for target in allowed if heeded[target] == max(heeded.values())]
    if len(allowed) == 1:
        return allowed
    return [target for target in allowed if _can_learn(target, examples)] or allowed[:1]


def _can_learn(target: str, examples: Examples) -> bool:
    if target != "policy":
        return _varies(chosen_rows(examples)[1])
    # A person's choices are certain, which leaves a gradient nothing to compare them with.
    return _varies(examples.column("credit")) and any(
        0 < probabilities < 1 for probabilities in examples.column("probability")
    )


def _varies(values: Column) -> bool:
    low, high = extent(values)
    return low < high
