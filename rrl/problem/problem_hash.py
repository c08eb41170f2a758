"""The hash by which a stored file tells whether its problem has changed since."""

import codecs
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rrl.config.config import Config
from rrl.config.places import shipped_hashes
from rrl.files import read_text, reading

CODE = "the knowledge base or the bias"
_DESCRIPTIONS = (CODE, CODE, "the file of starts", "a setting that defines the problem")
# Beside the parameters. The other keys of these sections name files, or say how to learn and not what.
_DEFINING = {
    "problem": ("goal", "max_steps", "train_max_steps"),
    "teams": ("agent_fact", "team_fact", "modes", "sweeps", "play_out", "first", "train_rounds", "test_rounds"),
    "learning": ("discount",),
}


class ProblemHash(NamedTuple):
    """One digest for each part of a problem. It is stored with `-` between them."""

    code: str  # the knowledge base and all that it loads; an environment's name and Python files
    bias: str
    starts: str
    settings: str

    @classmethod
    def of(cls, config: Config, code_files: Sequence[Path]) -> ProblemHash:
        problem = config.problem
        function = str(problem.facts).partition(".py:")[2]
        code = _digest([problem.environment or "", function, *map(file_digest, code_files)])
        return cls(code, file_digest(problem.bias), file_digest(problem.initial_states), _settings_digest(config))

    def __str__(self) -> str:
        return "-".join(self)

    def under(self, config: Config) -> ProblemHash:
        """With the starts and the settings of another config."""
        return self._replace(starts=file_digest(config.problem.initial_states), settings=_settings_digest(config))

    def changes(self, stored: ProblemHash, bundled: str | None) -> list[str]:
        """The parts that differ. What only a new release changed in the `bundled` config's problem does not count."""
        releases = [parsed for text in (shipped_hashes(bundled) if bundled else ()) if (parsed := parse_hash(text))]
        changed = (
            description
            for part, description in enumerate(_DESCRIPTIONS)
            if self[part] != stored[part] and not {self[part], stored[part]} <= {one[part] for one in releases}
        )
        return list(dict.fromkeys(changed))


def parse_hash(text: str) -> ProblemHash | None:
    """None for the single digest that rrl 0.1.0 stored."""
    parts = text.split("-")
    return ProblemHash(*parts) if len(parts) == len(ProblemHash._fields) else None


def matches_single_digest(
    stored: str, present: ProblemHash, config: Config, files: Iterable[Path], bundled: str | None
) -> bool:
    """Whether a hash of rrl 0.1.0 fits. It covers the texts of `files` and the environment's name, all in one."""
    texts = [*(read_text(path).strip() for path in files), *filter(None, [config.problem.environment])]
    if stored == hashlib.sha256("\0".join(sorted(texts)).encode()).hexdigest()[:16]:
        return True
    releases = shipped_hashes(bundled) if bundled else []
    if not releases or parse_hash(releases[0]):
        return False
    if "problem.bias" in config.overrides:
        # Once the bundled code has moved on, that digest cannot show whether the user's own bias has too.
        return not releases[1].startswith(present.code)
    return stored == releases[0] and "problem.knowledge" not in config.overrides


def file_digest(path: Path | None) -> str:
    """It is the same however an editor ends the lines or marks the encoding."""
    if path is None:
        return _digest([])
    with reading(path):
        content = path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").strip()
    return hashlib.sha256(content).hexdigest()[:10]


def _settings_digest(config: Config) -> str:
    # Defaults are left out, so that a key which a later release adds changes no hash.
    values = {f"parameters.{name.lower()}": text for name, text in config.parameters.items()}
    for name, keys in _DEFINING.items():
        section = getattr(config, name)
        values |= {f"{name}.{key}": str(getattr(section, key)) for key in keys if f"{name}.{key}" in config.entries}
    return _digest(f"{key}={''.join(text.split())}" for key, text in sorted(values.items()))


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:10]
