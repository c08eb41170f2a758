"""Trains with default settings on problems that have only their rules, and on the same with their hand-made bias.

Prints a line for each run, and then a Markdown table. Run it with rrl on the path.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
from rules_only import copy_rules
from textbook import TEXTBOOK, command, cpu_seconds, spread


class Case(NamedTuple):
    """A config, and how its policies are tested."""

    config: str
    measure: str
    episodes: int
    at: str = ""  # a parameter to set
    opponent: str = ""
    reference: str = ""  # the named policy to compare with, if the problem has only its rules


CASES = {
    "blocks": Case("blocks", "optimal_rate", 100, "blocks=50"),
    "stack": Case("blocks-stack", "optimal_rate", 30, "blocks=50"),
    "unstack": Case("blocks-unstack", "optimal_rate", 30, "blocks=50"),
    "delivery": Case("delivery", "mean_steps", 4000),
    "grid": Case("grid", "optimal_rate", 1000),
    "sysadmin": Case("sysadmin", "mean_return", 100),
    "taxi": Case("taxi", "mean_return", 2000),
    "hanoi": Case("hanoi", "success_rate", 3, "discs=6"),
    "digger": Case("digger", "mean_return", 1000),
    "risk": Case("risk", "success_rate", 1000, opponent="reasonable"),
    "waiter": Case("waiter", "mean_return", 1000, "side=12", reference="hand"),
    "workshop": Case("workshop", "mean_return", 300, "jobs=30", reference="hand"),
}


def run(case: Case, config: str, seed: int, out: Path) -> tuple[float, float, int]:
    """The measure, the CPU seconds of training, and the leaves."""
    before = cpu_seconds()
    made = command("train", "--config", config, "--seed", seed, "--out", out, "--jobs", 1)
    seconds = cpu_seconds() - before
    return tested(case, config, out), seconds, made["leaves"]


def tested(case: Case, config: str, policy: Path | str) -> float:
    options = "--config", config, "--seed", 100, "--jobs", 1, "--episodes", case.episodes
    opponent = ["--opponent", case.opponent] * bool(case.opponent)
    return float(command("evaluate", policy, *options, *opponent, at=case.at)[case.measure])


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--seed", "seeds", type=int, multiple=True, default=range(5), help="By default 0 to 4.")
@click.option("--only", type=click.Choice(["rules", "bias"]), help="Leave the other side out.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder for the problems and the runs.")
def main(names: tuple[str, ...], seeds: tuple[int, ...], only: str | None, keep: Path | None) -> None:
    print("| Case | With | Measure | Median | Range | Leaves | CPU s, median and most |", "|---" * 7 + "|", sep="\n")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or CASES:
            case, folder = CASES[name], (keep or Path(scratch)) / name
            config = str(TEXTBOOK / case.config / "problem.cfg") if (TEXTBOOK / case.config).is_dir() else case.config
            sides = {"rules": str(copy_rules(config, folder)), **({} if case.reference else {"bias": config})}
            if case.reference:
                print(f"| {name} | `{case.reference}` | | {tested(case, config, case.reference):.4g} | | | |")
            for side in sides.keys() & {only} if only else sides:
                runs = []
                for seed in seeds:
                    runs.append(run(case, sides[side], seed, folder / f"{side}-{seed}"))
                    print(name, side, seed, *runs[-1], file=sys.stderr, flush=True)
                figures, seconds, leaves = map(list, zip(*runs, strict=True))
                cells = [
                    name,
                    side,
                    f"{case.measure} {case.at}",
                    f"{median(figures):.4g}",
                    spread(figures),
                    spread(leaves),
                ]
                print(f"| {' | '.join(cells)} | {median(seconds):.1f}, {max(seconds):.1f} |", flush=True)


if __name__ == "__main__":
    main()
