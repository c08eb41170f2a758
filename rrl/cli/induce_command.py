from collections.abc import Mapping
from pathlib import Path
from typing import Any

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
    from rrl.bias.naming import Namer
    from rrl.induction.induce import induce, load_examples
    from rrl.outputs import refuse_replacing
    from rrl.parallel.workers import available_cores
    from rrl.report.tree_text import tree_text

    refuse_replacing(output, [file, test], "these examples")
    jobs = jobs or available_cores()
    with console.progress_bar("induce") as progress:
        if _is_ace(file, config):
            from rrl.importers.ace.task import Task

            _refuse_methods(algorithm, target)
            task = Task(file, None if config is None else Path(config), overrides, console.warn)
            (tree, summary), namer = task.induce(output, test, folds, seed, jobs, progress), task.namer
        else:
            problem = console.load_problem(config, overrides, file)
            method, namer = (algorithm, target), Namer(problem.language.bias)
            problem.protect(output)  # before the work
            examples = load_examples(problem, file, *method, console.warn)
            unseen = load_examples(problem, test, *method, console.warn) if test else None
            tree, summary = induce(
                problem, examples, *method, jobs, progress, test=unseen, folds=folds, seed=seed, insisted=overrides
            )
            problem.save_policy(tree, output)
    if "warning" in summary:
        console.warn(summary["warning"])
    text = f"{tree_text(tree, namer)}\n\n{_figures(summary, output)}"
    console.print_result(as_json, {**summary, "output": str(output)}, text)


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

    if "race" in summary:
        return [*race_lines(summary["race"]), f"kept target {summary['target']}, as no other played clearly better"]
    if "no_race" in summary:
        return [f"kept target {summary['target']}; the others were not tried in play: {summary['no_race']}"]
    return []
