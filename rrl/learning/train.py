"""Runs a learner to its end, in a run folder."""

import platform
import time
from collections.abc import Collection
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from rrl.config.config import is_path, is_read, resolved_text
from rrl.errors import InputError
from rrl.files import write_whole
from rrl.learning.checkpoint import checkpoint_bytes
from rrl.learning.learner import Learner, learner_class
from rrl.learning.progress import Progress, silent
from rrl.learning.run_folder import RunFolder
from rrl.learning.workers import Workers
from rrl.logic.tree import Tree
from rrl.prolog import engine

_CHECKPOINT_SECONDS = 2.0


class Trained(NamedTuple):
    tree: Tree
    summary: dict[str, Any]


def train(
    workers: Workers,
    out: Path,
    algorithm: str | None = None,
    steps: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    insisted: Collection[str] = (),
    progress: Progress = silent,
) -> Trained:
    """On resuming, the algorithm, steps and seed default to those of the run. The `insisted` keys must apply."""
    folder, config = RunFolder(out), workers.problem.config
    earlier = folder.read_record() if resume and folder.record.exists() else {}
    algorithm = algorithm or earlier.get("algorithm", "gradient")
    seed = earlier.get("seed", 0) if seed is None else seed
    config.refuse_unread(insisted, learner_class(algorithm).READS, f"the algorithm {algorithm}")
    learner = learner_class(algorithm)(workers, seed, steps or earlier.get("steps"))
    record = _record(learner, algorithm)
    workers.problem.protect(folder.policy)  # before --overwrite removes it
    with folder.locked():
        if earlier:
            _must_match(record, earlier, folder)
        else:
            if folder.taken_files() and not overwrite:
                raise InputError("it holds another run; give --resume, --overwrite or another --out", out)
            for path in reversed(folder.taken_files()):
                path.unlink()
            folder.write_record(record)
        sections = {key.partition(".")[0] for key in learner.READS}
        write_whole(folder.config, workers.problem.origin(folder.config) + resolved_text(config, sections))
        rows = _run(learner, folder, progress)
        tree = learner.policy()
        workers.problem.save_policy(tree, folder.policy)
    state = learner.state
    summary = {"algorithm": algorithm, "seed": seed, "decisions": state.decisions, "episodes": state.episodes}
    summary |= {"leaves": tree.leaves, "depth": tree.depth, "seconds": rows[-1]["seconds"], "rewarded": state.rewarded}
    return Trained(tree, {**summary, "unused": record["unused"], "out": str(out), "policy": str(folder.policy)})


def _record(learner: Learner[Any], algorithm: str) -> dict[str, Any]:
    config = learner.config
    used = {key: entry.text for key, entry in config.entries.items() if is_read(key, learner.READS)}
    return {
        "algorithm": algorithm,
        "seed": learner.seed,
        "steps": learner.steps,
        "problem_hash": learner.problem.digest,
        "settings": {key: Path(text).name if is_path(key) else text for key, text in sorted(used.items())},
        "unused": sorted(config.entries.keys() - used.keys()),
        "versions": {
            **{name: metadata.version(name) for name in ("relational-rl", "numpy", "pyswip")},
            "python": platform.python_version(),
            "swi-prolog": engine.version(),
        },
    }


def _must_match(record: dict[str, Any], earlier: dict[str, Any], folder: RunFolder) -> None:
    now, then = ({**one.get("settings", {}), **one} for one in (record, earlier))
    for key in sorted(
        {"algorithm", "seed", "steps", "problem_hash", *record["settings"], *earlier.get("settings", {})}
    ):
        if now.get(key) != then.get(key):
            changed = f"{key} = {then.get(key, 'its default')}, not {now.get(key, 'its default')}"
            cause = "another knowledge base or bias" if key == "problem_hash" else changed
            raise InputError(
                f"this run was started with {cause}; resume it as it was, or give another --out", folder.path
            )


def _run(learner: Learner[Any], folder: RunFolder, progress: Progress) -> list[dict[str, Any]]:
    saved = folder.read_checkpoint() or {"state": {}, "metrics": []}
    vars(learner.state).update(saved["state"])
    state, rows = learner.state, list(saved["metrics"])
    origin = time.perf_counter() - (rows[-1]["seconds"] if rows else 0)
    due = 0.0
    while not state.finished:
        metrics = learner.advance()
        state.round += 1
        now = time.perf_counter()
        counts = {"round": state.round, "decisions": state.decisions, "episodes": state.episodes}
        rows.append({**counts, "seconds": round(now - origin, 2), **metrics})
        shown = [f"{name} {metrics[name]}" for name in ("success_rate", "mean_return") if name in metrics]
        progress(state.decisions, learner.steps, ", ".join([str(metrics.get("phase", "")), *shown]).strip(", "))
        if now >= due or state.finished:
            folder.write_checkpoint(state.round, checkpoint_bytes({"state": vars(state), "metrics": rows}))
            folder.write_metrics(rows)
            # A large state is saved less often, so that saving stays a small share of the time.
            due = now + max(_CHECKPOINT_SECONDS, 30 * (time.perf_counter() - now))
    folder.write_metrics(rows)
    return rows
