"""Talking to the user: results on standard output, and all else on standard error."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import click

from rrl.cli.interrupts import before_forced_exit

if TYPE_CHECKING:
    from rrl.progress import Progress


def say(message: str) -> None:
    with suppress(OSError):  # the work goes on if nobody is listening
        print(message, file=sys.stderr)  # click.echo would go round a progress bar's redirection


def warn(message: str) -> None:
    say(f"rrl: warning: {message}")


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
