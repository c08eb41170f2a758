"""The folder in which a training run keeps its settings, metrics, checkpoints and policy."""

import csv
import fcntl
import io
import itertools
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rrl.config.origin import RUN_CONFIG
from rrl.config.places import RUN_RECORD
from rrl.errors import InputError
from rrl.files import read_text, write_whole
from rrl.learners.registry import ALGORITHMS
from rrl.outputs import BLANK_CHECKSUM, CHECKSUM_KEY, is_replaceable, keep_aside, with_checksum
from rrl.problem.problem import POLICY_FILE
from rrl.problem.problem_hash import file_digest

FORMAT = 1
_KEPT_CHECKPOINTS = 2
_OWN_DRAFT = re.compile(
    r"\.(run\.json|config\.cfg|metrics\.csv|policy\.pl|curve\.png|report\.txt|round-\d+\.ckpt)\.\d+\.tmp"
)
_RECORD_TYPES = {"algorithm": str, "seed": int, "steps": int, "problem_hash": str, "settings": dict}


class RunFolder:
    """The files of one training run. Others in the same folder are the user's, and are left alone."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record, self.config, self.metrics = path / RUN_RECORD, path / RUN_CONFIG, path / "metrics.csv"
        self.policy, self.curve, self._checkpoints = path / POLICY_FILE, path / "curve.png", path / "checkpoints"
        self.report = path / "report.txt"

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
                    if _OWN_DRAFT.fullmatch(draft.name):
                        draft.unlink()  # left by a run that was killed
            yield
        finally:
            os.close(descriptor)

    def taken_files(self) -> list[Path]:
        """What a new run here would replace."""
        own = [self.record, self.config, self.metrics, self.policy, self.curve, self.report, *self.checkpoints()]
        return [path for path in own if path.exists()]

    def clear(self) -> None:
        """Remove the run. Files with its names that it did not write, or that were changed since, are kept aside."""
        try:
            written = self.read_record().get("digests", {})
        except InputError:
            written = None
        for path in reversed(self.taken_files()):
            if path in (self.policy, self.config, self.record):
                is_own = path.is_file() and is_replaceable(path)
            else:
                is_own = written is not None and (path.parent == self._checkpoints or _has_digest(path, written))
            if is_own:
                path.unlink()
            else:
                keep_aside(path)

    def write_curve(self, image: bytes) -> None:
        self._write_noted(self.curve, image)

    def write_report(self, report: dict[str, Any], text: str) -> None:
        self._write_noted(self.report, text.encode())
        self.write_record({**self.read_record(), "report": report})

    def remove_report(self) -> None:
        """For a run that goes on. A report that somebody has edited stays until the next one is written."""
        record = self.read_record()
        if _has_digest(self.report, record.get("digests", {})):
            self.report.unlink()
        self.write_record({key: value for key, value in record.items() if key != "report"})

    def _write_noted(self, path: Path, content: bytes) -> None:
        """Write a file that has no room for a checksum, and note its digest in the record instead."""
        record = self.read_record()
        digests = record.get("digests", {})
        if path.is_file() and not _has_digest(path, digests) and path.read_bytes() != content:
            keep_aside(path)
        write_whole(path, content)
        self.write_record({**record, "digests": {**digests, path.name: file_digest(path)}})

    def read_record(self) -> dict[str, Any]:
        try:
            record = dict(json.loads(read_text(self.record)))
            if record["format"] > FORMAT:
                raise InputError(f"this run has format {record['format']}, from a newer rrl; upgrade rrl", self.record)
            optional = {"folders": list, "digests": dict, "inputs": dict}
            types = _RECORD_TYPES | {key: kind for key, kind in optional.items() if key in record}
            if not all(isinstance(record[key], kind) for key, kind in types.items()):
                raise TypeError
            if record["algorithm"] not in ALGORITHMS:
                raise ValueError
        except ValueError, KeyError, TypeError, RecursionError:
            raise InputError("this is not the record of a run", self.record) from None
        return record

    def write_record(self, record: dict[str, Any]) -> None:
        content = {"format": FORMAT, **record, CHECKSUM_KEY: BLANK_CHECKSUM}
        write_whole(self.record, with_checksum(json.dumps(content, indent=2) + "\n"))

    def checkpoints(self) -> list[Path]:
        return sorted(self._checkpoints.glob(f"round-{'[0-9]' * 8}.ckpt"))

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
        self._write_noted(self.metrics, text.getvalue().encode())

    def read_metrics(self) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(read_text(self.metrics))))


def _has_digest(path: Path, digests: dict[str, str]) -> bool:
    return path.is_file() and digests.get(path.name) == file_digest(path)


@contextmanager
def default_folder(name: str, latest: bool) -> Iterator[Path]:
    """`runs/NAME`, then `runs/NAME-2` and so on: the `latest` one, or else the next free one."""
    found = [re.fullmatch(rf"{re.escape(name)}(?:-(\d+))?", path.name) for path in Path("runs").glob("*")]
    last = max((int(match[1] or 1) for match in found if match), default=0)
    for number in itertools.count(max(last, 1) if latest else last + 1):
        path = Path("runs") / (name if number == 1 else f"{name}-{number}")
        # Making the folder claims it, so that two runs which start together get one each.
        with suppress(FileExistsError):
            if not latest:
                path.mkdir(parents=True)
            break
    try:
        yield path
    finally:
        with suppress(OSError):
            path.rmdir()  # only if the run never began
