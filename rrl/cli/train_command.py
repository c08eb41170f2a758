import shlex
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click

from rrl.cli import console, options
from rrl.cli.interrupts import before_forced_exit
from rrl.errors import InputError
from rrl.learners.registry import ALGORITHMS


@click.command("train")
@options.config
@click.option("--algorithm", type=click.Choice(list(ALGORITHMS)), help="[default: auto, which chooses]")
@click.option("--steps", type=options.COUNT, metavar="N", help="The budget: every decision of every team counts.")
@click.option("--from", "start", metavar="POLICY", help="Start from a policy, a named script or recorded play.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="The run folder.  [default: runs/NAME]")
@click.option("--resume", is_flag=True, help="Go on from the folder's last checkpoint, or with more --steps.")
@click.option("--overwrite", is_flag=True, help="Replace the run that is in the folder.")
@click.option("--seed", type=int, help="The same seed gives the same result.  [default: 0]")
@options.jobs
@options.cluster
@options.overrides
@options.as_json
def command(
    config: str | None,
    algorithm: str | None,
    steps: int | None,
    start: str | None,
    out: Path | None,
    resume: bool,
    overwrite: bool,
    seed: int | None,
    jobs: int,
    cluster: str | None,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Learn a policy, write it to DIR/policy.pl, and say how well it does."""
    from rrl import api
    from rrl.logic.priority_list import is_priority_list
    from rrl.report.run_report import report_text
    from rrl.runs.folder import RunFolder, default_folder

    if resume and overwrite:
        raise click.UsageError("give --resume or --overwrite, not both")
    started = RunFolder(out).config if resume and out and config is None else None
    if started and not started.is_file():
        raise InputError("there is no run to resume in it; to start one, give --config", out)
    problem = api.load(config, overrides, source=started)
    name = problem.config.path.stem if problem.config.path else "run"
    with nullcontext(out) if out else default_folder(name, resume or overwrite) as out:
        hint = partial(console.say, f"to go on: rrl train --resume --out {shlex.quote(str(out))}")
        try:
            with before_forced_exit(hint), console.progress_bar("train") as progress:
                policy = api.train(
                    problem,
                    out,
                    algorithm=algorithm,
                    steps=steps,
                    start=start,
                    resume=resume,
                    overwrite=overwrite,
                    seed=seed,
                    jobs=jobs,
                    cluster=cluster,
                    progress=progress,
                )
        except KeyboardInterrupt:
            hint()
            raise
    summary = policy.summary
    parts = "leaf" if summary["leaves"] == 1 else "rules" if is_priority_list(policy.tree) else "leaves"
    decisions = "1 decision" if summary["decisions"] == 1 else f"{summary['decisions']:,} decisions"
    figures = f"{summary['leaves']} {parts} from {decisions}"
    console.print_result(
        as_json, summary, f"{policy}\n\n{report_text(summary['report'])}\n{figures}, in {summary['policy']}"
    )
