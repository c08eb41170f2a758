"""Runs a learner to its end, in a run folder."""

import time
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from rrl.config.config import Config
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
from rrl.runs.curves import run_image
from rrl.runs.folder import RunFolder
from rrl.runs.record import input_files, must_match, new_record
from rrl.runs.start import StartingPolicy, read_start, start_file, start_record

_CHECKPOINT_SECONDS = 2.0


class Trained(NamedTuple):
    """A run's policy, the figures that `rrl train --json` prints, and the learner as it ended."""

    tree: Tree
    summary: dict[str, Any]
    learner: Learner[Any]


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
    start: StartingPolicy | None = None,
) -> Trained:
    """On resuming, the algorithm, steps and seed default to those of the run. The `insisted` keys must apply.

    `start` is the policy or recorded play that a new run goes on from.
    """
    folder, config, problem = RunFolder(out), workers.problem.config, workers.problem
    earlier = folder.read_record() if resume and folder.record.exists() else {}
    algorithm = algorithm or earlier.get("algorithm") or default_algorithm(config)
    seed = earlier.get("seed", 0) if seed is None else seed
    config.refuse_unread(insisted, learner_class(algorithm).READS, f"the algorithm {algorithm}")
    refuse_idle_exploration(problem, insisted if not resume else ())
    refuse_missing_tests(problem)
    longer = steps if earlier and steps and steps > earlier["steps"] else None
    learner = learner_class(algorithm)(workers, seed, earlier["steps"] if longer else steps or earlier.get("steps"))
    if earlier:
        learner.has_default_budget = bool(earlier.get("default_budget"))
    record = new_record(learner, algorithm) | start_record(problem, start)
    if start is not None and not earlier:
        learner.start_from(read_start(problem, start))  # before anything is replaced, since it may be bad input
    with folder.locked():
        if earlier:
            must_match(problem, record, earlier, folder)
        else:
            _make_room(folder, learner, overwrite, start_file(problem, start))
        # Where the run has been, so that its relative paths still lead somewhere after it is moved.
        folders = list(dict.fromkeys([*earlier.get("folders", []), str(out.resolve())]))
        folder.write_record({**earlier, **record, "folders": folders})
        if not folder.config.exists():
            sections = {key.partition(".")[0] for key in learner.READS}
            text = problem.origin(folder.config) + resolved_text(config, sections, folder.config)
            write_whole(folder.config, with_checksum(text))
        run = _Run(learner, folder, progress)
        if start is not None and not earlier:
            run.save()
        run.finish()
        if longer:
            learner.extend(longer)
            folder.remove_report()
            run.save()
            folder.write_record({**folder.read_record(), "steps": longer, "default_budget": False})
            run.finish()
        tree = learner.policy()
        problem.save_policy(tree, folder.policy)
        folder.write_curve(run_image(out.resolve().name, folder.read_metrics()))
    state = learner.state
    summary = {"algorithm": algorithm, "seed": seed, "decisions": state.decisions, "episodes": state.episodes}
    summary |= {"leaves": tree.leaves, "depth": tree.depth, "seconds": run.seconds, "rewarded": state.rewarded}
    summary |= {"unused": record["unused"], "out": str(out), "policy": str(folder.policy)}
    return Trained(tree, summary, learner)


def default_algorithm(config: Config) -> str:
    """Whoever tunes the gradient learner gets it."""
    return "gradient" if any(key.startswith("gradient.") and config.is_set(key) for key in config.entries) else "auto"


def _make_room(folder: RunFolder, learner: Learner[Any], overwrite: bool, start: Path | None) -> None:
    problem, taken = learner.problem, folder.taken_files()
    inputs = [start, problem.config.path, *problem.files(), *(path for _, path in input_files(learner))]
    for path in taken:
        if any(one and path.samefile(one) for one in inputs):
            raise InputError("the run would replace this input of its own; give another --out", path)
    if taken and not overwrite:
        holds = "another run" if folder.record in taken else f"a file named {taken[0].name}"
        remedies = "--resume, --overwrite" if folder.record in taken else "--overwrite"
        raise InputError(f"it holds {holds}; give {remedies} or another --out", folder.path)
    folder.clear()


class _Run:
    """A learner's rounds, with their metrics and checkpoints. Making it reads the folder's last checkpoint."""

    def __init__(self, learner: Learner[Any], folder: RunFolder, progress: Progress) -> None:
        self._learner, self._folder, self._progress = learner, folder, progress
        self._rows: list[dict[str, Any]] = []
        self._untried = next(reversed(folder.checkpoints()), None)  # a checkpoint that no round has gone on from yet
        self._saved_policy: Tree | None = None
        if self._untried:
            saved, self._rows = read_checkpoint(self._untried, learner.state, learner.problem)
            vars(learner.state).update(saved)
            folder.write_metrics(self._rows)

    @property
    def seconds(self) -> float:
        return float(self._rows[-1]["seconds"]) if self._rows else 0.0

    def finish(self) -> None:
        learner, state = self._learner, self._learner.state
        origin, due = time.perf_counter() - self.seconds, 0.0
        while not state.finished:
            with blaming_checkpoint(self._untried):
                metrics = learner.advance()
            self._untried = None
            state.round += 1
            now = time.perf_counter()
            counts = {"round": state.round, "decisions": state.decisions, "episodes": state.episodes}
            self._rows.append({**counts, "seconds": round(now - origin, 2), **metrics})
            self._save_best()
            shown = [f"{name} {metrics[name]}" for name in ("success_rate", "mean_return") if name in metrics]
            self._progress(
                state.decisions, learner.steps, ", ".join([str(metrics.get("phase", "")), *shown]).strip(", ")
            )
            if now >= due or state.finished:
                self.save()
                # A large state is saved less often, so that saving stays a small share of the time.
                due = now + max(_CHECKPOINT_SECONDS, 30 * (time.perf_counter() - now))

    def save(self) -> None:
        state = self._learner.state
        self._folder.write_checkpoint(state.round, checkpoint_bytes({"state": vars(state), "metrics": self._rows}))
        self._folder.write_metrics(self._rows)
        self._save_best()

    def _save_best(self) -> None:
        best = None if self._learner.state.finished else self._learner.best_so_far()
        if best and best != self._saved_policy:
            self._learner.problem.save_policy(best, self._folder.policy)
            self._saved_policy = best
