from pathlib import Path

import click

from rrl.cli import console, options


@click.command("evaluate")
@click.argument("arguments", metavar="[POLICY]", nargs=-1, type=options.POLICY)
@options.config
@options.episodes
@options.opponent
@click.option("--states", type=options.FILE, help="Start from each state of this file.")
@click.option("--tasks", "for_tasks", is_flag=True, help="Solve the PDDL task files that follow: --tasks TASK.pddl...")
@options.search
@options.seed
@options.jobs
@options.cluster
@options.overrides
@options.as_json
def command(
    arguments: tuple[str, ...],
    config: str | None,
    episodes: int | None,
    opponent: str | None,
    states: Path | None,
    for_tasks: bool,
    search: bool,
    seed: int,
    jobs: int,
    cluster: str | None,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Measure how well a policy plays.

    POLICY is a file (default policy.pl), a run folder, random, or a name that the problem defines. Other teams play
    at random unless --opponent is given.
    """
    from rrl import api
    from rrl.report.summary import evaluation_text, search_text

    named = bool(arguments) and not (for_tasks and arguments[0].lower().endswith(".pddl"))
    policy, paths = arguments[0] if named else "policy.pl", [Path(path) for path in arguments[named:]]
    if bool(paths) != for_tasks:
        raise click.UsageError("give one POLICY, and task files only after --tasks")
    if for_tasks and (episodes or opponent or states):
        raise click.UsageError("--tasks plays each task once, so it takes no --episodes, --opponent or --states")
    problem = api.load(config, overrides, source=policy)
    if for_tasks:
        from rrl.importers.pddl.solving import summarise_attempts

        with console.progress_bar("solve") as progress:
            attempts = api.attempt_tasks(
                problem, policy, paths, search=search, seed=seed, jobs=jobs, cluster=cluster, progress=progress
            )
        summary = summarise_attempts(attempts, search)
        lines = [f"{attempt.task}: {attempt.verdict}" for attempt in attempts]
        text = "\n".join([*lines, f"search: {search_text(summary)}", f"solved {summary['solved']} of {len(paths)}"])
    else:
        with console.progress_bar("evaluate") as progress:
            summary = api.evaluate(
                problem,
                policy,
                opponent=opponent,
                episodes=episodes,
                states=states,
                search=search,
                seed=seed,
                jobs=jobs,
                cluster=cluster,
                progress=progress,
            )
        text = evaluation_text(summary, problem.can_succeed)
    console.print_result(as_json, summary, text)
