"""Learning curves, from the metrics of runs."""

import io
from collections.abc import Mapping, Sequence

_PANELS = {"success_rate": "success rate", "mean_return": "return", "mean_score": "score", "mean_steps": "steps"}

Rows = Sequence[Mapping[str, str]]


def curve_image(runs: Mapping[str, Rows], kind: str = "png") -> bytes:
    """A panel for each measure that varies. Rounds after the first phase, such as a race, are dots."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter

    varied = [
        name for name in _PANELS if len({row.get(name) or None for rows in runs.values() for row in rows} - {None}) > 1
    ]
    panels = varied[:3] or ["mean_return"]
    figure = Figure(figsize=(3.6 * len(panels), 2.9), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for number, rows in enumerate(runs.values()):
            points = [row for row in rows if row.get(name)]
            for first, style in ((True, "-"), (False, ".")):
                own = [row for row in points if (row.get("phase") == rows[0].get("phase")) == first]
                axes.plot(
                    [float(row["decisions"]) for row in own],
                    [float(row[name]) for row in own],
                    f"C{number % 10}{style}",
                )
        axes.set(xlabel="decisions", title=_PANELS[name])
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    if len(runs) > 1:
        legend = figure.legend(axes.lines[::2], list(runs), loc="outside lower center", ncols=min(len(runs), 4))
        for text in legend.get_texts():
            text.set_parse_math(False)
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=110)
    return image.getvalue()
