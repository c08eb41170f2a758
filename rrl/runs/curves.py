"""Learning curves, from the metrics of runs."""

import io
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PANELS = {
    "success_rate": "success rate",
    "mean_score": "score",
    "mean_return": "return",
    "mean_steps": "steps an episode",
    "step_reward": "reward a step",
}
_COMPUTED_PHASES = ("solve", "rules", "check")
_MOST_POINTS = 80  # more rounds than this are averaged in groups

Rows = Sequence[Mapping[str, str]]


def run_image(name: str, rows: Rows) -> bytes:
    """A run's learning curves. One that only imitated a search has none, so it gets the regret of each list."""
    if played_rounds(rows):
        return curve_image({name: rows})
    from PIL import Image, ImageDraw, ImageFont  # Matplotlib takes as long to load as such a run takes

    lists = {f"{row.get('leaves')} rules": float(row["regret"]) for row in rows if row.get("regret")}
    bars, font = {"random play": 1.0, **lists}, ImageFont.load_default(15)
    picture = Image.new("RGB", (550, 60 + 30 * len(bars)), "white")
    drawing = ImageDraw.Draw(picture)
    drawing.text((20, 14), "regret, as a share of random play's", "black", font)
    for place, (label, regret) in enumerate(bars.items()):
        middle, end = 62 + 30 * place, 125 + 340 * min(abs(regret), 1)
        drawing.text((115, middle), label, "black", font, "rm")
        drawing.rectangle((125, middle - 10, end, middle + 10), "#1f77b4")
        drawing.text((end + 8, middle), f"{regret:.2g}", "black", font, "lm")
    image = io.BytesIO()
    picture.save(image, "png")
    return image.getvalue()


def played_rounds(rows: Rows) -> Rows:
    """Those that come from episodes, and not from a teacher's graph of states."""
    return [row for row in rows if row.get("phase") not in _COMPUTED_PHASES]


def curve_image(runs: Mapping[str, Rows], kind: str = "png") -> bytes:
    """A panel for each measure that varies. Rounds after the first phase, such as a race, are dots."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

    runs = {name: played_rounds(rows) for name, rows in runs.items()}
    panels = _panels([row for rows in runs.values() for row in rows])
    figure = Figure(figsize=(max(3.6 * len(panels), 5), 3.1), layout="constrained")
    grid = figure.subplots(1, len(panels), squeeze=False, gridspec_kw={"wspace": 0.08})
    for axes, name in zip(grid[0], panels, strict=True):
        for number, rows in enumerate(runs.values()):
            _plot(axes, rows, name, f"C{number % 10}")
        axes.set(xlabel="decisions", title=_PANELS[name], xlim=(0, None))
        axes.xaxis.set(major_formatter=EngFormatter(sep=""), major_locator=MaxNLocator(5, integer=True))
        if name == "success_rate":
            axes.set_ylim(-0.03, 1.03)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    keys = {name: Line2D([], [], color=f"C{number % 10}") for number, name in enumerate(runs)}
    later = dict.fromkeys(row["phase"] for rows in runs.values() for row in rows if not _is_first_phase(row, rows))
    if later:
        keys[f"{' and '.join(later)} rounds"] = Line2D([], [], color="grey", marker=".", linestyle="")
    if len(keys) > 1:
        legend = figure.legend(keys.values(), keys, loc="outside lower center", ncols=min(len(keys), 4), frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)
    image = io.BytesIO()
    with rc_context({"svg.hashsalt": "rrl", "svg.fonttype": "none"}):  # the same runs give the same bytes
        figure.savefig(image, format=kind, dpi=110, metadata={"Date": None})
    return image.getvalue()


def _panels(rows: Rows) -> list[str]:
    """The measures that vary, without those that repeat another, as a return of 0 or 1 repeats the success rate."""
    columns: dict[tuple[str | None, ...], str] = {}
    gaps = sum(bool(row.get("step_reward")) and not row.get("mean_return") for row in rows) > len(rows) / 3
    # Where episodes often outlast a round, only the reward of a step is known in all rounds.
    for name in ["step_reward", *_PANELS] if gaps else [name for name in _PANELS if name != "step_reward"]:
        column = tuple(row.get(name) or None for row in rows)
        if len(set(column) - {None}) > 1:
            columns.setdefault(column, name)
    return list(columns.values())[:3] or ["step_reward" if gaps else "mean_return"]


def _is_first_phase(row: Mapping[str, str], rows: Rows) -> bool:
    return row.get("phase") == rows[0].get("phase")


def _plot(axes: Axes, rows: Rows, name: str, colour: str) -> None:
    for first in (True, False):
        own = [row for row in rows if row.get(name) and _is_first_phase(row, rows) == first]
        size = len(own) // (_MOST_POINTS + 1) + 1
        groups = [own[start : start + size] for start in range(0, len(own), size)]
        xs, ys = ([fmean(float(row[key]) for row in group) for group in groups] for key in ("decisions", name))
        axes.plot(xs, ys, "-" if first and len(xs) > 1 else ".", color=colour)
