"""The first line of an example or policy file, which says what problem it came from."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rrl.config.config import Config, bundled_configs, full_key, is_path, load_config
from rrl.errors import InputError
from rrl.files import reading

FORMAT = 1
_MARK = "% rrl "
# A stranger's file must not be able to choose what is run.
_CODE = ("problem.knowledge", "problem.environment", "problem.facts")


class Origin(NamedTuple):
    config: str
    bundled: bool
    values: dict[str, str]
    unrecorded: list[str]
    digest: str
    examples: int | None
    q_values: bool


def origin_line(config: Config, digest: str, file: Path, **extra: object) -> str:
    def relative(path: str | Path) -> str:
        return Path(os.path.relpath(Path(path).resolve(), file.resolve().parent)).as_posix()

    kept = {key: text for key, text in config.overrides.items() if key not in _CODE}
    record = {
        "format": FORMAT,
        "config": "" if config.path is None else config.path.name if config.bundled else relative(config.path),
        "bundled": config.bundled,
        "set": {key: relative(text) if is_path(key) and text else text for key, text in kept.items()},
        "unrecorded": [key for key in config.overrides if key in _CODE],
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
        unrecorded = [*map(str, record["unrecorded"]), *(key for key in values if key in _CODE)]
        count = int(record["examples"]) if "examples" in record else None
        kept = {key: text for key, text in values.items() if key not in _CODE}
        config, bundled, digest = str(record["config"]), bool(record["bundled"]), str(record["hash"])
        return Origin(config, bundled, kept, unrecorded, digest, count, bool(record.get("q_values")))
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError:
        raise InputError("this `% rrl` line is damaged; delete it, and give --config", file, number) from None


def recorded_config(file: Path, origin: Origin | None, overrides: Mapping[str, object]) -> Config:
    if origin is None or not origin.config:
        raise InputError("it does not say which problem it is for; give --config", file)
    for key in set(origin.unrecorded) - set(map(full_key, overrides)):
        raise InputError(f"it was made with --set {key}, which names code and is not recorded; give that again", file)
    folder = file.resolve().parent
    path = bundled_configs().get(origin.config) if origin.bundled else Path(os.path.relpath(folder / origin.config))
    if path is None or not path.is_file():
        raise InputError(f"its config, {origin.config}, is not there any more; give --config", file)
    values = {key: str(folder / text) if is_path(key) and text else text for key, text in origin.values.items()}
    return load_config(path, {**values, **overrides})
