"""Which settings bear on a command, so that no `--set` value that would change its result is silently ignored."""

from collections.abc import Collection, Sequence
from dataclasses import fields

from rrl.config.config import full_key
from rrl.config.exploration import AMOUNTS
from rrl.induction.fitting import keys_read
from rrl.problem.problem import Problem

_KINDS = {"q": ("regression",), "p": ("regression", "classification"), "policy": ("gradient",)}
_ACTION_KEYS = {"qlearning.drop_actions", "qlearning.scale_actions", "qlearning.scale"}


def refuse_idle_exploration(problem: Problem, keys: Collection[str], fixed: str | None = None) -> None:
    """Refuse the keys of exploration that would have no effect.

    `fixed` is the strategy of a player that does not explore: `random` for random play, `greedy` for a test.
    """
    config = problem.config
    for key in map(full_key, keys):
        section, _, name = key.rpartition(".")
        if (section != "exploration" and section not in config.seats) or not config.entries[key].text:
            continue
        if section != "exploration" and not problem.has_teams:
            raise config.error(key, "this problem has one agent; remove this")
        strategy = str(config.value(f"{section}.strategy"))
        if section == "exploration" and fixed == "random" != strategy:
            raise config.error(key, "random play does not explore; name a policy with --policy, or remove this")
        if section == "exploration" and fixed == "greedy" != strategy:
            raise config.error(key, "this command plays greedily; remove this, or explore with rrl generate")
        if name in AMOUNTS.values() and name != AMOUNTS.get(strategy):
            wanted = next(strategy for strategy, amount in AMOUNTS.items() if amount == name)
            raise config.error(
                key, f"the strategy is {strategy}; add --set {section}.strategy={wanted}, or remove this"
            )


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
