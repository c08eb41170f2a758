from pathlib import Path

import click

from rrl.cli import console, options


@click.command("induce")
@click.argument("file", metavar="EXAMPLES", type=options.FILE, default="examples.txt")
@options.config
@click.option("--algorithm", type=click.Choice(["batch", "tg"]), help="Grow from all examples at once, or as a stream.")
@click.option("--target", type=click.Choice(["q", "p", "policy"]), help="[default: q, or policy for teams]")
@click.option("-o", "--output", type=options.FILE, default="policy.pl", show_default=True)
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
    seed: int,
    jobs: int | None,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Learn a tree from examples, print it, and write it as a policy."""
    from rrl.learning.induce import induce, load_examples
    from rrl.learning.workers import available_cores
    from rrl.logic.naming import Namer
    from rrl.report.tree_text import tree_text

    problem = console.load_problem(config, overrides, file)
    examples = load_examples(problem, file, algorithm, target, console.warn)
    with console.progress_bar("induce") as progress:
        tree, summary = induce(problem, examples, algorithm, target, jobs or available_cores(), progress)
    problem.save_policy(tree, output)
    figures = ", ".join(
        f"{name} {summary[name]:.4g}" for name in ("leaves", "depth", "rmse", "accuracy") if name in summary
    )
    text = (
        f"{tree_text(tree, Namer(problem.language.bias))}\n\n{summary['examples']:,} examples, {figures}, in {output}"
    )
    console.print_result(as_json, {**summary, "output": str(output)}, text)
