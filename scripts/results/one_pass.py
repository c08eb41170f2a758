"""Compares `rrl generate --config C; rrl induce; rrl evaluate` with random play, by default on every bundled config.

Prints a Markdown table. Exits with 1 if any run does not beat random play.
"""

import json
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from statistics import median
from typing import Any, NamedTuple

import click

from rrl.config.config import bundled_configs

Summary = dict[str, Any]
MEASURES = {"success_rate": 1, "mean_score": 1, "mean_return": 1, "mean_steps": -1}  # with the sign of an improvement


class Run(NamedTuple):
    """One seed of one config."""

    target: str
    played: Summary
    seconds: float  # of CPU, for induce


def rrl(folder: str, *arguments: object) -> Summary:
    command = [sys.executable, "-m", "rrl", *map(str, arguments), "--json", "--jobs", "1"]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if finished.returncode:
        raise click.ClickException(finished.stderr)
    return dict(json.loads(finished.stdout))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def one_pass(folder: str, config: str, seed: int, options: list[str]) -> Run:
    rrl(folder, "generate", "--config", config, "--seed", seed)
    start = cpu_seconds()
    target = rrl(folder, "induce", "--seed", seed)["target"]
    seconds = cpu_seconds() - start
    return Run(target, rrl(folder, "evaluate", "--seed", seed, *options), seconds)


def measure_for(random: Summary, runs: list[Run]) -> str:
    """Success, unless random play always has it or a run never has; then the score, the return or the steps.

    Of those three, it is the first in which the players differ at all.
    """
    if random.get("success_rate", 1) < 1 and all(run.played["success_rate"] for run in runs):
        return "success_rate"
    differing = (
        name for name in ("mean_score", "mean_return") if any(run.played.get(name) != random.get(name) for run in runs)
    )
    return next(differing, "mean_steps")


def beats(played: Summary, random: Summary, measure: str) -> bool:
    sign = MEASURES[measure]
    as_sure = played.get("success_rate", 0) >= random.get("success_rate", 0)
    return bool(as_sure and sign * played[measure] > sign * random[measure])


def figure(value: float, measure: str) -> str:
    return f"{value:.1%}" if measure == "success_rate" else f"{value:,.2f}"


@click.command(help=__doc__)
@click.argument("configs", nargs=-1)
@click.option("--seeds", default="1 2 3 4 5", show_default=True)
@click.option("--episodes", type=int, help="For evaluate, instead of each config's own number.")
def main(configs: tuple[str, ...], seeds: str, episodes: int | None) -> None:
    options, numbers = ["--episodes", str(episodes)] if episodes else [], list(map(int, seeds.split()))
    click.echo("| Config | Measure | Random | Median | Worst | Beat random | Target kept | `induce`, CPU s |")
    click.echo("|---" * 8 + "|")
    all_beat = True
    for config in configs or [name.removesuffix(".cfg") for name in bundled_configs()]:
        with tempfile.TemporaryDirectory() as folder:
            random = rrl(folder, "evaluate", "random", "--config", config, *options)
            runs = [one_pass(folder, config, seed, options) for seed in numbers]
        measure = measure_for(random, runs)
        values = sorted((run.played[measure] for run in runs), key=lambda value: MEASURES[measure] * value)
        beaten = sum(beats(run.played, random, measure) for run in runs)
        all_beat &= beaten == len(runs)
        cells = [
            f"`{config}`",
            measure.replace("_", " ").removeprefix("mean "),
            *(figure(value, measure) for value in (random[measure], median(values), values[0])),
            f"{beaten} of {len(runs)}",
            ", ".join(f"{name} {count}" for name, count in Counter(run.target for run in runs).most_common()),
            f"{median(run.seconds for run in runs):.0f}",
        ]
        click.echo(f"| {' | '.join(cells)} |")
    click.echo(f"{cpu_seconds():,.0f} CPU seconds in all", err=True)
    sys.exit(not all_beat)


if __name__ == "__main__":
    main()
