"""Runs a learner to its end, in a run folder."""

import time
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from rrl.config.resolved import resolved_text
from rrl.errors import InputError
from rrl.experience.exploration_keys import refuse_idle_exploration
from rrl.files import write_whole
from rrl.learners.learner import Learner, learner_class
from rrl.logic.tree import Tree
from rrl.outputs import with_checksum
from rrl.parallel.workers import Workers
from rrl.problem.missing_tests import refuse_missing_tests
from rrl.progress import Progress, silent
from rrl.runs.checkpoint import blaming_checkpoint, checkpoint_bytes, read_checkpoint
from rrl.runs.curves import curve_image
from rrl.runs.folder import RunFolder
from rrl.runs.record import input_files, must_match, new_record

_CHECKPOINT_SECONDS = 2.0


class Trained(NamedTuple):
    """A run's policy, and the figures that `rrl train --json` prints."""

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
    refuse_idle_exploration(workers.problem, insisted if not resume else ())
    refuse_missing_tests(workers.problem)
    learner = learner_class(algorithm)(workers, seed, steps or earlier.get("steps"))
    record, problem = new_record(learner, algorithm), workers.problem
    with folder.locked():
        if earlier:
            must_match(problem, record, earlier, folder)
        else:
            _make_room(folder, learner, overwrite)
        # Where the run has been, so that its relative paths still lead somewhere after it is moved.
        folders = list(dict.fromkeys([*earlier.get("folders", []), str(out.resolve())]))
        folder.write_record({**earlier, **record, "folders": folders})
        if not folder.config.exists():
            sections = {key.partition(".")[0] for key in learner.READS}
            text = problem.origin(folder.config) + resolved_text(config, sections, folder.config)
            write_whole(folder.config, with_checksum(text))
        rows = _run(learner, folder, progress)
        tree = learner.policy()
        problem.save_policy(tree, folder.policy)
        folder.write_curve(curve_image({out.resolve().name: folder.read_metrics()}))
    state = learner.state
    summary = {"algorithm": algorithm, "seed": seed, "decisions": state.decisions, "episodes": state.episodes}
    summary |= {"leaves": tree.leaves, "depth": tree.depth, "seconds": rows[-1]["seconds"], "rewarded": state.rewarded}
    return Trained(tree, {**summary, "unused": record["unused"], "out": str(out), "policy": str(folder.policy)})


def _make_room(folder: RunFolder, learner: Learner[Any], overwrite: bool) -> None:
    problem, taken = learner.problem, folder.taken_files()
    inputs = [problem.config.path, *problem.files(), *(path for _, path in input_files(learner))]
    for path in taken:
        if any(one and path.samefile(one) for one in inputs):
            raise InputError("the run would replace this input of its own; give another --out", path)
    if taken and not overwrite:
        holds = "another run" if folder.record in taken else f"a file named {taken[0].name}"
        remedies = "--resume, --overwrite" if folder.record in taken else "--overwrite"
        raise InputError(f"it holds {holds}; give {remedies} or another --out", folder.path)
    folder.clear()


def _run(learner: Learner[Any], folder: RunFolder, progress: Progress) -> list[dict[str, Any]]:
    state = learner.state
    rows: list[dict[str, Any]] = []
    if checkpoints := folder.checkpoints():
        saved, rows = read_checkpoint(checkpoints[-1], state, learner.problem)
        vars(state).update(saved)
        folder.write_metrics(rows)
    origin = time.perf_counter() - (rows[-1]["seconds"] if rows else 0)
    due = 0.0
    while not state.finished:
        with blaming_checkpoint(checkpoints[-1] if checkpoints else None):
            metrics = learner.advance()
        checkpoints = []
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
