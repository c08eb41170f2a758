"""Starts a new problem from a template."""

from importlib import resources
from pathlib import Path

from rrl.files import read_text
from rrl.outputs import write_folder

CONFIG = "problem.cfg"


def new_problem(folder: Path, teams: bool = False) -> Path:
    """Write a small problem into a new or empty folder, and return its config."""
    config = Path(str(resources.files("rrl") / "problems" / "templates" / ("teams" if teams else "solo") / CONFIG))
    write_folder(folder, {path.name: read_text(path) for path in sorted(config.parent.glob("problem.*"))})
    return folder / CONFIG
