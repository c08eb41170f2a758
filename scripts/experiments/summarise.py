"""Prints an experiment's results as a table of means and ranges over seeds, and plots them.

Usage: summarise.py RESULTS.jsonl PLOT.png X-LABEL MEASURE...
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

Series = dict[str, dict[int | None, list[dict[str, float]]]]  # the runs, by series and x


def read_series(path: Path) -> Series:
    series: Series = {}
    for row in map(json.loads, path.read_text().splitlines()):
        series.setdefault(row["series"], {}).setdefault(row["x"], []).append(row["made"] | row["measured"])
    return series


def spread(runs: list[dict[str, float]], measure: str) -> tuple[float, float, float]:
    values = [run[measure] for run in runs]
    return fmean(values), min(values), max(values)


def print_table(series: Series, label: str, measures: list[str]) -> None:
    print("|", " | ".join(["series", label, *measures]), "|\n|" + "---|" * (len(measures) + 2))
    for name, points in series.items():
        for x, runs in points.items():
            cells = ["{:.2f} ({:.2f} to {:.2f})".format(*spread(runs, measure)) for measure in measures]
            print("|", " | ".join([name, str(x or ""), *cells]), "|")


def plot(series: Series, label: str, measures: list[str]) -> Figure:
    figure = Figure(figsize=(3.8 * len(measures) + 1.8, 3), layout="constrained")
    ticks = sorted({x for points in series.values() for x in points if x})
    for axes, measure in zip(figure.subplots(1, len(measures), squeeze=False)[0], measures, strict=True):
        for number, (name, points) in enumerate(series.items()):
            means, lows, highs = zip(*(spread(runs, measure) for runs in points.values()), strict=True)
            if xs := [x for x in points if x]:
                axes.plot(xs, means, f"C{number}o-", label=name)
                axes.fill_between(xs, lows, highs, color=f"C{number}", alpha=0.12, linewidth=0)
            else:
                axes.axhline(means[0], color=f"C{number}", linestyle="--", label=name)
        axes.set(xlabel=label, title=measure.replace("_", " "), xscale="log")
        axes.set_xticks(ticks, [f"{x:,}" for x in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


if __name__ == "__main__":
    results, image, x_label, *wanted = sys.argv[1:]
    found = read_series(Path(results))
    print_table(found, x_label, wanted)
    plot(found, x_label, wanted).savefig(image, dpi=100)
