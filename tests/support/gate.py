"""Holds rrl's processes in the middle of an episode, so that a test can strike at a known moment."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from harness import Finished

from rrl.config.places import bundled_configs

PATIENCE = 120  # seconds, reached only when a test fails

# Without the sample that measures a problem's breadth, whose steps would reach the gate before any worker has begun.
_COMMAND = """
from rrl.cli import main
from rrl.problem.problem import Problem
from rrl.worlds.breadth import NARROW

Problem.breadth = NARROW
main(prog_name="rrl")
"""

_GATE = """
:- use_module(library(prolog_wrap)).
:- ( current_predicate(delta/5) -> Head = delta(_, _, _, _, _) ; Head = delta(_, _, _) ),
   context_module(Module),
   wrap_predicate(Module:Head, gate, Step, (Module:pass_gate, Step)).

pass_gate :-
    flag(steps_before_gate, Steps, Steps + 1),
    (   getenv('GATE_AT', Text),
        atom_number(Text, Steps)
    ->  getenv('GATE', Folder),
        current_prolog_flag(pid, Pid),
        format(atom(Mark), '~w/~d.held', [Folder, Pid]),
        open(Mark, write, Stream),
        close(Stream),
        atom_concat(Folder, '/open', Open),
        repeat,
        ( exists_file(Open) -> ! ; sleep(0.02), fail )
    ;   true
    ).
"""


def gated_config(folder: Path, name: str) -> Path:
    """A copy of a bundled problem, which stops at the gate if its process has the gate's environment."""
    bundled = bundled_configs()[f"{name}.cfg"]
    shutil.copytree(bundled.parent.parent / "problems" / name, folder / "problems" / name)
    with (folder / "problems" / name / f"{name}.pl").open("a") as knowledge:
        knowledge.write(_GATE)
    (folder / "configs").mkdir(exist_ok=True)
    return Path(shutil.copy(bundled, folder / "configs"))


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_gone(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


class Gate:
    def __init__(self, folder: Path, step: int = 0) -> None:
        self.folder = folder / "gate"
        self.folder.mkdir()
        self.environment = {"GATE": str(self.folder), "GATE_AT": str(step)}

    def held(self) -> set[int]:
        return {int(mark.stem) for mark in self.folder.glob("*.held")}

    def wait_for(self, count: int, command: subprocess.Popen[str] | None = None) -> set[int]:
        """The ids of the processes that have come, once there are so many."""
        wait_until(lambda: len(self.held()) >= count or (command and command.poll() is not None))
        assert command is None or command.poll() is None, finish(command)
        return self.held()

    def open(self) -> None:
        (self.folder / "open").touch()

    @contextmanager
    def start(self, *arguments: object, **options: Any) -> Iterator[subprocess.Popen[str]]:
        with started("-c", _COMMAND, *arguments, environment=self.environment, **options) as command:
            yield command


@contextmanager
def started(
    *arguments: object, environment: dict[str, str] | None = None, **options: Any
) -> Iterator[subprocess.Popen[str]]:
    """Python, in a process group of its own, as a shell would start it."""
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, **(environment or {})},
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # the tests may be a background job
        **(streams | options),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(command: subprocess.Popen[str]) -> Finished:
    stdout, stderr = command.communicate(timeout=PATIENCE)
    return Finished(command.returncode, stdout, stderr)
