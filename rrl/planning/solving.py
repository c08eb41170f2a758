"""Runs a policy on PDDL tasks that it was not trained on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rrl.errors import InputError
from rrl.learning.evaluate import summarise
from rrl.learning.progress import Progress, silent
from rrl.learning.seeds import derive_seed
from rrl.learning.workers import Workers
from rrl.logic.tree import Tree
from rrl.planning.translation import Plan, translate_task
from rrl.prolog.reading import read_term
from rrl.worlds.problem import Problem
from rrl.worlds.world import Batch, Outcome

PATIENCE = 10  # visits to one state: ties are broken at random, so a second visit does not prove a loop
_BASE_STEPS, _STEPS_A_FACT = 1000, 20
_REASONS = {"loop": "the policy loops", "stuck": "no action is legal", "limit": "problem.max_steps ran out"}


class Attempt(NamedTuple):
    task: Path
    outcome: Outcome
    plan: Plan | None

    @property
    def verdict(self) -> str:
        steps = f"{self.outcome.steps:,} steps"
        if self.plan:
            return f"solved in {steps}, cost {self.plan.cost}"
        return f"not solved: {_REASONS.get(self.outcome.end, self.outcome.end)} after {steps}"


class Tasks:
    """Some tasks, and the imported problem with their static facts added."""

    def __init__(self, problem: Problem, paths: Sequence[Path]) -> None:
        config, knowledge = problem.config, problem.config.problem.knowledge
        if knowledge is None or not knowledge.with_name("domain.pddl").is_file():
            raise InputError("tasks need a problem that rrl import made, with its domain.pddl", config.path)
        self.paths, self._translated = paths, [translate_task(knowledge.parent, path) for path in paths]
        if config.problem.max_steps is None:
            facts = max(task.clauses.count("\n") + task.start.count(",") for task in self._translated)
            config = config.with_values({"problem.max_steps": _BASE_STEPS + _STEPS_A_FACT * facts})
        self.problem = Problem(config, "\n".join({task.id: task.clauses for task in self._translated}.values()))

    def solve(
        self, workers: Workers, policy: str | Path | Tree, seed: int = 0, progress: Progress = silent
    ) -> list[Attempt]:
        """The workers must be those of `self.problem`."""
        batch = Batch(
            derive_seed(seed, "tasks"), self.problem.player(policy), episodes=1, patience=PATIENCE, trace=True
        )
        batches = [batch._replace(starts=(read_term(task.start, None, None, "user"),)) for task in self._translated]
        attempts = []
        for path, task, ([outcome], _) in zip(self.paths, self._translated, workers.play(batches), strict=True):
            attempts.append(Attempt(path, outcome, task.plan(outcome.trace) if outcome.result == "win" else None))
            progress(len(attempts), len(batches), "tasks")
        return attempts


def summarise_attempts(attempts: Sequence[Attempt]) -> dict[str, Any]:
    tasks = [
        {"task": str(task), "solved": bool(plan), "steps": outcome.steps, "cost": plan and plan.cost}
        for task, outcome, plan in attempts
    ]
    solved = sum(bool(attempt.plan) for attempt in attempts)
    return {**summarise([attempt.outcome for attempt in attempts], teams=False), "solved": solved, "tasks": tasks}
