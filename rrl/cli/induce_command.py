from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from rrl.cli import console, options


@click.command("induce")
@click.argument("file", metavar="EXAMPLES", type=options.FILE, default="examples.txt")
@options.config
@click.option("--algorithm", type=click.Choice(["batch", "tg"]), help="Grow from all examples at once, or as a stream.")
@click.option("--target", type=click.Choice(["q", "p", "policy"]), help="[default: q, or policy for teams]")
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
    algorithm: str | None,
    target: str | None,
    output: Path,
    test: Path | None,
    folds: int | None,
    seed: int,
    jobs: int | None,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Learn a tree from examples, print it, and write it as a policy.

    EXAMPLES is a file from rrl generate, or ACE's NAME.kb with NAME.s and NAME.bg beside it.
    """
    from rrl.learning.induce import induce_file
    from rrl.learning.workers import available_cores
    from rrl.report.tree_text import tree_text

    with console.progress_bar("induce") as progress:
        tree, summary, namer = induce_file(
            file,
            config,
            overrides,
            algorithm=algorithm,
            target=target,
            output=output,
            test=test,
            folds=folds,
            seed=seed,
            jobs=jobs or available_cores(),
            progress=progress,
            warn=console.warn,
            load_problem=console.load_problem,
        )
    text = f"{tree_text(tree, namer)}\n\n{_figures(summary, output)}"
    console.print_result(as_json, {**summary, "output": str(output)}, text)


def _figures(summary: Mapping[str, Any], output: Path) -> str:
    measure = "rmse" if "rmse" in summary else "accuracy"
    size = f"{summary['examples']:,} examples, leaves {summary['leaves']}, depth {summary['depth']}"
    lines = [f"{size}, {measure} {summary[measure]:.4g}, in {output}"]
    if "test_examples" in summary:
        lines.append(f"{summary['test_examples']:,} test examples: {measure} {summary[f'test_{measure}']:.4g}")
    if "folds" in summary:
        figure, error = summary[f"cv_{measure}"], summary["cv_standard_error"]
        lines.append(f"{summary['folds']} folds: {measure} {figure:.4g}, standard error {error:.2g}")
    return "\n".join(lines)
