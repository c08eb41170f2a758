"""The first line of an example or policy file, which says what problem it came from."""

import codecs
import json
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rrl.config import values as parsers
from rrl.config.config import Config, Recorded, full_key, is_path, load_config, make_config, names_policies
from rrl.config.places import bundled_configs, locate, relative_path, run_record, stored_path
from rrl.errors import InputError
from rrl.files import reading

FORMAT = 1
RUN_CONFIG = "config.cfg"
_MARK = "% rrl "
# A stranger's file must not be able to choose what is run.
CODE_KEYS = ("problem.knowledge", "problem.environment", "problem.facts")


class Origin(NamedTuple):
    """What a `% rrl` line says; docs/formats.md describes its keys."""

    config: str
    bundled: bool
    values: dict[str, str]
    unrecorded: list[str]
    digest: str
    examples: int | None
    q_values: bool
    typed_in: str  # the folder from which the names of policy files among the values start


def origin_line(config: Config, digest: str, file: Path, **extra: object) -> str:
    kept = {key: text for key, text in config.overrides.items() if key not in CODE_KEYS}
    for key in filter(names_policies, kept):
        recorded = config.entries[key].recorded
        extra.setdefault("typed_in", relative_path(recorded.folder if recorded else Path(), file))
    record = {
        "format": FORMAT,
        "config": ""
        if config.path is None
        else config.path.name
        if config.bundled
        else relative_path(config.path, file),
        "bundled": config.bundled,
        "set": {key: stored_path(Path(text), file) if is_path(key) and text else text for key, text in kept.items()},
        "unrecorded": [key for key in config.overrides if key in CODE_KEYS],
        "hash": digest,
        **extra,
    }
    return f"{_MARK}{json.dumps(record)}\n"


def read_origin(file: Path) -> Origin | None:
    with reading(file), file.open("rb") as stream:
        lines = stream.read(1 << 16).decode("utf-8-sig", "replace").splitlines()
    found = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip().startswith(_MARK + "{")]
    if not found:
        return None
    number, line = found[0]
    try:
        record: Any = json.loads(line.removeprefix(_MARK))
        if record["format"] > FORMAT:
            raise InputError(f"this has format {record['format']}, from a newer rrl; upgrade rrl", file, number)
        values = {full_key(str(key)): str(text) for key, text in record["set"].items()}
        unrecorded = [*map(str, record["unrecorded"]), *(key for key in values if key in CODE_KEYS)]
        count = int(record["examples"]) if "examples" in record else None
        kept = {key: text for key, text in values.items() if key not in CODE_KEYS}
        config, bundled, digest = str(record["config"]), bool(record["bundled"]), str(record["hash"])
        q_values, typed_in = bool(record.get("q_values")), str(record.get("typed_in", ""))
        return Origin(config, bundled, kept, unrecorded, digest, count, q_values, typed_in)
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError:
        raise InputError("this `% rrl` line is damaged; delete it, and give --config", file, number) from None


def without_origin(content: bytes) -> bytes:
    """A file's bytes without their byte-order mark and their `% rrl` line."""
    return re.sub(rb"(?m)^[ \t]*% rrl \{.*\n", b"", content.removeprefix(codecs.BOM_UTF8), count=1)


def recorded_config(file: Path, origin: Origin | None, overrides: Mapping[str, object]) -> Config:
    if origin is None or not origin.config:
        raise InputError("it does not say which problem it is for; give --config", file)
    for key in set(origin.unrecorded) - set(map(full_key, overrides)):
        raise InputError(f"it was made with --set {key}, which names code and is not recorded; give that again", file)
    path = config_path(file, origin)
    if path is None:
        raise InputError(f"its config, {origin.config}, is not there any more; give --config", file)
    config = config_as_recorded(path, file, origin).with_values(overrides)
    code = [config.problem.knowledge, Path(str(config.problem.facts).partition(".py:")[0])]
    if any(one and one.is_file() and one.samefile(file) for one in code):
        raise InputError(
            "it names itself as the code of its problem, and a data file is never run; give --config", file
        )
    return config


def config_as_recorded(path: Path, file: Path, origin: Origin) -> Config:
    """The config at `path` with the `--set` values of a file, each marked as coming from there."""
    folder = file.resolve().parent
    source = Recorded(file.absolute(), locate(Path(origin.typed_in), folder) if origin.typed_in else Path.cwd())
    config = load_config(path, recorded_values(file, origin))
    entries = {key: entry if entry.path else entry._replace(recorded=source) for key, entry in config.entries.items()}
    if given := _keys_of_first_release(path):
        entries = {key: entry for key, entry in entries.items() if key in given or entry.recorded}
    return make_config(path, entries)


def _keys_of_first_release(config: Path) -> Collection[str]:
    """The keys that a run of rrl 0.1.0 was given, if this is its copy of the config, which spells out defaults too."""
    origin = read_origin(config) if config.name == RUN_CONFIG and config.is_file() else None
    settings = run_record(config.parent).get("settings") if origin and "-" not in origin.digest else None
    return settings if isinstance(settings, dict) else ()


def config_path(file: Path, origin: Origin) -> Path | None:
    """The config that a file names, if it is there."""
    if origin.bundled:
        return bundled_configs().get(origin.config)
    folder = file.resolve().parent
    path = locate(Path(origin.config), folder)
    if os.path.isfile(path):
        return Path(os.path.relpath(path))
    # A run of rrl 0.1.0 does not say where it was made, but its own config has absolute paths.
    return Path(os.path.relpath(folder / RUN_CONFIG)) if _keys_of_first_release(folder / RUN_CONFIG) else None


def recorded_values(file: Path, origin: Origin) -> dict[str, str]:
    """The file's `--set` values, with paths that hold from here."""
    folder = file.resolve().parent
    return {
        key: str(locate(parsers.path(text), folder)) if is_path(key) and text else text
        for key, text in origin.values.items()
    }
