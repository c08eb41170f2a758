from pathlib import Path

import click

from rrl.cli import console, options


@click.command("evaluate")
@click.argument("policy", default="policy.pl")
@options.config
@options.episodes
@options.opponent
@click.option("--states", type=options.FILE, help="Start from each state of this file.")
@options.seed
@options.jobs
@options.cluster
@options.overrides
@options.as_json
def command(
    policy: str,
    config: str | None,
    episodes: int | None,
    opponent: str | None,
    states: Path | None,
    seed: int,
    jobs: int | None,
    cluster: str | None,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Measure how well a policy plays.

    POLICY is a file (default policy.pl), random, or a name that the problem defines. Other teams play at random
    unless --opponent is given.
    """
    from rrl.learning.evaluate import evaluate
    from rrl.report.summary import evaluation_text

    problem = console.load_problem(config, overrides, policy)
    starts = problem.world.read_states(states) if states else ()
    with console.workers_for(problem, jobs, cluster) as workers, console.progress_bar("evaluate") as progress:
        summary = evaluate(workers, policy, opponent, episodes, starts, seed, progress)
    console.print_result(as_json, summary, evaluation_text(summary))
