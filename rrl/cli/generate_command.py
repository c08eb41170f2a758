from pathlib import Path

import click

from rrl.cli import console, options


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
    jobs: int | None,
    cluster: str | None,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Play episodes, and write their decisions as examples."""
    from rrl.experience.diagnosis import explain_examples
    from rrl.experience.generate import generate
    from rrl.induction.settings_read import refuse_idle_exploration
    from rrl.outputs import refuse_replacing

    problem = console.load_problem(config, overrides, None if policy == "random" else policy)
    refuse_idle_exploration(problem, overrides, "random" if policy == "random" else None)
    problem.protect(output)  # before the work
    refuse_replacing(output, map(problem.policy_path, filter(None, (policy, opponent))), "this policy")
    with console.workers_for(problem, jobs, cluster) as workers, console.progress_bar("generate") as progress:
        outcomes, examples = generate(workers, policy, opponent, episodes, seed, progress)
    count, steps = problem.save_examples(examples, output), sum(outcome.steps for outcome in outcomes)
    if why := explain_examples(problem, examples):
        console.warn(why)
    summary = {"episodes": len(outcomes), "decisions": steps, "examples": count, "output": str(output)}
    console.print_result(as_json, summary, f"{count:,} examples from {len(outcomes):,} episodes, in {output}")
