"""Refuses a `--set` value for exploration that the command would ignore."""

from collections.abc import Collection

from rrl.config.config import full_key
from rrl.config.exploration import AMOUNTS
from rrl.problem.problem import Problem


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
