"""What the commands do, as functions. Bad input raises InputError, and warnings are RrlWarning."""

import warnings
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from click import unstyle

from rrl.authoring import check as checking
from rrl.authoring.explanation import explain_decision
from rrl.authoring.findings import Findings
from rrl.authoring.scaffold import new_problem
from rrl.errors import InputError, RrlError, suggestion
from rrl.files import write_whole
from rrl.learning import evaluate as evaluating
from rrl.learning import generate as generating
from rrl.learning import induce as inducing
from rrl.learning import train as training
from rrl.learning.algorithms import ALGORITHMS
from rrl.learning.diagnosis import explain_examples, explain_training
from rrl.learning.matches import Match, Recording
from rrl.learning.progress import Progress, silent
from rrl.learning.run_folder import RunFolder
from rrl.learning.workers import open_workers
from rrl.logic.naming import Namer
from rrl.logic.policy_reader import must_fit
from rrl.logic.terms import Term, spell
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.report import formats
from rrl.report.curves import curve_image
from rrl.report.drawing import tree_svg
from rrl.report.subject import Subject, load_subject
from rrl.report.tree_text import rule_text, tree_text
from rrl.worlds.problem import Problem, ground_term, refuse_replacing

__all__ = ["Examples", "Findings", "InputError", "Problem", "RrlError"]

type File = str | Path
type Settings = Mapping[str, object] | None  # as for --set: {"section.key": value}


class RrlWarning(UserWarning):
    """What a command would print as a warning."""


@dataclass(frozen=True, repr=False)
class Policy:
    """A tree and its problem. It prints as text, and a notebook draws it."""

    problem: Problem
    tree: Tree
    summary: Mapping[str, Any] = field(default_factory=dict)  # as the command that learnt it prints with --json

    def values(self, facts: Sequence[Term], actions: Sequence[Term]) -> list[float]:
        """The value of each legal action in a state. Facts and actions are Prolog text, or tuples as Examples gives."""
        if isinstance(facts, str) or isinstance(actions, str):
            raise InputError('give the facts and the actions as lists, as in values(["on(a,b)"], ["wait"])')
        examples = Examples()
        examples.add(map(self._term, facts), map(self._term, actions))
        return list(self.problem.predictor.values([self.tree], examples, array("i", range(len(actions)))))

    def save(self, path: File) -> None:
        """Write it as a policy file."""
        self.problem.save_policy(self.tree, Path(path))

    def _term(self, given: Term) -> Term:
        return ground_term(given, self.problem.knowledge.module) if isinstance(given, str) else given

    def __repr__(self) -> str:
        return tree_text(self.tree, Namer(self.problem.language.bias))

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


def new(folder: File, *, teams: bool = False) -> Path:
    """Write a small problem into a new or empty folder, and return its config."""
    return new_problem(Path(folder), teams)


def import_pddl(domain: File, tasks: Sequence[File], folder: File) -> Path:
    """Turn a PDDL domain and its training tasks into a problem, and return its config."""
    from rrl.planning import import_problem

    import_problem(Path(domain), [Path(task) for task in tasks], Path(folder))
    return Path(folder) / "problem.cfg"


def check(config: File, settings: Settings = None, *, episodes: int | None = None, seed: int = 0) -> Findings:
    """Look for mistakes in a problem. They are returned, not raised."""
    _counts(episodes=episodes)
    return checking.check(config, settings, episodes, seed)


def load(config: File, settings: Settings = None) -> Problem:
    """The problem of a config file, or of a bundled config."""
    return _load(config, settings)


def load_policy(source: File, problem: Problem | None = None) -> Policy:
    """A policy file, a run folder's policy or a named one. Without a problem, that which the file records."""
    subject = load_subject(source, lambda file: problem or _load(None, None, file))
    return Policy(subject.problem, subject.finished_tree())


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
    _counts(episodes=episodes, jobs=jobs)
    with open_workers(problem, jobs, cluster, _warn) as workers:
        _, examples = generating.generate(
            workers, _plain(policy, problem), _rival(opponent, problem), episodes, seed, progress
        )
    if output:
        problem.save_examples(examples, Path(output))
    _warn(explain_examples(problem, examples))
    return examples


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
    _counts(jobs=jobs)
    _counts(2, folds=folds)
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
    from rrl.ace.task import Task

    _counts(jobs=jobs)
    _counts(2, folds=folds)
    values = {key: str(value) for key, value in (settings or {}).items()}
    task = Task(Path(file), None, values, _warn)
    tree, summary = task.induce(_path(output), _path(test), folds, seed, jobs, silent)
    _warn(summary.get("warning"))
    return tree_text(tree, task.namer), summary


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
    _counts(steps=steps, jobs=jobs)
    _among("algorithm", algorithm, list(ALGORITHMS))
    folder, given = RunFolder(Path(out)), problem.config.overrides.keys()
    with open_workers(problem, jobs, cluster, _warn) as workers:
        tree, summary = training.train(workers, folder.path, algorithm, steps, seed, resume, overwrite, given, progress)
    metrics = folder.read_metrics()
    write_whole(folder.curve, curve_image({folder.path.name: metrics}))
    _warn(explain_training(problem, tree, summary["rewarded"], metrics))
    return Policy(problem, tree, summary)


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
    _counts(episodes=episodes, jobs=jobs)
    starts = problem.world.read_states(Path(states)) if states else ()
    with open_workers(problem, jobs, cluster, _warn) as workers:
        summary = evaluating.evaluate(
            workers, _plain(policy, problem), _rival(opponent, problem), episodes, starts, seed, progress
        )
    _warn(summary.get("warning"))
    return summary


def play(
    problem: Problem, policy: Who, *, opponent: Who | None = None, record: File | None = None, seed: int = 0
) -> Iterator[Step]:
    """The decisions of one episode, made as they are asked for. With `record`, a finished one joins that file."""
    _must_be_loaded(problem)
    players = problem.player(_plain(policy, problem)), problem.opponent(_rival(opponent, problem))
    namer, recording = Namer(problem.language.bias), Recording(problem, Path(record)) if record else None
    with closing(Match(problem, *players, seed, record=bool(record))) as match:
        while decision := match.episode.decision:
            opinion, legal = match.opinion(), list(map(spell, decision.actions))
            rule = rule_text(opinion.tree, opinion.leaf, namer) if opinion.tree else None
            facts, picture = list(map(spell, decision.facts)), unstyle(match.episode.render())
            yield Step(spell(decision.agent), facts, legal, legal[opinion.action], rule, picture)
            match.episode.step(opinion.action)
        if recording:
            recording.add(match.examples())
            recording.save()


def solve(problem: Problem, policy: Who, tasks: Sequence[File], *, seed: int = 0, jobs: int = 1) -> list[str | None]:
    """A plan for each PDDL task of an imported problem, or None where the policy finds none."""
    from rrl.planning.solving import Tasks

    _must_be_loaded(problem)
    loaded = Tasks(problem, [Path(task) for task in tasks])
    with open_workers(loaded.problem, jobs, None, _warn) as workers:
        return [one.plan.text if one.plan else None for one in loaded.solve(workers, _plain(policy, problem), seed)]


def show(
    *sources: Who, format: Literal["text", "prolog", "dot", "svg", "html"] | None = None, output: File | None = None
) -> str:
    """Policies, policy files and run folders as text in a format. With `output`, write it too."""
    if not sources:
        raise InputError("name a policy or a run folder to show")
    subjects = [
        Subject(f"policy {number}", source.problem, source.tree)
        if isinstance(source, Policy)
        else load_subject(source, lambda file: _load(None, None, file))
        for number, source in enumerate(sources, 1)
    ]
    return formats.show(subjects, format, _path(output))


def explain(policy: Policy, *, step: int = 1, states: File | None = None, seed: int = 0) -> str:
    """Why the policy takes its action at a step of an episode, which starts from the first of `states` if given."""
    starts = policy.problem.world.read_states(Path(states))[:1] if states else ()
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
    if policy.problem is not problem:
        must_fit(policy.tree, problem.language)
    return policy.tree


def _rival(policy: Who | None, problem: Problem) -> str | Path | Tree | None:
    return None if policy is None else _plain(policy, problem)


def _warn(message: str | None) -> None:
    if message:
        warnings.warn(message, RrlWarning, stacklevel=3)


def _counts(least: int = 1, **given: int | None) -> None:
    for name, count in given.items():
        if count is not None and (not isinstance(count, int) or count < least):
            raise InputError(f"{name} must be a whole number from {least}, not {count!r}")


def _among(kind: str, name: str | None, known: list[str]) -> None:
    if name is not None and name not in known:
        raise InputError(f"unknown {kind} {name}{suggestion(name, known)}")
