"""Finds and reads a config, and applies `--set` values to it."""

import configparser
import re
from collections.abc import Collection, Mapping
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from rrl.config import values
from rrl.config.exploration import SeatSettings, implied_strategy
from rrl.config.places import BUNDLED, bundled_configs, locate
from rrl.config.sections import Settings
from rrl.errors import InputError, suggestion
from rrl.files import read_text

SECTIONS: dict[str, Any] = {
    part.name: part.default_factory for part in fields(Settings) if part.default_factory not in (dict, MISSING)
}
QUOTED = r"""(?<!\w)(?:'(?:[^']|'')*'|"[^"]*")"""
_QUOTED_OR_COMMENT = re.compile(rf"({QUOTED})|(?:^|\s)[#;%].*")
_SEAT = re.compile(r"opponent|(team|agent)\..+")


class Recorded(NamedTuple):
    """Where a `--set` value came from, if it was read from an example or policy file and not typed."""

    file: Path
    folder: Path  # in which it was first typed


class Entry(NamedTuple):
    """The text of one setting, and where it was given."""

    text: str
    path: Path | None = None  # none for a `--set` value
    line: int | None = None
    recorded: Recorded | None = None


@dataclass(frozen=True)
class Config(Settings):
    """The settings of a config file and of `--set`, with the place where each was given."""

    path: Path | None = None
    entries: Mapping[str, Entry] = field(default_factory=dict)  # by section.key

    @property
    def overrides(self) -> dict[str, str]:
        return {key: entry.text for key, entry in self.entries.items() if entry.path is None}

    @property
    def bundled(self) -> bool:
        return self.path is not None and self.path == bundled_configs().get(self.path.name)

    @property
    def name(self) -> str:
        return f"{self.path.name} (bundled)" if self.path and self.bundled else str(self.path)

    def value(self, key: str) -> object:
        """The value of `section.key`, given or by default; None for a parameter that is not given."""
        section, _, name = key.rpartition(".")
        if section == "parameters":
            return self.parameters.get(name)
        return getattr(getattr(self, section) if section in SECTIONS else self.seats.get(section, SeatSettings()), name)

    def is_set(self, key: str) -> bool:
        """Whether the key has a value of the user's, and not its default."""
        return key in self.entries and bool(self.entries[key].text)

    def recorded_in(self, key: str) -> Path | None:
        """The example or policy file from which the key's value was read, if it was."""
        recorded = self.entries[key].recorded if key in self.entries else None
        return recorded.file if recorded else None

    def policy_places(self, name: str | Path) -> list[Path]:
        """Where a policy file is looked for: from where its name was typed, and then from the config."""
        if str(name).startswith(BUNDLED):
            return [values.path(str(name))]
        typed = [
            entry.recorded.folder / name
            for key, entry in self.entries.items()
            if entry.recorded and names_policies(key) and str(name) in map(str.strip, entry.text.split(","))
        ]
        return [*typed, Path(name), *([locate(Path(name), self.path.parent)] if self.path else [])]

    def error(self, key: str, message: str) -> InputError:
        """Bad input, at the place where the key was set."""
        entry = self.entries.get(key, Entry("", self.path))
        return InputError(f"{key}: {message}" if entry.path else f"--set {key}: {message}", entry.path, entry.line)

    def with_values(self, overrides: Mapping[str, object]) -> Config:
        return make_config(self.path, {**self.entries, **_entries_of(overrides, self.path)})

    def refuse_unread(self, keys: Collection[str], reads: Collection[str], reader: str) -> None:
        for key in keys:
            if not is_read(key, reads):
                raise InputError(f"--set {key} does not apply to {reader}; remove it")


def is_read(key: str, reads: Collection[str]) -> bool:
    """`reads` names whole sections, or single keys."""
    key = full_key(key)
    section = key.rpartition(".")[0]
    return key in reads or ("teams" if _SEAT.fullmatch(section) else section) in reads


def find_config(name: str | Path) -> Path:
    if Path(name).is_file():
        return Path(name)
    bundled = bundled_configs()
    found = bundled.get(str(name)) or bundled.get(f"{name}.cfg")
    if found is None:
        raise InputError(f"there is no config file or bundled config {name}{suggestion(str(name), bundled)}")
    return found


def load_config(name: str | Path, overrides: Mapping[str, object] | None = None) -> Config:
    path = find_config(name)
    return make_config(path, {**_read_entries(path), **_entries_of(overrides or {}, path)})


def full_key(key: str) -> str:
    section, _, name = key.strip().rpartition(".")
    kind, dot, seat = re.sub(r"^(team|agent)\s+", r"\1.", section.strip(), flags=re.IGNORECASE).partition(".")
    return f"{kind.lower()}{dot}{seat}.{name if kind.lower() == 'parameters' else name.lower()}"


def _entries_of(overrides: Mapping[str, object], config: Path | None) -> dict[str, Entry]:
    entries = {}
    for key, value in overrides.items():
        if "." not in key:
            known = [f"{name}.{part.name}" for name, section in SECTIONS.items() for part in fields(section)]
            raise InputError(f"--set {key}: expected section.key=value{suggestion(key, known)}")
        text = str(value).strip()
        if is_path(full_key(key)) and text:
            # On a command line a path is from here; one that is not there may be from the config.
            beside = (config or Path()).parent / values.path(text)
            text = str((beside if beside.exists() and not values.path(text).exists() else values.path(text)).absolute())
        entries[full_key(key)] = Entry(text)
    return entries


def is_path(key: str) -> bool:
    section, _, name = key.rpartition(".")
    parts = fields(SECTIONS[section]) if section in SECTIONS else ()
    return any(part.name == name and part.metadata["parse"] is values.path for part in parts)


def names_policies(key: str) -> bool:
    """Whether the key holds names of policies, each of which may be a path."""
    section, _, name = key.rpartition(".")
    return section != "parameters" and name in ("policy", "bootstrap", "opponents")


def _read_entries(path: Path) -> dict[str, Entry]:
    # Indented lines would otherwise continue the value above.
    lines = [_QUOTED_OR_COMMENT.sub(lambda found: found[1] or "", line).strip() for line in read_text(path).split("\n")]
    parser = configparser.ConfigParser(interpolation=None, default_section="")
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    try:
        parser.read_file(lines, str(path))
    except configparser.MissingSectionHeaderError as error:
        raise InputError("a config starts with a section, such as [problem]", path, error.lineno) from None
    except configparser.ParsingError as error:
        raise InputError("expected `key = value` or `[section]`", path, error.errors[0][0]) from None
    except (configparser.DuplicateOptionError, configparser.DuplicateSectionError) as error:
        raise InputError(
            f"{getattr(error, 'option', error.section)} is given twice; keep one", path, error.lineno
        ) from None
    entries: dict[str, Entry] = {}
    for section in parser.sections():
        start = next(index for index, line in enumerate(lines) if line.startswith(f"[{section}]"))
        _section_class(full_key(f"{section}.").removesuffix("."), Entry("", path, start + 1))
        for key, text in parser[section].items():
            line = next(at for at in range(start, len(lines)) if re.match(rf"{re.escape(key)}\s*[=:]", lines[at])) + 1
            if full_key(f"{section}.{key}") in entries:
                raise InputError(f"{key} is given twice; keep one", path, line)
            entries[full_key(f"{section}.{key}")] = Entry(text, path, line)
    return entries


def _section_class(section: str, entry: Entry) -> Any:
    if section in SECTIONS or section == "parameters" or _SEAT.fullmatch(section):
        return SECTIONS.get(section, None if section == "parameters" else SeatSettings)
    known = [*SECTIONS, "parameters", "opponent", "team.NAME", "agent.NAME"]
    raise InputError(f"unknown section {section}{suggestion(section, known)}", entry.path, entry.line)


def make_config(path: Path | None, entries: Mapping[str, Entry]) -> Config:
    given: dict[str, dict[str, Any]] = {}
    for key, entry in entries.items():
        section, _, name = key.rpartition(".")
        kind = _section_class(section, entry)
        if entry.text or kind is None:  # an empty value asks for the default
            given.setdefault(section, {})[name] = entry.text if kind is None else _parse(kind, key, entry)
        elif name not in {part.name for part in fields(kind)}:
            _parse(kind, key, entry)
    for section, keys in given.items():
        if section == "exploration" or _SEAT.fullmatch(section):
            # An empty strategy in a file asks for the default, whatever amounts the file lists.
            listed = {} if f"{section}.strategy" in entries and section != "exploration" else keys
            overridden = [name for name in keys if not entries[f"{section}.{name}"].path]
            keys["strategy"] = keys.get("strategy") or implied_strategy([overridden, listed])
    return Config(
        **{name: kind(**given.pop(name, {})) for name, kind in SECTIONS.items()},
        parameters=given.pop("parameters", {}),
        seats={name: SeatSettings(**keys) for name, keys in given.items()},
        path=path,
        entries=entries,
    )


def _parse(kind: Any, key: str, entry: Entry) -> Any:
    section, _, name = key.rpartition(".")
    parsers = {part.name: part.metadata["parse"] for part in fields(kind)}
    if name not in parsers:
        homes = [other for other, its in SECTIONS.items() if name in {part.name for part in fields(its)}]
        remedy = f"; it belongs in [{homes[0]}]" if homes else suggestion(name, parsers)
        raise InputError(f"unknown key {name} in [{section}]{remedy}", entry.path, entry.line)
    try:
        value = parsers[name](entry.text)
    except ValueError as error:
        raise InputError(f"{key} must be {error}, not {entry.text!r}", entry.path, entry.line) from None
    return locate(value, entry.path.parent) if isinstance(value, Path) and entry.path else value
