from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import click

from rrl.cli import console, options
from rrl.errors import InputError


@click.command("induce")
@click.argument("file", metavar="EXAMPLES", type=options.FILE, default="examples.txt")
@options.config
@click.option("--algorithm", type=click.Choice(["batch", "tg"]), help="Grow from all examples at once, or as a stream.")
@click.option("--target", type=click.Choice(["q", "p", "policy"]), help="[default: whichever plays best]")
@click.option("-o", "--output", type=options.FILE, default="policy.pl", show_default=True)
@click.option("--test", type=options.FILE, help="Also report the error on the examples in this file.")
@click.option("--folds", type=click.IntRange(2), metavar="N", help="Also report the error by N-fold cross-validation.")
@options.seed
@options.jobs
@options.overrides
@options.as_json
def command(
    file: Path,
    config: str | None,
    algorithm: Literal["batch", "tg"] | None,
    target: Literal["q", "p", "policy"] | None,
    output: Path,
    test: Path | None,
    folds: int | None,
    seed: int,
    jobs: int,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Learn a tree from examples, print it, and write it as a policy.

    EXAMPLES is a file from rrl generate, or ACE's NAME.kb with NAME.s and NAME.bg beside it.
    """
    from rrl import api

    with console.progress_bar("induce") as progress:
        shared: dict[str, Any] = {
            "output": output,
            "test": test,
            "folds": folds,
            "seed": seed,
            "jobs": jobs,
            "progress": progress,
        }
        if _is_ace(file, config):
            _refuse_methods(algorithm, target)
            tree, figures = api.induce_ace(file, overrides, config=config, **shared)
        else:
            problem = api.load(config, overrides, source=file)
            policy = api.induce(problem, file, algorithm=algorithm, target=target, **shared)
            tree, figures = "" if as_json else str(policy), dict(policy.summary)
    console.print_result(as_json, {**figures, "output": str(output)}, f"{tree}\n\n{_figures(figures, output)}")


def _is_ace(file: Path, config: str | None) -> bool:
    from rrl.config.origin import read_origin

    if config is not None:
        return Path(config).suffix.lower() == ".s"
    return file.suffix.lower() == ".kb" and read_origin(file) is None


def _refuse_methods(algorithm: str | None, target: str | None) -> None:
    for flag, value in (("--target", target), ("--algorithm", None if algorithm == "batch" else algorithm)):
        if value:
            raise InputError(f"{flag} {value} does not apply to ACE files, whose .s file says what to learn")


def _figures(summary: Mapping[str, Any], output: Path) -> str:
    measure = "rmse" if "rmse" in summary else "accuracy"
    size = f"{summary['examples']:,} examples, leaves {summary['leaves']}, depth {summary['depth']}"
    lines = [*_choice(summary), f"{size}, {measure} {summary[measure]:.4g}, in {output}"]
    if "test_examples" in summary:
        lines.append(f"{summary['test_examples']:,} test examples: {measure} {summary[f'test_{measure}']:.4g}")
    if "folds" in summary:
        figure, error = summary[f"cv_{measure}"], summary["cv_standard_error"]
        lines.append(f"{summary['folds']} folds: {measure} {figure:.4g}, standard error {error:.2g}")
    return "\n".join(lines)


def _choice(summary: Mapping[str, Any]) -> list[str]:
    """How the target was chosen, if there was a choice."""
    from rrl.report.summary import race_lines

    if "max_leaves" in summary:
        kept = f"kept target {summary['target']} with at most {summary['max_leaves']} leaves"
        return [*race_lines(summary["race"]), f"{kept}, as no whole tree played better than random"]
    if summary.get("target") == "list":
        return [*race_lines(summary["race"]), f"kept the list of {summary['leaves']} rules, as no tree played better"]
    if "race" in summary:
        return [*race_lines(summary["race"]), f"kept target {summary['target']}, as no other played clearly better"]
    if "no_race" in summary:
        return [f"kept target {summary['target']}; the others were not tried in play: {summary['no_race']}"]
    return []
