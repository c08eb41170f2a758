"""The report at the end of a run, as a few lines of text."""

from collections.abc import Iterator, Mapping
from typing import Any

from rrl.induction.diagnosis import shortened
from rrl.report.summary import figure_text

_COLUMNS = {
    "episodes": "episodes",
    "success_rate": "success",
    "loss_rate": "lost",
    "optimal_rate": "optimal",
    "mean_score": "score",
    "mean_return": "return",
    "mean_steps": "steps",
}
_SHOWN_FACTS = 24


def report_text(report: Mapping[str, Any]) -> str:
    lines = [f"route: {_route(report)}", *_table(report), *_proof(report)]
    if "policy" not in report["players"]:
        lines.insert(1, "no episode of the policy ended soon enough for this report; rrl evaluate measures it")
    if report["warning"]:
        lines.append(f"poor: {report['warning']}")
    return "\n".join([*lines, *_causes(report)])


def _route(report: Mapping[str, Any]) -> str:
    match report["route"]:
        case "exact":
            route = f"an exact teacher, over {report['states']:,} states"
        case "smaller":
            route = f"an exact teacher at {_values(report['parameters'])}, since the configured starts are too large"
        case "search":
            route = f"a teacher that found the goal by search, from {report['solved']:,} starts"
        case "given":
            return "nothing beat the policy that the run went on from"
        case "gradient" if "obstacle" in report:
            return f"the gradient learner, since {report['obstacle'] or 'no other teacher was enough'}"
        case algorithm:
            return f"the algorithm {algorithm}"
    return f"{route}; the gradient learner did no better" if report["boosted"] else route


def _values(parameters: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in parameters.items())


def _table(report: Mapping[str, Any]) -> Iterator[str]:
    rows = [*report["players"].items(), *report["named"].items()]
    rows += [(f"policy at {_values(one['parameters'])}", one) for one in report["larger"]]
    names = [name for name in _COLUMNS if any(name in figures for _, figures in rows)]
    if "opponent" not in report and not any(figures.get("success_rate") for _, figures in rows[1:]):
        names = [name for name in names if name != "success_rate" or rows[0][1].get(name) or report["poor"]]
    cells = [[f"against {report['opponent']}" if "opponent" in report else "", *map(_COLUMNS.get, names)]]
    for label, figures in rows:
        blank = {"episodes": "computed"}
        cells.append(
            [label, *(figure_text(one, figures[one]) if one in figures else blank.get(one, "") for one in names)]
        )
    widths = [max(len(str(cell)) for cell in column) for column in zip(*cells, strict=True)]
    for label, *figures in cells if rows else ():
        yield f"{label:<{widths[0]}}" + "".join(
            f"{cell:>{width + 3}}" for cell, width in zip(figures, widths[1:], strict=True)
        )


def _proof(report: Mapping[str, Any]) -> Iterator[str]:
    proof = report.get("optimal_on")
    if not proof:
        regret = f"; its regret is {report['regret']:.2g} of random play's" if report.get("regret") else ""
        yield f"not proved optimal{regret}"
        return
    count = f"{proof['starts']:,} {'start' if proof['starts'] == 1 else 'starts'}"
    where = "the one start that the problem drew" if proof["starts"] == 1 else f"all {count} that the problem drew"
    if proof["share"] < 1:
        where = f"{count} of size {proof['largest']:,} or less, {proof['share']:.0%} of those drawn"
    senses = {
        "by minimax": proof["minimax"],
        f"at a discount of {proof['discount']}": proof["discount"] is not None,
        "in the long run": proof["long_run"] and proof["discount"] is None,
        "with chances estimated from samples": not proof["proved"],
    }
    yield ", ".join([f"{'proved ' * proof['proved']}optimal on {where}", *(text for text in senses if senses[text])])


def _causes(report: Mapping[str, Any]) -> Iterator[str]:
    if situations := report.get("look_alikes"):
        is_pair = len(situations) > 1
        yield (
            "no test tells apart these two situations, which need opposite choices:"
            if is_pair
            else "no test tells apart these two actions:"
        )
        shared = set.intersection(*(set(one["facts"]) for one in situations))
        for one in situations:
            facts = ", ".join(shortened(one["facts"], shared, _SHOWN_FACTS))
            yield f"  {one['better']} is better than {one['worse']} in {facts}"
        yield "add a test for what differs to the bias"
    elif report["poor"] and report["route"] != "exact":
        yield "try more --steps, smaller starts or further tests in the bias; rrl play shows where it goes wrong"
