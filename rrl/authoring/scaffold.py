"""Starts a new problem from a template."""

from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from rrl.errors import InputError
from rrl.files import read_text, write_whole

CONFIG = "problem.cfg"


def new_problem(folder: Path, teams: bool = False) -> Path:
    """Write a small problem into a new or empty folder, and return its config."""
    config = Path(str(resources.files("rrl") / "problems" / "templates" / ("teams" if teams else "solo") / CONFIG))
    write_folder(folder, {path.name: read_text(path) for path in sorted(config.parent.glob("problem.*"))})
    return folder / CONFIG


def write_folder(folder: Path, contents: Mapping[str, str]) -> None:
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError("this folder is not empty; name a new or empty one", folder)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot use it as a folder: {error.strerror}; name a new or empty one", folder) from None
    for name, text in contents.items():
        write_whole(folder / name, text)
