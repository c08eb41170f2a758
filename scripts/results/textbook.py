"""Trains on the textbook problems with default settings, and tests each policy against a known good one.

Prints a Markdown table with the range over the seeds. Run it with rrl on the path, on a quiet machine.
"""

import json
import resource
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click

import rrl

TEXTBOOK = Path(__file__).resolve().parents[2] / "problems" / "textbook"
LINES = [{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 4, 7}, {2, 5, 8}, {3, 6, 9}, {1, 5, 9}, {3, 5, 7}]


class Case(NamedTuple):
    """How to train, and the tests: each is the parameters to set, and the episodes to play."""

    config: str
    measure: str
    tests: tuple[tuple[str, int], ...]
    seeds: int = 10
    trained_at: str = ""
    reference: str | None = None
    opponent: str | None = None


CASES = {
    "blocks": Case("blocks", "optimal_rate", (("blocks=200", 10),), 20),
    "stack": Case("blocks-stack", "optimal_rate", (("blocks=200", 3),), 20),
    "unstack": Case("blocks-unstack", "optimal_rate", (("blocks=200", 3),), 20),
    "taxi": Case("taxi", "mean_return", (("", 2000),), reference="optimal"),
    "large-taxi": Case("taxi", "success_rate", (("map=large", 2000),), trained_at="map=large"),
    "hanoi": Case("hanoi", "optimal_rate", (("discs=7", 3), ("discs=9", 3)), trained_at="discs=5"),
    "two-hanois": Case("hanoi", "optimal_rate", tuple((f"discs={n}", 3) for n in range(6, 10)), trained_at="discs=5-6"),
    "nim": Case("nim3", "success_rate", (("most=31", 120),), reference="perfect", opponent="perfect"),
    "sysadmin": Case("sysadmin", "mean_return", (("machines=10", 6),), reference="hand"),
    "tictactoe": Case("tictactoe", "lost_lines", (("", 0),)),
    "tireworld": Case("tireworld", "success_rate", (("", 300), ("size=6", 100)), 5, reference="hand"),
    "commute": Case("commute", "mean_return", (("", 1000), ("blocks=100", 1000)), 5, reference="hand"),
    "cliff": Case("cliff", "mean_return", (("", 2000), ("width=30", 2000)), 5, reference="hand"),
    "firefighting": Case("firefighting", "mean_return", (("", 300), ("houses=18", 50)), 5, reference="hand"),
    "pancakes": Case("pancakes", "mean_steps", (("", 300), ("pancakes=30", 50)), 5, reference="hand"),
}


def command(*arguments: object, at: str = "") -> dict[str, Any]:
    words = ["rrl", *map(str, arguments), "--json", *(["--set", f"parameters.{at}"] if at else [])]
    return dict(json.loads(subprocess.run(words, check=True, capture_output=True).stdout))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def lost_lines(run: str) -> int:
    """The games of tic-tac-toe that the policy loses, over all of the opponent's moves and all of its own ties."""
    policy = rrl.load_policy(run)

    @cache
    def lost(own: frozenset[int], opposing: frozenset[int], is_own_turn: bool) -> int:
        free = [cell for cell in range(1, 10) if cell not in own | opposing]
        if any(line <= own or line <= opposing for line in LINES) or not free:
            return any(line <= opposing for line in LINES)
        if not is_own_turn:
            return sum(lost(own, opposing | {cell}, True) for cell in free)
        facts = [*(("own", cell) for cell in own), *(("opposing", cell) for cell in opposing)]
        values = dict(zip(free, policy.values(facts, [("mark", cell) for cell in free]), strict=True))
        return sum(lost(own | {cell}, opposing, False) for cell in free if values[cell] == max(values.values()))

    return sum(lost(frozenset(), frozenset(), is_first) for is_first in (True, False))


def tested(case: Case, config: str, policy: str) -> list[float]:
    if case.measure == "lost_lines":
        return [lost_lines(policy)]
    options = "--config", config, "--seed", 100, "--jobs", 1, *(["--opponent", case.opponent] if case.opponent else [])
    return [command("evaluate", policy, *options, "--episodes", count, at=at)[case.measure] for at, count in case.tests]


def spread(values: list[float]) -> str:
    low, high = f"{min(values):.4g}", f"{max(values):.4g}"
    return low if low == high else f"{low} to {high}"


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--seeds", type=click.IntRange(1), help="In place of each case's own number.")
def main(names: tuple[str, ...], seeds: int | None) -> None:
    print("| Case | Seeds | Route | Rules | Tested at | Measure | Policy | Reference | CPU s, median and most |")
    print("|---" * 9 + "|")
    for name in names or CASES:
        case, runs, seconds, figures = CASES[name], [], [], []
        config = str(TEXTBOOK / case.config / "problem.cfg") if (TEXTBOOK / case.config).is_dir() else case.config
        for seed in range(seeds or case.seeds):
            with tempfile.TemporaryDirectory() as out:
                before = cpu_seconds()
                runs.append(command("train", "--config", config, "--seed", seed, "--out", out, at=case.trained_at))
                seconds.append(cpu_seconds() - before)
                figures.append(tested(case, config, out))
        reference = tested(case, config, case.reference) if case.reference else []
        cells = [
            name,
            len(runs),
            ", ".join(sorted({run["route"] for run in runs})),
            spread([run["leaves"] for run in runs]),
            "; ".join(at or "as trained" for at, _ in case.tests),
            case.measure,
            "; ".join(spread(list(column)) for column in zip(*figures, strict=True)),
            "; ".join(f"{figure:.4g}" for figure in reference),
            f"{median(seconds):.1f}, {max(seconds):.1f}",
        ]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
