import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from harness import ROOT

from rrl.importers.pddl import import_problem


@pytest.fixture
def garden() -> Path:
    return ROOT / "problems" / "garden"


@pytest.fixture
def imported(tmp_path: Path) -> Callable[..., Path]:
    """Import the texts of a domain and its tasks, which are left beside the folder."""

    def run(domain: str, *tasks: str) -> Path:
        paths = [tmp_path / "domain.pddl", *(tmp_path / f"task{place}.pddl" for place in range(len(tasks)))]
        for path, text in zip(paths, [domain, *tasks], strict=True):
            path.write_bytes(text.encode())
        import_problem(paths[0], paths[1:], tmp_path / "problem")
        return tmp_path / "problem"

    return run


@pytest.fixture
def swipl(tmp_path: Path) -> Callable[..., list[str]]:
    """The lines that a goal prints in stock Prolog, which must give no warning and find nothing undefined."""

    def run(folder: Path, goal: str, clauses: str = "") -> list[str]:
        program = tmp_path / "query.pl"
        program.write_text(f"{clauses}\nmain :- {goal}.\n")
        command = ["swipl", "-q", "-g", "list_undefined, main", "-t", "halt", str(folder / "domain.pl"), str(program)]
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    return run
