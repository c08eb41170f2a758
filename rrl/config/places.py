"""Where the bundled files are, and how one stored file names another so that both can be moved."""

import json
import os
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

BUNDLED = "bundled:"  # starts a path from the folder of the bundled problems, wherever rrl is installed
RUN_RECORD = "run.json"


@cache
def _configs_folder() -> Path:
    spec = find_spec("rrl.configs")  # importlib.resources is slow to import
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))


def bundled_configs() -> dict[str, Path]:
    return {path.name: path for path in sorted(_configs_folder().glob("*.cfg"))}


def bundled_problems() -> Path:
    return _configs_folder().resolve().with_name("problems")


def shipped_hashes(config: str) -> list[str]:
    """The hash of a bundled config's problem in each release of rrl, oldest first."""
    return list(json.loads((_configs_folder() / "hashes.json").read_bytes()).get(config, []))


def stored_path(path: Path, file: Path) -> str:
    """How `file` names `path`."""
    if path.resolve().is_relative_to(bundled_problems()):
        return BUNDLED + path.resolve().relative_to(bundled_problems()).as_posix()
    return relative_path(path, file)


def relative_path(path: Path, file: Path) -> str:
    return Path(os.path.relpath(path.resolve(), file.resolve().parent)).as_posix()


def locate(path: Path, folder: Path) -> Path:
    """A path that is stored in `folder`. In a run folder that was moved, it may start from where the run was."""
    if not _exists(folder / path):
        folders = run_record(folder).get("folders")
        for former in reversed(folders if isinstance(folders, list) else []):
            if _exists(found := Path(os.path.normpath(Path(str(former), path)))):
                return found
    return folder / path


def run_record(folder: Path) -> dict[str, Any]:
    """What the folder's run.json holds; nothing if it is no run's folder."""
    with suppress(OSError, ValueError, TypeError, RecursionError):
        return dict(json.loads((folder / RUN_RECORD).read_bytes()))
    return {}


def _exists(path: Path) -> bool:
    return os.path.exists(path) or os.path.exists(str(path).rpartition(":")[0])  # FILE.py:FUNCTION
