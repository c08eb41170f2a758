"""A config as the text that a run folder keeps."""

import re
from collections.abc import Collection
from pathlib import Path

from rrl.config.config import QUOTED, SECTIONS, Config, names_policies
from rrl.config.places import stored_path

_PROLOG_KEYS = ("problem.goal", "parameters.")


def resolved_text(config: Config, sections: Collection[str], file: Path) -> str:
    """The config as the text of `file`, with the defaults of these sections as comments."""
    listed: dict[str, dict[str, object]] = {name: vars(getattr(config, name)) for name in SECTIONS if name in sections}
    listed |= {"parameters": dict(config.parameters), **{name: vars(seat) for name, seat in config.seats.items()}}

    def text(key: str, value: object) -> str:
        if isinstance(value, tuple):
            return ", ".join(text(key, part) for part in value)
        if isinstance(value, str) and key.startswith(_PROLOG_KEYS):
            # Only after a space do these characters start a comment, and Prolog needs none there.
            return re.sub(rf"({QUOTED})|\s+(?=[#;%])", lambda found: found[1] or "", value)
        if isinstance(value, str) and names_policies(key):
            value = next((path for path in config.policy_places(value) if path.exists()), value)
        plain = "" if value is None else stored_path(value, file) if isinstance(value, Path) else str(value)
        quote = "'" if '"' in plain else '"'
        return f"{quote}{plain}{quote}" if re.search(r"(^|\s)[#;%]|^\s|\s$", plain) else plain

    def line(section: str, name: str, value: object) -> str:
        # Giving some keys means more than their default does, so a default is only a comment.
        start = "" if f"{section}.{name}" in config.entries or (name == "strategy" and value) else "; "
        return f"{start}{name} = {text(f'{section}.{name}', value)}".rstrip() + "\n"

    return "\n".join(
        f"[{section}]\n" + "".join(line(section, name, value) for name, value in keys.items())
        for section, keys in listed.items()
        if keys
    )
