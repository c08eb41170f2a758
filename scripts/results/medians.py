"""Print a table with the median and the range over seeds of each series: medians.py RESULTS.jsonl MEASURE..."""

import json
import statistics
import sys
from pathlib import Path


def main() -> None:
    path, *measures = sys.argv[1:]
    series: dict[str, list[dict[str, float]]] = {}
    for run in map(json.loads, Path(path).read_text().splitlines()):
        series.setdefault(run["series"], []).append(run["made"] | run["measured"])
    print("| | seeds | " + " | ".join(measures) + " |\n" + "|---" * (len(measures) + 2) + "|")
    for name, runs in series.items():
        columns = [[run[measure] for run in runs if measure in run] for measure in measures]
        cells = [f"{statistics.median(one):.4g} ({min(one):.4g} to {max(one):.4g})" if one else "" for one in columns]
        print(f"| {name} | {len(runs)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
