"""An evaluation, and a race between trees, as small tables."""

from collections.abc import Mapping
from typing import Any


def evaluation_text(summary: dict[str, Any], can_succeed: bool) -> str:
    is_telling = "win_rate" not in summary and (can_succeed or summary.get("success_rate"))
    hidden = {"ends", "warning", "search", "searched", "solved_by_search", *["success_rate"] * (not is_telling)}
    lines = []
    for name, value in summary.items():
        if name in hidden or name.endswith("_ci"):
            continue
        # One episode says nothing of how much a mean varies.
        bounds = summary.get(f"{name}_ci", ()) if summary["episodes"] > 1 or name.endswith("_rate") else ()
        interval = " to ".join(figure_text(name, bound) for bound in bounds)
        lines.append(
            f"{name.replace('_', ' '):<14}{figure_text(name, value):>12}"
            + (f"   (95%: {interval})" if interval else "")
        )
    ends = ", ".join(f"{end} {count:,}" for end, count in summary["ends"].items())
    lines.append(f"{'ended by':<14}{ends}")
    return "\n".join([*lines, *[f"{'search':<14}{search_text(summary)}"] * summary["search"]])


def search_text(summary: Mapping[str, Any]) -> str:
    if not summary["search"] or not summary["searched"]:
        return "not needed" if summary["search"] else "not used"
    return f"solved {summary['solved_by_search']:,} of the {summary['searched']:,} that the policy alone did not"


def race_lines(race: Mapping[str, Mapping[str, float]]) -> list[str]:
    """A heading, and a line for each player."""
    names = [name for name in next(iter(race.values())) if all(name in figures for figures in race.values())]
    if not any(figures.get("success_rate") for figures in race.values()):  # as where there is no goal
        names = [name for name in names if name != "success_rate"]
    rows = {"race": [name.replace("_", " ") for name in names]}
    rows |= {player: [figure_text(name, figures[name]) for name in names] for player, figures in race.items()}
    width = max(map(len, rows))
    return [f"{label:<{width}}" + "".join(f" {cell:>13}" for cell in cells) for label, cells in rows.items()]


def figure_text(name: str, value: float) -> str:
    if name.endswith("_rate"):
        return f"{value:.3%}" if 0 < min(value, 1 - value) < 0.0005 else f"{value:.1%}"  # one failure is not 100.0%
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.2f}" if not value or 0.1 <= abs(value) < 1e15 else f"{value:.3g}"
