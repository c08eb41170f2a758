"""Loading a problem for a command, and talking on standard error."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rrl.cli.interrupts import before_forced_exit

if TYPE_CHECKING:
    from rrl.parallel.workers import Workers
    from rrl.problem.problem import Problem
    from rrl.progress import Progress


def say(message: str) -> None:
    with suppress(OSError):  # the work goes on if nobody is listening
        print(message, file=sys.stderr)  # click.echo would go round a progress bar's redirection


def warn(message: str) -> None:
    say(f"rrl: warning: {message}")


def load_problem(config: str | None, overrides: Mapping[str, str], file: str | Path | None = None) -> Problem:
    """The problem of the config, or else of the example or policy file."""
    from rrl.errors import InputError
    from rrl.problem.problem import Problem, policy_file

    if config is None and isinstance(file, str) and not policy_file(Path(file)).is_file():
        raise InputError(f"there is no policy file {file}; make one with rrl induce or rrl train, or give --config")
    problem = Problem.load(config, overrides, None if file is None else Path(file))
    changes = "".join(f" --set {key}={text}" for key, text in problem.config.overrides.items())
    say(f"problem: {problem.config.name}{changes}")
    for warning in problem.warnings:
        warn(warning)
    problem.warn = cache(warn)  # so that each is said once
    return problem


def workers_for(problem: Problem, jobs: int | None, cluster: str | None = None) -> Workers:
    from rrl.parallel.workers import open_workers

    if cluster is not None:
        import logging

        logging.getLogger("distributed.client").disabled = True  # it logs tracebacks of faults that we report
    return open_workers(problem, jobs, cluster, warn)


def print_result(as_json: bool, summary: Mapping[str, Any], text: str) -> None:
    click.echo(json.dumps(summary) if as_json else text)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda done, total, note: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    note = progress.TextColumn("{task.fields[note]}", markup=False)
    bar = progress.Progress(title, *columns, note, console=Console(stderr=True), transient=True, redirect_stdout=False)
    with bar, before_forced_exit(bar.stop):  # which shows the cursor again
        task = bar.add_task(title, total=None, note="")
        yield lambda done, total, note: bar.update(task, completed=done, total=total, note=note)
