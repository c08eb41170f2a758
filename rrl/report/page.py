"""Runs and policies as one HTML page, which needs no other file and runs no script."""

from base64 import b64encode
from collections.abc import Iterable, Sequence

from rrl.logic.priority_list import is_priority_list
from rrl.report.drawing import markup_text, tree_svg
from rrl.report.shown import ShownPolicy
from rrl.report.tree_text import tree_text
from rrl.runs.curves import curve_image, played_rounds, run_image

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 1200px; margin: 2em auto;
       padding: 0 1.5em; overflow-wrap: anywhere }
h1 { font-size: 1.6em } h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid #d1d9e0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; white-space: nowrap; padding: .25em 1.6em .25em 0; border-bottom: 1px solid #e6eaef }
p, th, summary { color: #59636e } summary { cursor: pointer; margin: .5em 0 }
img { max-width: 100% } pre, .wide { overflow-x: auto } pre { background: #f6f8fa; padding: 1em; line-height: 1.3 }
</style>"""
_READING = "Yes leads right and no leads down. A leaf has its value, and its examples in brackets."
_LIST_READING = "The first rule that some legal action meets decides. Among several such actions, chance does."


def page_html(policies: Sequence[ShownPolicy]) -> str:
    title = markup_text(", ".join(shown.name for shown in policies))
    rows = [_figures(shown) for shown in policies]
    columns = list(dict.fromkeys(name for row in rows for name in row))
    parts = [_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"]
    parts.append(_table(columns, ([row.get(name, "") for name in columns] for row in rows)))
    if runs := {shown.name: shown.metrics for shown in policies if played_rounds(shown.metrics)}:
        image = b64encode(curve_image(runs, "svg")).decode()
        parts.append("<h2>Learning curves</h2><p>From training, in which episodes explore.</p>")
        parts.append(f'<img alt="Learning curves" src="data:image/svg+xml;base64,{image}">')
    return "\n".join([*parts, *map(_section, policies), "</html>\n"])


def _figures(shown: ShownPolicy) -> dict[str, object]:
    figures: dict[str, object] = {"": shown.name, "problem": shown.problem.config.name}
    figures |= {name: shown.record[name] for name in ("algorithm", "seed") if name in shown.record}
    for last in shown.metrics[-1:]:
        figures |= {"decisions": f"{float(last['decisions']):,.0f}", "seconds": f"{float(last['seconds']):,.1f}"}
    return figures | ({"leaves": shown.tree.leaves, "depth": shown.tree.depth} if shown.tree else {})


def _section(shown: ShownPolicy) -> str:
    parts = [f"<h2>{markup_text(shown.name)}</h2>"]
    if shown.tree:
        text = markup_text(tree_text(shown.tree, shown.namer))
        reading = _LIST_READING if is_priority_list(shown.tree) else _READING
        parts.append(f"<p>{reading}</p>{tree_svg(shown.tree, shown.namer)}")
        parts.append(f"<details><summary>As text</summary><pre>{text}</pre></details>")
    else:
        parts.append("<p>This run has not finished, so it has no policy yet.</p>")
    if shown.metrics and not played_rounds(shown.metrics):
        image = b64encode(run_image(shown.name, shown.metrics)).decode()
        parts.append(f'<img alt="The regret of each list" src="data:image/png;base64,{image}">')
    if shown.report:
        parts.append(f"<pre>{markup_text(shown.report)}</pre>")
    for key in ("settings", "versions"):
        if isinstance(listed := shown.record.get(key), dict):
            parts.append(f"<details><summary>{key.title()}</summary>{_table((), listed.items())}</details>")
    return "\n".join(parts)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{markup_text(cell)}</{tag}>' for cell in cells)}</tr>" * bool(cells)

    return f'<div class="wide"><table>{line("th", heads)}{"".join(line("td", row) for row in rows)}</table></div>'
