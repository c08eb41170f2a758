"""Ways to run rrl and stock SWI-Prolog on files that a test writes."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from click.testing import CliRunner

from rrl.cli import main

ROOT = Path(__file__).parents[2]
FORMAT_1 = ROOT / "tests" / "format-1"  # written by rrl 0.1.0; never change these
CONFIG = "[problem]\nknowledge = world.pl\nbias = world.bias\n"


class Finished(NamedTuple):
    returncode: int
    stdout: str
    stderr: str


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def run(*command: object, environment: Mapping[str, str] | None = None, timeout: int = 120, **options: Any) -> Finished:
    process = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(environment or {})},
        timeout=timeout,
        check=False,
        **options,
    )
    return Finished(process.returncode, process.stdout, process.stderr)


def rrl_process(*arguments: object, **options: Any) -> Finished:
    return run(sys.executable, "-m", "rrl", *arguments, **options)


def rrl(*arguments: object) -> Finished:
    """Run a command in this process, which is quicker. What would be a traceback is raised."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return Finished(result.exit_code, result.stdout, result.stderr)


def swipl(*arguments: object, **options: Any) -> list[str]:
    """The lines that stock SWI-Prolog prints. It must end with no error or warning."""
    finished = run("swipl", "-f", "none", "-t", "halt", *arguments, **options)
    assert (finished.returncode, finished.stderr) == (0, ""), finished.stderr
    return finished.stdout.splitlines()


def stock_values(knowledge: Path, policy: Path, examples: Path, head: str = "q", **options: Any) -> list[str]:
    """What stock SWI-Prolog answers from a policy file for each model of an example file."""
    goal = f"""current_prolog_flag(argv, [Knowledge, Policy, File]),
        load_files(Knowledge, [encoding(utf8)]), consult(Policy),
        read_file_to_terms(File, Terms, [encoding(utf8)]),
        forall(append(_, [begin(model(N))|Rest], Terms),
               (once(append(E, [end(model(N))|_], Rest)), once({head}(V, _, E)), print(V), nl))"""
    return swipl("-g", goal, "--", knowledge, policy, examples, **options)
