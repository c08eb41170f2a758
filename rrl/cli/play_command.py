from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rrl.cli import console, options
from rrl.errors import RrlError

if TYPE_CHECKING:
    from rrl.problem.problem import Problem


@click.command("play")
@click.argument("policy", required=False, type=options.POLICY)
@options.config
@options.opponent
@click.option("--human", is_flag=True, help="Choose the actions yourself, by number or by name.")
@click.option("--record", type=options.FILE, help="Write the decisions as examples, after those already in the file.")
@click.option("--episodes", type=options.COUNT, default=1, metavar="N", help="Episodes to play.  [default: 1]")
@click.option("--speed", type=click.FloatRange(0), help="Decisions shown a second; 0 is no waiting.")
@click.option("--task", type=options.FILE, help="Solve this PDDL task, and print the plan.")
@click.option("--plan", type=options.FILE, help="With --task, write the plan here instead.")
@options.seed
@options.overrides
def command(
    policy: str | None,
    config: str | None,
    opponent: str | None,
    human: bool,
    record: Path | None,
    episodes: int,
    speed: float | None,
    task: Path | None,
    plan: Path | None,
    seed: int,
    overrides: dict[str, str],
) -> None:
    """Watch a policy play, or play yourself.

    POLICY is a file (default policy.pl), a run folder, random, or a name that the problem defines. With --human it is
    your opponent, or in a game for one your adviser.
    """
    from rrl.cli.screen import open_screen
    from rrl.experience.recording import Recording
    from rrl.experience.stepping import SteppedEpisode
    from rrl.induction.settings_read import refuse_idle_exploration

    if (plan and not task) or (task and (human or record or opponent)):
        raise click.UsageError("--plan needs --task, which takes no --human, --record or --opponent")
    problem = console.load_problem(config, overrides, policy or "policy.pl")
    refuse_idle_exploration(problem, overrides, "greedy")
    if task:
        return _solve(problem, policy or "policy.pl", task, plan, seed)
    if human and problem.world.has_teams:
        policy, opponent = None, opponent or policy
    player = problem.player(policy or ("random" if human else "policy.pl"))
    rival, screen = problem.opponent(opponent), open_screen(problem, speed, human)
    recording = Recording(problem, record) if record else None
    try:
        for number in range(episodes):
            with closing(SteppedEpisode(problem, player, rival, seed, number, recording)) as match:
                if not screen.run(match):
                    break
    finally:
        if recording:
            count = recording.close()
            console.say(f"{count:,} {'example' if count == 1 else 'examples'} in {record}")


def _solve(problem: Problem, policy: str, task: Path, plan: Path | None, seed: int) -> None:
    from rrl.importers.pddl.solving import Tasks
    from rrl.outputs import refuse_replacing, write_output

    tasks = Tasks(problem, [task])
    with console.workers_for(tasks.problem, 1) as workers:
        [attempt] = tasks.solve(workers, policy, seed)
    if attempt.plan is None:
        raise RrlError(f"{task}: {attempt.verdict}; train longer, or add a test that tells the actions apart")
    if plan:
        problem.protect(plan)
        refuse_replacing(plan, [task], "this task")
        write_output(plan, attempt.plan.text)
    click.echo(f"{attempt.verdict}, in {plan}\n" if plan else attempt.plan.text, nl=False)
