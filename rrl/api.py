"""What the commands do, as functions. Bad input raises InputError, and warnings are RrlWarning."""

import math
import operator
from array import array
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, Literal, NamedTuple

from click import unstyle

from rrl.authoring import check as checking
from rrl.authoring.explanation import explain_decision
from rrl.authoring.findings import Findings
from rrl.authoring.scaffold import new_problem
from rrl.bias.naming import Namer
from rrl.errors import InputError, RrlError, RrlWarning, suggestion
from rrl.experience import evaluate as evaluating
from rrl.experience import generate as generating
from rrl.experience.diagnosis import explain_examples, explain_training
from rrl.experience.recording import Recording
from rrl.experience.stepping import SteppedEpisode
from rrl.induction import induce as inducing
from rrl.job import current_job, new_job, python_warning
from rrl.learners.registry import ALGORITHMS
from rrl.logic.terms import Term, spell
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.native.terms import Refusal
from rrl.outputs import refuse_replacing
from rrl.parallel.workers import open_workers
from rrl.policies.reader import must_fit
from rrl.problem.knowledge_base import ground_term
from rrl.problem.known_actions import must_know_actions
from rrl.problem.problem import Problem
from rrl.progress import Progress, silent
from rrl.prolog.engine import in_turn
from rrl.report import formats
from rrl.report.drawing import tree_svg
from rrl.report.shown import ShownPolicy, load_shown
from rrl.report.tree_text import rule_text, tree_text
from rrl.runs import train as training
from rrl.runs.folder import RunFolder
from rrl.runs.record import as_started

__all__ = ["Examples", "Findings", "InputError", "Problem", "RrlError", "RrlWarning"]

type File = str | Path
type Settings = Mapping[str, object] | None  # as for --set: {"section.key": value}


# The keyword arguments that are whole numbers, each with its least value.
_LEAST = {"seed": -math.inf, "episodes": 1, "steps": 1, "step": 1, "jobs": 1, "folds": 2}


def _job[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Run a function as a command runs: one at a time, with its numbers checked and its inputs safe from outputs."""

    @wraps(function)
    @in_turn
    def run(*arguments: P.args, **options: P.kwargs) -> R:
        for name in _LEAST.keys() & options.keys():
            if options[name] is not None or (function.__kwdefaults__ or {}).get(name) is not None:
                options[name] = _whole(name, options[name])
        try:
            with new_job():
                return function(*arguments, **options)
        except Refusal as error:
            raise InputError(str(error)) from None

    return run


@dataclass(frozen=True, repr=False)
class Policy:
    """A tree and its problem. It prints as text, and a notebook draws it."""

    problem: Problem
    tree: Tree
    summary: Mapping[str, Any] = field(default_factory=dict)  # as the command that learnt it prints with --json
    _files: tuple[Path, ...] = field(default=(), compare=False)  # that it was read from, and no job with it may replace

    @_job
    def values(self, facts: Sequence[Term], actions: Sequence[Term]) -> list[float]:
        """The value of each legal action in a state. Facts and actions are Prolog text, or tuples as Examples gives."""
        if isinstance(facts, str) or isinstance(actions, str):
            raise InputError('give the facts and the actions as lists, as in values(["on(a,b)"], ["wait"])')
        examples, state, legal = Examples(), list(map(self._term, facts)), list(map(self._term, actions))
        examples.add(state, legal)
        must_know_actions(self.problem, state, legal)
        return list(self.problem.predictor.values([self.tree], examples, array("i", range(len(actions)))))

    @_job
    def save(self, path: File) -> None:
        """Write it as a policy file."""
        self.problem.save_policy(self.tree, Path(path))

    def _term(self, given: Term) -> Term:
        return ground_term(given, self.problem.knowledge.module) if isinstance(given, str) else given

    @_job
    def __repr__(self) -> str:
        return tree_text(self.tree, Namer(self.problem.language.bias))

    @_job
    def _repr_svg_(self) -> str:
        return tree_svg(self.tree, Namer(self.problem.language.bias))


type Who = Policy | str | Path  # a policy, its file, "random", or a name that the problem defines


class Step(NamedTuple):
    """One decision of an episode, as Prolog text."""

    agent: str
    facts: list[str]
    legal: list[str]
    action: str
    rule: str | None  # none for a script or random play
    picture: str  # the state before the action, as the problem draws it


@_job
def new(folder: File, *, teams: bool = False) -> Path:
    """Write a small problem into a new or empty folder, and return its config."""
    return new_problem(Path(folder), teams)


@_job
def import_pddl(domain: File, tasks: Sequence[File], folder: File) -> Path:
    """Turn a PDDL domain and its training tasks into a problem, and return its config."""
    from rrl.importers.pddl import import_problem

    import_problem(Path(domain), [Path(task) for task in tasks], Path(folder))
    return Path(folder) / "problem.cfg"


@_job
def check(config: File, settings: Settings = None, *, episodes: int | None = None, seed: int = 0) -> Findings:
    """Look for mistakes in a problem. They are returned, not raised."""
    return checking.check(config, settings, episodes, seed)


@_job
def load(config: File, settings: Settings = None) -> Problem:
    """The problem of a config file, or of a bundled config."""
    return _load(config, settings)


@_job
def load_policy(source: File, problem: Problem | None = None) -> Policy:
    """A policy file, a run folder's policy or a named one. Without a problem, that which the file records."""
    shown = load_shown(source, lambda file: problem or _load(None, None, file))
    return Policy(shown.problem, shown.finished_tree(), _files=tuple(path.absolute() for path in shown.files()))


@_job
def generate(
    problem: Problem,
    policy: Who = "random",
    *,
    opponent: Who | None = None,
    episodes: int | None = None,
    output: File | None = None,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Examples:
    """Play episodes, and return their decisions with Q values. With `output`, write them too."""
    _must_be_loaded(problem)
    with open_workers(problem, jobs, cluster, _warn) as workers:
        _, examples = generating.generate(
            workers, _plain(policy, problem), _rival(opponent, problem), episodes, seed, progress
        )
    if output:
        problem.save_examples(examples, Path(output))
    _warn(explain_examples(problem, examples))
    return examples


@_job
def induce(
    problem: Problem,
    examples: Examples | File,
    *,
    algorithm: Literal["batch", "tg"] | None = None,
    target: Literal["q", "p", "policy"] | None = None,
    output: File | None = None,
    test: Examples | File | None = None,
    folds: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = silent,
) -> Policy:
    """Learn one tree from examples, or from a file of them. `test` and `folds` add held-out errors to its summary."""
    _must_be_loaded(problem)
    _among("algorithm", algorithm, ["batch", "tg"])
    _among("target", target, ["q", "p", "policy"])

    def read(source: Examples | File) -> Examples:
        if isinstance(source, Examples):
            return source
        return inducing.load_examples(problem, Path(source), algorithm, target, _warn)

    if output:
        files = (Path(source) for source in (examples, test) if isinstance(source, str | Path))
        refuse_replacing(Path(output), files, "these examples")
    unseen = None if test is None else read(test)
    tree, summary = inducing.induce(
        problem, read(examples), algorithm, target, jobs, progress, test=unseen, folds=folds, seed=seed
    )
    if output:
        problem.save_policy(tree, Path(output))
    _warn(summary.get("warning"))
    return Policy(problem, tree, summary)


@_job
def induce_ace(
    file: File,
    settings: Settings = None,
    *,
    output: File | None = None,
    test: File | None = None,
    folds: int | None = None,
    seed: int = 0,
    jobs: int = 1,
) -> tuple[str, dict[str, Any]]:
    """Learn from ACE's NAME.kb, with NAME.s and NAME.bg beside it. Returns the tree as text, and the summary."""
    from rrl.importers.ace.task import Task

    values = {key: str(value) for key, value in (settings or {}).items()}
    task = Task(Path(file), None, values, _warn)
    tree, summary = task.induce(_path(output), _path(test), folds, seed, jobs, silent)
    _warn(summary.get("warning"))
    return tree_text(tree, task.namer), summary


@_job
def train(
    problem: Problem,
    out: File,
    *,
    algorithm: str | None = None,
    steps: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    seed: int | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Policy:
    """Learn a policy by playing, and keep the run in the folder `out`."""
    _must_be_loaded(problem)
    _among("algorithm", algorithm, list(ALGORITHMS))
    if resume and overwrite:
        raise InputError("give resume or overwrite, not both")
    folder, given = RunFolder(Path(out)), problem.config.overrides.keys()
    problem = as_started(problem, folder.path) if resume else problem
    with open_workers(problem, jobs, cluster, _warn) as workers:
        tree, summary = training.train(workers, folder.path, algorithm, steps, seed, resume, overwrite, given, progress)
    _warn(explain_training(problem, tree, summary["rewarded"], folder.read_metrics()))
    return Policy(problem, tree, summary)


@_job
def evaluate(
    problem: Problem,
    policy: Who,
    *,
    opponent: Who | None = None,
    episodes: int | None = None,
    states: File | None = None,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Rates, means and their intervals, as `rrl evaluate --json` prints them."""
    _must_be_loaded(problem)
    starts = problem.read_states(Path(states)) if states else ()
    with open_workers(problem, jobs, cluster, _warn) as workers:
        summary = evaluating.evaluate(
            workers, _plain(policy, problem), _rival(opponent, problem), episodes, starts, seed, progress
        )
    _warn(summary.get("warning"))
    return summary


def play(
    problem: Problem, policy: Who, *, opponent: Who | None = None, record: File | None = None, seed: int = 0
) -> Iterator[Step]:
    """The decisions of one episode, made as they are asked for. With `record`, they join that file."""
    steps = _steps(problem, policy, opponent, _path(record), seed)
    try:
        # Other threads get their turn between steps.
        yield from iter(_job(lambda: next(steps, None)), None)
    finally:
        _job(steps.close)()


def _steps(problem: Problem, policy: Who, opponent: Who | None, record: Path | None, seed: int) -> Generator[Step]:
    _must_be_loaded(problem)
    players = problem.player(_plain(policy, problem)), problem.opponent(_rival(opponent, problem))
    namer = Namer(problem.language.bias)
    with (
        closing(Recording(problem, record)) if record else nullcontext() as recording,
        closing(SteppedEpisode(problem, *players, _whole("seed", seed), recording=recording)) as match,
    ):
        while decision := match.episode.decision:
            choice, legal = match.choice(), list(map(spell, decision.actions))
            rule = rule_text(choice.tree, choice.leaf, namer) if choice.tree else None
            facts, picture = list(map(spell, decision.facts)), unstyle(match.episode.render())
            yield Step(spell(decision.agent), facts, legal, legal[choice.action], rule, picture)
            match.step(choice.action)


@_job
def solve(problem: Problem, policy: Who, tasks: Sequence[File], *, seed: int = 0, jobs: int = 1) -> list[str | None]:
    """A plan for each PDDL task of an imported problem, or None where the policy finds none."""
    from rrl.importers.pddl.solving import Tasks

    _must_be_loaded(problem)
    loaded = Tasks(problem, [Path(task) for task in tasks])
    with open_workers(loaded.problem, jobs, None, _warn) as workers:
        return [one.plan.text if one.plan else None for one in loaded.solve(workers, _plain(policy, problem), seed)]


@_job
def show(
    *sources: Who, format: Literal["text", "prolog", "dot", "svg", "html"] | None = None, output: File | None = None
) -> str:
    """Policies, policy files and run folders as text in a format. With `output`, write it too."""
    if not sources:
        raise InputError("name a policy or a run folder to show")
    policies = [
        ShownPolicy(f"policy {number}", source.problem, source.tree)
        if isinstance(source, Policy)
        else load_shown(source, lambda file: _load(None, None, file))
        for number, source in enumerate(sources, 1)
    ]
    return formats.show(policies, format, _path(output))


@_job
def explain(policy: Policy, *, step: int = 1, states: File | None = None, seed: int = 0) -> str:
    """Why the policy takes its action at a step of an episode, which starts from the first of `states` if given."""
    starts = policy.problem.read_states(Path(states))[:1] if states else ()
    return unstyle(explain_decision(policy.problem, policy.tree, step, starts, seed))


def _load(config: File | None, settings: Settings, file: File | None = None) -> Problem:
    problem = Problem.load(config, settings, _path(file))
    for warning in problem.warnings:
        _warn(warning)
    problem.warn = _warn
    return problem


def _path(file: File | None) -> Path | None:
    return Path(file) if file else None


def _must_be_loaded(problem: object) -> None:
    if not isinstance(problem, Problem):
        raise InputError(f"the first argument must be a Problem, not a {type(problem).__name__}; use rrl.load(config)")


def _plain(policy: Who, problem: Problem) -> str | Path | Tree:
    if not isinstance(policy, Policy):
        return policy
    current_job().inputs.update(policy._files)
    if policy.problem is not problem:
        must_fit(policy.tree, problem.language)
    return policy.tree


def _rival(policy: Who | None, problem: Problem) -> str | Path | Tree | None:
    return None if policy is None else _plain(policy, problem)


def _warn(message: str | None) -> None:
    if message:
        python_warning(message)


def _whole(name: str, given: Any) -> int:
    """As a plain int, since a NumPy integer is not one."""
    least = _LEAST[name]
    with suppress(TypeError):
        if operator.index(given) >= least:
            return operator.index(given)
    raise InputError(f"{name} must be a whole number{f' from {least}' if name != 'seed' else ''}, not {given!r}")


def _among(kind: str, name: str | None, known: list[str]) -> None:
    if name is not None and name not in known:
        raise InputError(f"unknown {kind} {name}{suggestion(name, known)}")
