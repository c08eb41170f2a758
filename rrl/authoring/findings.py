"""What a check of a problem finds."""

import re
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from rrl.errors import InputError, place


@dataclass(frozen=True)
class Finding:
    """One thing that `rrl check` found, with its file and line where those are known."""

    message: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}{self.message}"

    @classmethod
    def at(cls, path: str | PathLike[str] | None, line: int | None, message: str) -> Finding:
        """Prolog knows a file by its full path, and the config by a relative one; here each has one name."""
        file = str(Path(path).resolve()).removeprefix(f"{Path.cwd()}/") if path else None
        return cls(message, file, line or None)

    @classmethod
    def of_error(cls, error: InputError) -> Finding:
        return cls.at(error.path, error.line, error.message)

    @classmethod
    def of_text(cls, text: str) -> Finding:
        found = re.fullmatch(r"(.+?):(\d+): (.*)", text, re.DOTALL)
        return cls.at(found[1], int(found[2]), found[3]) if found else cls(text)


@dataclass
class Findings:
    """All that `rrl check` found, and what it played to find it. It prints as the command does."""

    errors: list[Finding] = field(default_factory=list)  # the problem is wrong
    warnings: list[Finding] = field(default_factory=list)  # it may be, or the episodes were too few to tell
    in_prolog: list[Finding] = field(default_factory=list)  # predicates that the native engine leaves to Prolog
    episodes: int = 0
    decisions: int = 0
    ends: dict[str, int] = field(default_factory=dict)  # how many episodes ended in each way
    derived_bias: str = ""  # as a bias file, where the problem has none
    root: str = ""
    candidates: list[str] = field(default_factory=list)  # the tests that the first node chooses among

    @property
    def ok(self) -> bool:
        return not self.errors

    def as_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}

    def text(self, most_candidates: int | None = 40) -> str:
        parts = []
        if self.episodes:
            ends = ", ".join(f"{end} {count:,}" for end, count in self.ends.items())
            parts.append([f"played {self.episodes:,} episodes, {self.decisions:,} decisions; ended by {ends}"])
        if self.derived_bias:
            parts.append([self.derived_bias.rstrip()])
        if self.candidates:
            shown = self.candidates[:most_candidates]
            left = len(self.candidates) - len(shown)
            title = f"{len(self.candidates):,} candidate tests at the root" + f" ({self.root})" * bool(self.root)
            parts.append([f"{title}:", *(f"  {one}" for one in shown), *[f"  and {left:,} more (--all)"] * bool(left)])
        if self.in_prolog:
            parts.append(["left to Prolog, which is slower:", *(f"  {one}" for one in self.in_prolog)])
        elif self.ok:
            parts.append(["every test runs on the native engine"])
        kinds = {"warning": self.warnings, "error": self.errors}
        lines = [f"{place(one.file, one.line)}{kind}: {one.message}" for kind, all_ in kinds.items() for one in all_]
        counts = [f"{len(found)} {kind}{'s' * (len(found) != 1)}" for kind, found in reversed(kinds.items())]
        return "\n\n".join("\n".join(part) for part in [*parts, [*lines, ", ".join(counts)]])

    def __str__(self) -> str:
        return self.text()
