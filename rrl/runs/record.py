"""What a run records of how it was started, and whether it may be resumed with the present problem."""

import platform
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from rrl.config.config import Config, Entry, is_path, is_read, load_config, make_config, names_policies
from rrl.config.origin import CODE_KEYS, Origin, read_origin
from rrl.errors import InputError
from rrl.learners.learner import Learner
from rrl.outputs import checksum_holds
from rrl.problem.problem import Problem
from rrl.problem.problem_hash import CODE, file_digest
from rrl.prolog import engine
from rrl.runs.folder import RunFolder


def new_record(learner: Learner[Any], algorithm: str) -> dict[str, Any]:
    config = learner.config
    used = {key: entry.text for key, entry in config.entries.items() if is_read(key, learner.READS)}
    return {
        "algorithm": algorithm,
        "seed": learner.seed,
        "steps": learner.steps,
        "default_budget": learner.has_default_budget,
        "problem_hash": learner.problem.digest,
        "settings": {key: Path(text).name if is_path(key) else text for key, text in sorted(used.items())},
        "inputs": {key: file_digest(path) for key, path in input_files(learner)},
        "unused": sorted(config.entries.keys() - used.keys()),
        "versions": {
            **{name: metadata.version(name) for name in ("relational-rl", "numpy", "pyswip")},
            "python": platform.python_version(),
            "swi-prolog": engine.version(),
        },
    }


def input_files(learner: Learner[Any]) -> Iterator[tuple[str, Path]]:
    """The policy and example files that the learner plays against or starts from, each with its key."""
    problem, config = learner.problem, learner.config
    policies = {f"{section}.policy": seat.policy for section, seat in config.seats.items()}
    if problem.has_teams and not policies.get("opponent.policy"):
        names = (name for name in config.teams.opponents if name != "self")
        policies |= {f"teams.opponents ({Path(name).name})": name for name in names}
    if "guidance" in learner.READS:
        policies |= {"guidance.policy": config.guidance.policy, "guidance.bootstrap": config.guidance.bootstrap}
        if config.guidance.examples:
            yield "guidance.examples", config.guidance.examples
    for key, policy in policies.items():
        if path := policy and problem.policy_path(policy):
            yield key, path


def as_started(problem: Problem, out: Path) -> Problem:
    """The problem with which to resume a run. Where a bundled config has changed since, the run's own values hold."""
    folder, config = RunFolder(out), problem.config
    origin = _origin(folder)
    if not (origin and origin.bundled and config.bundled and config.path and config.path.name == origin.config):
        return problem
    record = folder.read_record()
    settled = {*CODE_KEYS, *config.overrides, *origin.values, *record.get("unused", ())}
    restored = {
        key: record["settings"].get(key, "")
        for key in _changed_keys(config, record["settings"], [*config.entries, *record["settings"]], folder)
        if key not in settled and not is_path(key)
    }
    if not restored:
        return problem
    entries = dict(config.entries) | {key: Entry(str(text)) for key, text in restored.items()}
    restarted = Problem(make_config(config.path, {key: entry for key, entry in entries.items() if entry.text}))
    restarted.warn = problem.warn
    return restarted


def must_match(problem: Problem, record: dict[str, Any], earlier: dict[str, Any], folder: RunFolder) -> None:
    """Refuse to resume a run with anything that would make it end otherwise than an unbroken one."""
    for cause in _differences(problem, record, earlier, folder):
        raise InputError(f"this run was started with {cause}; resume it as it was, or give another --out", folder.path)


def _differences(problem: Problem, now: dict[str, Any], then: dict[str, Any], folder: RunFolder) -> Iterator[str]:
    config = problem.config
    if now["algorithm"] != then["algorithm"]:
        yield f"algorithm = {then['algorithm']}, not {now['algorithm']}"
    keys = sorted({*now["settings"], *then["settings"]})
    changed = _changed_keys(config, then["settings"], keys, folder)
    # The hash covers what a file holds, and a bundled file may have got another name.
    files = [key for key in keys if is_path(key) and (not config.bundled or key in config.overrides)]
    changed += [key for key in files if (now["settings"].get(key) or "") != (then["settings"].get(key) or "")]
    for key in changed:
        yield f"{key} = {then['settings'].get(key, 'its default')}, not {now['settings'].get(key, 'its default')}"
    for part in problem.differences(then["problem_hash"], problem.hash, _origin(folder)):
        yield "another knowledge base or bias" if CODE in part else f"another problem: {part} has changed"
    for key, digest in then.get("inputs", {}).items():
        if now["inputs"].get(key) != digest:
            yield f"another file for {key}"
    if _origin(folder) and _has_new_values(folder, config):
        yield f"other values than its {folder.config.name} has now"
    if now.get("from", then.get("from")) != then.get("from"):
        yield f"--from {then['from']}" if "from" in then else "no --from"
    if now.get("from_digest", then.get("from_digest")) != then.get("from_digest"):
        yield "another file for --from"
    if now["seed"] != then["seed"]:
        yield f"seed = {then['seed']}, not {now['seed']}"
    if now["steps"] != then["steps"]:
        yield f"steps = {then['steps']}, not {now['steps']}, and only a larger number extends it"


def _has_new_values(folder: RunFolder, config: Config) -> bool:
    """Whether a setting was edited in the run's own copy of its config, which resuming does not read."""
    if checksum_holds(folder.config) is not False:
        return False
    copy = load_config(folder.config)
    keys = (key for key in copy.entries if not is_path(key) and not names_policies(key))
    return any(copy.value(key) != config.value(key) for key in keys)


def _changed_keys(config: Config, settings: dict[str, str], keys: list[str], folder: RunFolder) -> list[str]:
    """Those of the keys, paths aside, whose values differ from a run's `settings`, however they are spelt."""
    then = make_config(None, {key: Entry(str(text), folder.record) for key, text in settings.items()})
    return [key for key in keys if not is_path(key) and _setting(config, key) != _setting(then, key)]


def _setting(config: Config, key: str) -> tuple[bool, object]:
    return config.is_set(key), config.value(key)


def _origin(folder: RunFolder) -> Origin | None:
    return read_origin(folder.config) if folder.record.is_file() and folder.config.is_file() else None
