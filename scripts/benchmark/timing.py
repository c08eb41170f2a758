"""Times whole processes, and prints results side by side."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
RRL = [str(Path(sys.executable).with_name("rrl"))]


class Run(NamedTuple):
    cpu: float  # seconds, with those of its children
    wall: float
    megabytes: float
    output: str


def run(*command: object, repeats: int = 1, cwd: Path | None = None) -> Run:
    """The fastest of some runs."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, cwd=cwd)
            _, status, usage = os.wait4(process.pid, 0)
            wall, process.returncode = time.perf_counter() - started, status
            output.seek(0)
            errors.seek(0)
            if status:
                sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()[-2000:]}")
            runs.append(Run(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, output.read()))
    return min(runs, key=lambda one: one.wall)


def report(measure: str, figures: str, ratio: float | None = None, target: str = "") -> None:
    print(f"| {measure} | {figures} | {'' if ratio is None else f'{ratio:.3g}×'} | {target} |", flush=True)
