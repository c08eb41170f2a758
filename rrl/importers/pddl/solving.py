"""Runs a policy on PDDL tasks that it was not trained on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rrl.errors import InputError
from rrl.experience.evaluate import search_figures, summarise
from rrl.importers.pddl.loops import PolicyGraph
from rrl.importers.pddl.task_facts import completed_start
from rrl.importers.pddl.translation import Plan, translate_task
from rrl.logic.tree import Tree
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.progress import Progress, silent
from rrl.search.rescue import Rescuer
from rrl.seeds import derive_seed
from rrl.worlds.world import Batch, Outcome

_VISITS = 10  # to one state, after which the episode goes on in a PolicyGraph
_BASE_STEPS, _STEPS_A_FACT = 1000, 20
_MOST_STEPS = 1_000_000
_REASONS = {
    "loop": "the policy loops for ever",
    "stuck": "no action is legal",
    "limit": "it was stopped at the limit (problem.max_steps sets another)",
}


class Attempt(NamedTuple):
    """How a policy did on one task. It has a plan only if it reached the goal."""

    task: Path
    outcome: Outcome
    plan: Plan | None

    @property
    def verdict(self) -> str:
        steps = f"{self.outcome.steps:,} steps"
        if self.plan:
            return f"solved{' by search' * self.outcome.searched} in {steps}, cost {self.plan.cost}"
        verdict = f"not solved: {_REASONS.get(self.outcome.end, self.outcome.end)} after {steps}"
        return f"{verdict}, and {self.outcome.search_failure}" if self.outcome.searched else verdict


class Tasks:
    """Some tasks, and the imported problem with their static facts added."""

    def __init__(self, problem: Problem, paths: Sequence[Path]) -> None:
        config, knowledge = problem.config, problem.config.problem.knowledge
        if knowledge is None or not knowledge.with_name("domain.pddl").is_file():
            raise InputError("tasks need a problem that rrl import made, with its domain.pddl", config.path)
        self.paths, self._translated = paths, [translate_task(knowledge.parent, path) for path in paths]
        for path, task in zip(paths, self._translated, strict=True):
            if task.has_goal_choices and not problem.knowledge.defines("choiceIsMet", 2):
                message = "this goal has a disjunction, which the problem's strips.pl cannot test"
                raise InputError(f"{message}; import the domain again", path)
        self._given_limit = config.problem.max_steps
        if self._given_limit is None:
            facts = max(task.clauses.count("\n") + task.start.count(",") for task in self._translated)
            config = config.with_values({"problem.max_steps": _BASE_STEPS + _STEPS_A_FACT * facts})
        self.problem = Problem(config, "\n".join({task.id: task.clauses for task in self._translated}.values()))

    def solve(
        self,
        workers: Workers,
        policy: str | Path | Tree,
        seed: int = 0,
        progress: Progress = silent,
        search: bool = False,
    ) -> list[Attempt]:
        """The workers must be those of `self.problem`."""
        player = self.problem.player(policy)
        rescuer = Rescuer(self.problem, player.policy, seed) if search else None
        # A script does not say which other actions it might have taken, so its loops cannot be proved.
        patience = _VISITS if player.policy.shows_ties else None
        batch = Batch(derive_seed(seed, "tasks"), player, episodes=1, patience=patience, trace=True)
        batches = [
            batch._replace(starts=(completed_start(task.start, self.problem.knowledge),)) for task in self._translated
        ]
        attempts = []
        played = workers.play(batches)
        for path, task, own, ([first], _) in zip(self.paths, self._translated, batches, played, strict=True):
            outcome = self._finished(own, first) if patience else first
            outcome = rescuer.rescued(own.starts[0], outcome) if rescuer else outcome
            plan = task.plan(outcome.trace, outcome.searched) if outcome.result == "win" else None
            attempts.append(Attempt(path, outcome, plan))
            progress(len(attempts), len(batches), "tasks")
        return attempts

    def _finished(self, batch: Batch, outcome: Outcome) -> Outcome:
        """Only a certain loop, the user's own limit or long wandering may stop an episode."""
        if outcome.end != "loop" and (outcome.end != "limit" or self._given_limit):
            return outcome
        usual = self.problem.config.problem.max_steps or 0
        tied_states = self._given_limit or max(usual - outcome.steps, _BASE_STEPS)
        graph = PolicyGraph(self.problem, batch.player.policy)
        return graph.go_on(batch.starts[0], outcome, batch.seed, self._given_limit or _MOST_STEPS, tied_states)


def summarise_attempts(attempts: Sequence[Attempt], search: bool) -> dict[str, Any]:
    tasks = [
        {
            "task": str(task),
            "solved": bool(plan),
            "steps": one.steps,
            "cost": plan and plan.cost,
            "searched": one.searched,
        }
        for task, one, plan in attempts
    ]
    solved, outcomes = sum(bool(attempt.plan) for attempt in attempts), [attempt.outcome for attempt in attempts]
    return {**summarise(outcomes, teams=False), **search_figures(outcomes, search), "solved": solved, "tasks": tasks}
