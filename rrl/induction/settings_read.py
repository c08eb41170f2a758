"""Which settings shape a tree of `rrl induce`, so that no `--set` value is silently ignored."""

from collections.abc import Collection, Sequence
from dataclasses import fields

from rrl.induction.fitting import keys_read
from rrl.problem.problem import Problem

_KINDS = {"q": ("regression",), "p": ("regression", "classification"), "policy": ("gradient",)}
_ACTION_KEYS = {"qlearning.drop_actions", "qlearning.scale_actions", "qlearning.scale"}


def refuse_for_induce(problem: Problem, keys: Collection[str], algorithm: str, targets: Sequence[str]) -> None:
    settings, command = problem.config.induction, f"rrl induce --algorithm {algorithm} --target {' or '.join(targets)}"
    reads = {"problem", "parameters", "teams", "induction.algorithm", "induction.target"}
    if algorithm == "batch" and targets != ["policy"]:
        command += f" with pruning = {settings.pruning} and discretise = {settings.discretise}"
    problem.config.refuse_unread(keys, reads.union(*(tree_keys(problem, algorithm, one) for one in targets)), command)


def tree_keys(problem: Problem, algorithm: str, target: str) -> set[str]:
    """The keys that shape a tree of `rrl induce`."""
    config = problem.config
    keys = keys_read(config.induction, *(("tg",) if algorithm == "tg" else _KINDS[target]))
    if algorithm == "tg":
        keys |= {f"tg.{part.name}" for part in fields(config.tg)}
    if target != "policy":
        keys |= _ACTION_KEYS
    return keys
