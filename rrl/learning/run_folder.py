"""The folder in which a training run keeps its settings, metrics, checkpoints and policy."""

import csv
import fcntl
import io
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.files import read_text, write_whole
from rrl.learning.checkpoint import read_checkpoint
from rrl.worlds.problem import POLICY_FILE

FORMAT = 1
_KEPT_CHECKPOINTS = 2


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.record, self.config, self.metrics = path / "run.json", path / "config.cfg", path / "metrics.csv"
        self.policy, self.curve, self._checkpoints = path / POLICY_FILE, path / "curve.png", path / "checkpoints"

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self.path, os.O_RDONLY)
        except OSError as error:
            raise InputError(f"cannot use it as a folder: {error.strerror}", self.path) from None
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    "another run is using this folder; wait for it, or give another --out", self.path
                ) from None
            if self.record.exists():
                for draft in [*self.path.glob(".*.tmp"), *self._checkpoints.glob(".*.tmp")]:
                    draft.unlink()  # left by a run that was killed
            yield
        finally:
            os.close(descriptor)

    def taken_files(self) -> list[Path]:
        """What a new run here would replace."""
        own = [self.record, self.config, self.metrics, self.policy, self.curve, *self.checkpoints()]
        return [path for path in own if path.exists()]

    def read_record(self) -> dict[str, Any]:
        try:
            record = dict(json.loads(read_text(self.record)))
            newer = record["format"] > FORMAT
        except ValueError, KeyError, TypeError:
            raise InputError("this is not the record of a run", self.record) from None
        if newer:
            raise InputError(f"this run has format {record['format']}, from a newer rrl; upgrade rrl", self.record)
        return record

    def write_record(self, record: dict[str, Any]) -> None:
        write_whole(self.record, json.dumps({"format": FORMAT, **record}, indent=2) + "\n")

    def checkpoints(self) -> list[Path]:
        return sorted(self._checkpoints.glob("round-*.ckpt"))

    def read_checkpoint(self) -> dict[str, Any] | None:
        return read_checkpoint(self.checkpoints()[-1]) if self.checkpoints() else None

    def write_checkpoint(self, number: int, content: bytes) -> None:
        self._checkpoints.mkdir(exist_ok=True)
        write_whole(self._checkpoints / f"round-{number:08d}.ckpt", content)
        for old in self.checkpoints()[:-_KEPT_CHECKPOINTS]:
            old.unlink()

    def write_metrics(self, rows: Sequence[dict[str, Any]]) -> None:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        write_whole(self.metrics, text.getvalue())

    def read_metrics(self) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(read_text(self.metrics))))


def default_folder(name: str, resume: bool) -> Path:
    """`runs/NAME`, then `runs/NAME-2` and so on: the next free one, or the last to resume."""
    found = [re.fullmatch(rf"{re.escape(name)}(?:-(\d+))?", path.name) for path in Path("runs").glob("*")]
    last = max((int(match[1] or 1) for match in found if match), default=0)
    number = max(last, 1) if resume else last + 1
    return Path("runs") / (name if number == 1 else f"{name}-{number}")
