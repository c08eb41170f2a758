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
    seed: int,
    jobs: int | None,
    cluster: str | None,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Measure how well a policy plays.

    POLICY is a file (default policy.pl), a run folder, random, or a name that the problem defines. Other teams play
    at random unless --opponent is given.
    """
    from rrl.experience.evaluate import evaluate
    from rrl.induction.settings_read import refuse_idle_exploration
    from rrl.report.summary import evaluation_text

    named = bool(arguments) and not (for_tasks and arguments[0].lower().endswith(".pddl"))
    policy, paths = arguments[0] if named else "policy.pl", [Path(path) for path in arguments[named:]]
    if bool(paths) != for_tasks:
        raise click.UsageError("give one POLICY, and task files only after --tasks")
    if for_tasks and (episodes or opponent or states):
        raise click.UsageError("--tasks plays each task once, so it takes no --episodes, --opponent or --states")
    problem = console.load_problem(config, overrides, policy)
    refuse_idle_exploration(problem, overrides, "greedy")
    if for_tasks:
        from rrl.importers.pddl.solving import Tasks, summarise_attempts

        tasks = Tasks(problem, paths)
        with console.workers_for(tasks.problem, jobs, cluster) as workers, console.progress_bar("solve") as progress:
            attempts = tasks.solve(workers, policy, seed, progress)
        summary = summarise_attempts(attempts)
        lines = [f"{attempt.task}: {attempt.verdict}" for attempt in attempts]
        return console.print_result(
            as_json, summary, "\n".join([*lines, f"solved {summary['solved']} of {len(paths)}"])
        )
    starts = problem.read_states(states) if states else ()
    with console.workers_for(problem, jobs, cluster) as workers, console.progress_bar("evaluate") as progress:
        summary = evaluate(workers, policy, opponent, episodes, starts, seed, progress)
    if "warning" in summary:
        console.warn(summary["warning"])
    console.print_result(as_json, summary, evaluation_text(summary))
