"""Which settings bear on generate, induce and evaluate, so that no `--set` value is silently ignored.

A file records the `--set` values that it was made with, so a command also takes those that the next one will read.
"""

from collections.abc import Collection, Sequence
from dataclasses import fields

from rrl.config.config import SECTIONS
from rrl.config.exploration import AMOUNTS, ExplorationSettings
from rrl.learning.fitting import keys_read
from rrl.worlds.problem import Problem

_KINDS = {"q": ("regression",), "p": ("regression", "classification"), "policy": ("gradient",)}
_ACTION_KEYS = {"qlearning.drop_actions", "qlearning.scale_actions"}
_ONLY_TRAINING = {"problem.train_max_steps", "teams.train_rounds", "teams.learner", "teams.opponents"}


def refuse_for_generate(
    problem: Problem, keys: Collection[str], policy: str, opponent: str | None, episodes: int | None
) -> None:
    config = problem.config
    reads = _play_keys(problem, opponent, policy != "random") | _ONLY_TRAINING - {"teams.opponents"}
    reads |= {"learning.discount", "learning.credit_decay"}
    if problem.source is None:
        reads.add("learning.next_state" if problem.has_teams else "learning.goal_examples")
    if not problem.has_teams:
        reads -= _section("teams")
    if not episodes:
        reads |= {"generate.episodes", *["generate.decisions"] * (not config.generate.episodes)}
    if policy != "random":
        reads |= _exploration_keys("exploration", config.exploration, "epsilon")
    later = {"induction", "tg", "evaluation", "qlearning.scale", *_ACTION_KEYS}
    strategy = config.exploration.strategy or "epsilon"
    how = "of random play (no --policy)" if policy == "random" else f"with exploration.strategy = {strategy}"
    config.refuse_unread(keys, reads | later, f"rrl generate {how}" + " with --episodes" * bool(episodes))


def refuse_for_evaluate(
    problem: Problem, keys: Collection[str], opponent: str | None, counted: bool, own_starts: bool
) -> None:
    """`counted` and `own_starts` say whether options give the number of episodes and the starts."""
    reads = _play_keys(problem, opponent, True) | ({"evaluation"} if not counted else set())
    if own_starts:
        reads.remove("problem.initial_states")
    problem.config.refuse_unread(keys, reads, "rrl evaluate" + " with these options" * (counted or own_starts))


def refuse_for_induce(problem: Problem, keys: Collection[str], algorithm: str, targets: Sequence[str]) -> None:
    settings, command = problem.config.induction, f"rrl induce --algorithm {algorithm} --target {' or '.join(targets)}"
    reads = _play_keys(problem, None, True) | {"induction.algorithm", "induction.target"}
    if len(targets) > 1:
        reads.add("problem.train_max_steps")
    if algorithm == "batch" and targets != ["policy"]:
        command += f" with pruning = {settings.pruning} and discretise = {settings.discretise}"
    problem.config.refuse_unread(keys, reads.union(*(tree_keys(problem, algorithm, one) for one in targets)), command)


def tree_keys(problem: Problem, algorithm: str, target: str) -> set[str]:
    """The keys that shape a tree of `rrl induce`."""
    config = problem.config
    keys = keys_read(config.induction, *(("tg",) if algorithm == "tg" else _KINDS[target]))
    if algorithm == "tg":
        keys |= _section("tg")
    if target != "policy":
        keys |= {*_ACTION_KEYS, *["qlearning.scale"] * bool(config.qlearning.scale_actions)}
    return keys


def _section(name: str) -> set[str]:
    return {f"{name}.{part.name}" for part in fields(SECTIONS[name])}


def _play_keys(problem: Problem, opponent: str | None, has_policy: bool) -> set[str]:
    """The keys that bear on play outside training. `has_policy` says that the player is not random."""
    keys = {"parameters"} | (_section("problem") | (_section("teams") if problem.has_teams else set())) - _ONLY_TRAINING
    for section, seat in problem.config.seats.items() if problem.has_teams else ():
        if section == "opponent":
            policy = opponent or seat.policy or "random"
        else:
            policy = seat.policy or ("the player's" if has_policy else "random")
        if not (section == "opponent" and opponent):
            keys.add(f"{section}.policy")
        if policy != "random":
            keys |= _exploration_keys(section, seat, "greedy")
    return keys


def _exploration_keys(section: str, settings: ExplorationSettings, default: str) -> set[str]:
    return {f"{section}.{key}" for key in ("strategy", AMOUNTS.get(settings.strategy or default)) if key}
