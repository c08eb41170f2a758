"""Each job as a function, for Python programs and for the commands alike.

Bad input raises InputError, and warnings are RrlWarning. A function imports what only it needs, so that a command
starts quickly.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from click import unstyle

from rrl.api_calls import as_job, must_be_among, whole_number
from rrl.authoring.findings import Findings
from rrl.bias.naming import Namer
from rrl.errors import InputError, RrlError, RrlWarning
from rrl.experience.exploration_keys import refuse_idle_exploration
from rrl.job import current_job
from rrl.learners.registry import ALGORITHMS
from rrl.logic.terms import Term, spell
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.outputs import refuse_replacing, write_output
from rrl.policies.reader import must_fit
from rrl.problem.problem import Problem, policy_file
from rrl.progress import Progress, silent
from rrl.report.tree_text import tree_text

if TYPE_CHECKING:
    from rrl.experience.appraiser import Appraiser
    from rrl.experience.stepping import SteppedEpisode
    from rrl.importers.pddl.solving import Attempt
    from rrl.logic.terms import Term
    from rrl.parallel.workers import Workers
    from rrl.search.rescue import Rescuer

__all__ = ["Examples", "Findings", "InputError", "Problem", "RrlError", "RrlWarning"]

type File = str | Path
type Settings = Mapping[str, object] | None  # as for --set: {"section.key": value}


@dataclass(frozen=True, repr=False)
class Policy:
    """A tree and its problem. It prints as text, and a notebook draws it."""

    problem: Problem
    tree: Tree
    summary: Mapping[str, Any] = field(default_factory=dict)  # as the command that learnt it prints with --json
    _files: tuple[Path, ...] = field(default=(), compare=False)  # that it was read from, and no job with it may replace

    @as_job
    def values(self, facts: Sequence[Term], actions: Sequence[Term]) -> list[float]:
        """The value of each legal action in a state. Facts and actions are Prolog text, or tuples as Examples gives."""
        if isinstance(facts, str) or isinstance(actions, str):
            raise InputError('give the facts and the actions as lists, as in values(["on(a,b)"], ["wait"])')
        return self._appraiser.values(facts, actions)

    @as_job
    def save(self, path: File) -> None:
        """Write it as a policy file."""
        self.problem.save_policy(self.tree, Path(path))

    @cached_property
    def _appraiser(self) -> Appraiser:
        from rrl.experience.appraiser import Appraiser

        return Appraiser(self.problem, self.tree)

    @as_job
    def __repr__(self) -> str:
        return tree_text(self.tree, Namer(self.problem.language.bias))

    @as_job
    def _repr_svg_(self) -> str:
        from rrl.report.drawing import tree_svg

        return tree_svg(self.tree, Namer(self.problem.language.bias))


type Who = Policy | str | Path  # a policy, its file, "random", or a name that the problem defines


class Step(NamedTuple):
    """One decision of an episode, as Prolog text."""

    agent: str
    facts: list[str]
    legal: list[str]
    action: str
    rule: str | None  # none for a script or random play, and "found by search" in the plan of a search
    picture: str  # the state before the action, as the problem draws it


@as_job
def new(folder: File, *, teams: bool = False) -> Path:
    """Write a small problem into a new or empty folder, and return its config."""
    from rrl.authoring.scaffold import new_problem

    return new_problem(Path(folder), teams)


@as_job
def import_pddl(domain: File, tasks: Sequence[File], folder: File) -> Path:
    """Turn a PDDL domain and its training tasks into a problem, and return its config."""
    from rrl.importers.pddl import import_problem

    import_problem(Path(domain), [Path(task) for task in tasks], Path(folder))
    return Path(folder) / "problem.cfg"


@as_job
def check(
    config: File | None,
    settings: Settings = None,
    *,
    episodes: int | None = None,
    seed: int = 0,
    write_bias: File | None = None,
) -> Findings:
    """Look for mistakes in a problem, which are returned and not raised.

    The derived bias is saved as `write_bias`, which must be a new file.
    """
    from rrl.authoring import check as checking

    findings = checking.check(config, settings, episodes, seed)
    if write_bias is not None and findings.ok:
        checking.save_bias(findings, Path(write_bias))
        current_job().tell(f"wrote the derived bias in {write_bias}; name it in the config, as problem.bias")
    return findings


@as_job
def load(config: File | None, settings: Settings = None, *, source: File | None = None) -> Problem:
    """The problem of a config file or a bundled config. With none, the one that the file `source` records."""
    job = current_job()
    if job.is_command and config is None and isinstance(source, str) and not policy_file(Path(source)).is_file():
        raise InputError(f"there is no policy file {source}; make one with rrl induce or rrl train, or give --config")
    problem = Problem.load(config, settings, _path(source))
    changes = "".join(f" --set {key}={text}" for key, text in problem.config.overrides.items())
    job.tell(f"problem: {problem.config.name}{changes}")
    job.settings.update(settings or ())
    for warning in problem.warnings:
        job.warn(warning)
    problem.warn = cache(job.warn) if job.is_command else _warn  # a command says each once
    return problem


@as_job
def load_policy(
    source: File, problem: Problem | None = None, *, config: File | None = None, settings: Settings = None
) -> Policy:
    """A policy file, a run folder's policy or a named one. By default its problem is the one that it records."""
    from rrl.report.shown import load_shown

    shown = load_shown(source, lambda file: problem or load(config, settings, source=file))
    return Policy(shown.problem, shown.finished_tree(), _files=tuple(path.absolute() for path in shown.files()))


@as_job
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
    from rrl.experience import generate as generating
    from rrl.experience.diagnosis import explain_examples

    _must_be_loaded(problem)
    refuse_idle_exploration(problem, current_job().settings, "random" if policy == "random" else None)
    players = _plain(policy, problem), _rival(opponent, problem)
    if output:  # before the work
        problem.protect(Path(output))
        files = (problem.policy_path(who) for who in players if isinstance(who, str | Path))
        refuse_replacing(Path(output), files, "this policy")
    with _workers(problem, jobs, cluster) as workers:
        outcomes, examples = generating.generate(workers, *players, episodes, seed, progress)
    if output:
        problem.save_examples(examples, Path(output))
    _warn(explain_examples(problem, examples))
    steps, made = sum(outcome.steps for outcome in outcomes), len(examples) - examples.observations
    current_job().figures.update(episodes=len(outcomes), decisions=steps, examples=made)
    return examples


@as_job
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
    from rrl.induction import induce as inducing

    _must_be_loaded(problem)
    must_be_among("algorithm", algorithm, ["batch", "tg"])
    must_be_among("target", target, ["q", "p", "policy"])

    def read(source: Examples | File) -> Examples:
        if isinstance(source, Examples):
            return source
        return inducing.load_examples(problem, Path(source), algorithm, target, _warn)

    if output:
        files = (Path(source) for source in (examples, test) if isinstance(source, str | Path))
        refuse_replacing(Path(output), files, "these examples")
        problem.protect(Path(output))
    seen, unseen, given = read(examples), None if test is None else read(test), current_job().settings
    tree, summary = inducing.induce(
        problem, seen, algorithm, target, jobs, progress, test=unseen, folds=folds, seed=seed, insisted=given
    )
    if output:
        problem.save_policy(tree, Path(output))
    _warn(summary.get("warning"))
    return Policy(problem, tree, summary)


@as_job
def induce_ace(
    file: File,
    settings: Settings = None,
    *,
    config: File | None = None,
    output: File | None = None,
    test: File | None = None,
    folds: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = silent,
) -> tuple[str, dict[str, Any]]:
    """Learn from ACE's NAME.kb, NAME.bg, and NAME.s or another `config`. Returns the tree as text, and the summary."""
    from rrl.importers.ace.task import Task

    values = {key: str(value) for key, value in (settings or {}).items()}
    task = Task(Path(file), _path(config), values, _warn)
    tree, summary = task.induce(_path(output), _path(test), folds, seed, jobs, progress)
    _warn(summary.get("warning"))
    return tree_text(tree, task.namer), summary


@as_job
def train(
    problem: Problem,
    out: File,
    *,
    algorithm: str | None = None,
    steps: int | None = None,
    start: Who | Examples | None = None,
    resume: bool = False,
    overwrite: bool = False,
    seed: int | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Policy:
    """Learn a policy, and keep the run in the folder `out`. `start` is a policy or recorded play to go on from."""
    from rrl.report.run_report import report_text
    from rrl.runs import train as training
    from rrl.runs.assessment import assess
    from rrl.runs.folder import RunFolder
    from rrl.runs.record import as_started

    _must_be_loaded(problem)
    must_be_among("algorithm", algorithm, list(ALGORITHMS))
    if resume and overwrite:
        raise InputError("give resume or overwrite, not both")
    folder, job = RunFolder(Path(out)), current_job()
    given = job.settings if job.is_command else problem.config.overrides.keys()
    problem = as_started(problem, folder.path) if resume else problem
    first = start if start is None or isinstance(start, Examples) else _plain(start, problem)
    with _workers(problem, jobs, cluster) as workers:
        tree, summary, learner = training.train(
            workers, folder.path, algorithm, steps, seed, resume, overwrite, given, progress, first
        )
    if summary["unused"]:
        job.tell(f"not used by {summary['algorithm']}: {', '.join(summary['unused'])}")
    report = {"route": summary["algorithm"], **assess(learner, tree, folder.read_metrics())}
    with folder.locked():
        folder.write_report(report, report_text(report) + "\n")
    _warn(report["warning"])
    return Policy(problem, tree, {**summary, "route": report["route"], "report": report})


@as_job
def evaluate(
    problem: Problem,
    policy: Who,
    *,
    opponent: Who | None = None,
    episodes: int | None = None,
    states: File | None = None,
    search: bool = False,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Rates, means and their intervals, as `rrl evaluate --json` prints them."""
    from rrl.experience import evaluate as evaluating

    _must_be_loaded(problem)
    refuse_idle_exploration(problem, current_job().settings, "greedy")
    starts = problem.read_states(Path(states)) if states else ()
    rescue = _rescuer(problem, policy, seed).rescued if search else None
    with _workers(problem, jobs, cluster) as workers:
        summary = evaluating.evaluate(
            workers, _plain(policy, problem), _rival(opponent, problem), episodes, starts, seed, progress, rescue
        )
    _warn(summary.get("warning"))
    return summary


def _rescuer(problem: Problem, policy: Who, seed: int) -> Rescuer:
    from rrl.search.rescue import Rescuer

    return Rescuer(problem, problem.player(_plain(policy, problem)).policy, seed)


def play(
    problem: Problem,
    policy: Who,
    *,
    opponent: Who | None = None,
    record: File | None = None,
    search: bool = False,
    seed: int = 0,
) -> Iterator[Step]:
    """The decisions of one episode, made as they are asked for. With `record`, they join that file."""
    steps = _steps(problem, policy, opponent, _path(record), seed, search)
    try:
        # Other threads get their turn between steps.
        yield from iter(as_job(lambda: next(steps, None)), None)
    finally:
        as_job(steps.close)()


def _steps(
    problem: Problem, policy: Who, opponent: Who | None, record: Path | None, seed: int, search: bool
) -> Generator[Step]:
    from rrl.authoring.explanation import RuleTexts

    with closing(stepped_episodes(problem, policy, opponent, record, whole_number("seed", seed), search)) as episodes:
        stepped, rules = next(episodes), RuleTexts(problem)
        while decision := stepped.episode.decision:
            choice, legal = stepped.choice(), list(map(spell, decision.actions))
            facts, picture = list(map(spell, decision.facts)), unstyle(stepped.episode.render())
            rule = "found by search" if stepped.plan else rules.of(choice)
            yield Step(spell(decision.agent), facts, legal, legal[choice.action], rule, picture)
            stepped.step(choice.action)


def stepped_episodes(
    problem: Problem, policy: Who, opponent: Who | None, record: Path | None, seed: int, search: bool = False
) -> Generator[SteppedEpisode]:
    """One episode after another, each waiting at its decisions. Closing the generator completes the `record`."""
    from rrl.experience.recording import Recording
    from rrl.experience.stepping import Cast, SteppedEpisode, rehearsal

    _must_be_loaded(problem)
    refuse_idle_exploration(problem, current_job().settings, "greedy")
    cast = Cast(problem, problem.player(_plain(policy, problem)), problem.opponent(_rival(opponent, problem)))
    rescuer = _rescuer(problem, policy, seed) if search else None
    recording = Recording(problem, record) if record else None
    try:
        for number in count():
            plan: Sequence[Term] = ()
            if rescuer:
                own = rehearsal(cast, seed, number)
                outcome = rescuer.rescued(own.start, own)
                current_job().tell(rescuer.account(own, outcome))
                plan = outcome.trace
            with closing(SteppedEpisode(cast, seed, number, recording, plan=plan)) as stepped:
                yield stepped
    finally:
        if recording:
            written = recording.close()
            current_job().tell(f"{written:,} {'example' if written == 1 else 'examples'} in {record}")


@as_job
def solve(
    problem: Problem, policy: Who, tasks: Sequence[File], *, search: bool = False, seed: int = 0, jobs: int = 1
) -> list[str | None]:
    """A plan for each PDDL task of an imported problem, or None where the policy finds none."""
    attempts = attempt_tasks(problem, policy, tasks, search=search, seed=seed, jobs=jobs)
    return [one.plan.text if one.plan else None for one in attempts]


@as_job
def attempt_tasks(
    problem: Problem,
    policy: Who,
    tasks: Sequence[File],
    *,
    plan: Path | None = None,
    search: bool = False,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress = silent,
) -> list[Attempt]:
    """How the policy does on each PDDL task. If it solves the first, that plan is written to any file `plan`."""
    from rrl.importers.pddl.solving import Tasks

    _must_be_loaded(problem)
    refuse_idle_exploration(problem, current_job().settings, "greedy")
    loaded = Tasks(problem, [Path(task) for task in tasks])
    with _workers(loaded.problem, jobs, cluster) as workers:
        attempts = loaded.solve(workers, _plain(policy, problem), seed, progress, search)
    if plan and attempts[0].plan:
        problem.protect(plan)
        refuse_replacing(plan, loaded.paths, "this task")
        write_output(plan, attempts[0].plan.text)
    return attempts


@as_job
def show(
    *sources: Who,
    format: Literal["text", "prolog", "dot", "svg", "html"] | None = None,
    output: File | None = None,
    config: File | None = None,
    settings: Settings = None,
) -> str:
    """Policies, policy files and run folders as text in a format. With `output`, write it too."""
    from rrl.report import formats
    from rrl.report.shown import ShownPolicy, load_shown

    if not sources:
        raise InputError("name a policy or a run folder to show")
    policies = [
        ShownPolicy(f"policy {number}", source.problem, source.tree)
        if isinstance(source, Policy)
        else load_shown(source, lambda file: load(config, settings, source=file))
        for number, source in enumerate(sources, 1)
    ]
    return formats.show(policies, format, _path(output))


@as_job
def explain(policy: Policy, *, step: int = 1, states: File | None = None, seed: int = 0) -> str:
    """Why the policy takes its action at a step of an episode, which starts from the first of `states` if given."""
    from rrl.authoring.explanation import explain_decision

    starts = policy.problem.read_states(Path(states))[:1] if states else ()
    text = explain_decision(policy.problem, policy.tree, step, starts, seed)
    return text if current_job().is_command else unstyle(text)  # a terminal can show the picture's colours


def _workers(problem: Problem, jobs: int, cluster: str | None) -> Workers:
    """In processes on this machine, or on the Dask scheduler at the address `cluster`."""
    if cluster is None:
        from rrl.parallel.workers import Workers

        return Workers(problem, jobs, current_job().warn)
    from rrl.parallel.cluster import ClusterWorkers

    return ClusterWorkers(problem, cluster, jobs, current_job().warn)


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
        current_job().warn(message)
