"""Times whole processes, and prints results side by side."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
RRL = [str(Path(sys.executable).with_name("rrl"))]


class Run(NamedTuple):
    cpu: float  # seconds, with those of its children
    wall: float
    megabytes: float
    output: str


# A child's peak memory starts at its parent's, so commands are started from this small process.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024, status, file=sys.stderr)
"""


def run(*command: object, repeats: int = 1, cwd: Path | None = None) -> Run:
    """The fastest of some runs."""
    runs = []
    for _ in range(repeats):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, capture_output=True, text=True, cwd=cwd, check=True)
        cpu, wall, megabytes, status = map(float, done.stderr.split()[-4:])
        if status:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
        runs.append(Run(cpu, wall, megabytes, done.stdout))
    return min(runs, key=lambda one: one.wall)


def report(measure: str, figures: str, ratio: float | None = None, target: str = "") -> None:
    print(f"| {measure} | {figures} | {'' if ratio is None else f'{ratio:.3g}×'} | {target} |", flush=True)
