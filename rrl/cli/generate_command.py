from pathlib import Path

import click

from rrl.cli import console, options
from rrl.job import current_job


@click.command("generate")
@options.config
@options.episodes
@click.option(
    "--policy",
    type=options.POLICY,
    metavar="POLICY",
    default="random",
    help="Who plays, with the config's exploration.  [default: random]",
)
@options.opponent
@click.option("-o", "--output", type=options.FILE, default="examples.txt", show_default=True)
@options.seed
@options.jobs
@options.cluster
@options.overrides
@options.as_json
def command(
    config: str | None,
    episodes: int | None,
    policy: str,
    opponent: str | None,
    output: Path,
    seed: int,
    jobs: int,
    cluster: str | None,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Play episodes, and write their decisions as examples."""
    from rrl import api

    problem = api.load(config, overrides, source=None if policy == "random" else policy)
    with console.progress_bar("generate") as progress:
        api.generate(
            problem,
            policy,
            opponent=opponent,
            episodes=episodes,
            output=output,
            seed=seed,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
        )
    summary = {**current_job().figures, "output": str(output)}
    console.print_result(
        as_json, summary, "{examples:,} examples from {episodes:,} episodes, in {output}".format(**summary)
    )
