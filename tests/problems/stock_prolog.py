"""Runs a goal against a bundled problem in stock SWI-Prolog, with nothing of rrl loaded."""

import subprocess
from pathlib import Path

HERE = Path(__file__).parent
PROBLEMS = HERE.parents[1] / "problems"


def run(files, goal, /, **parameters):
    """Return the finished process of a seeded `goal`. A warning counts as a failure."""
    steps = ["dynamic(parameter/2)"]
    steps += [f"consult('{file.as_posix()}')" for file in files]
    steps += [f"retract(parameter({name},_)), assertz(parameter({name},{value}))" for name, value in parameters.items()]
    steps += ["set_random(seed(1))", goal]
    command = ["swipl", "-f", "none", "--on-warning=status", "--on-error=status"]
    command += [argument for step in steps for argument in ("-g", step)]
    return subprocess.run(
        [*command, "-t", "halt"], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120, check=False
    )


def words(files, goal, /, **parameters):
    """Return what `goal` prints, split at white space. It must succeed."""
    process = run(files, goal, **parameters)
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout.split()
