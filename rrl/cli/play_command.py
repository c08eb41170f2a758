from contextlib import closing
from itertools import islice
from pathlib import Path

import click

from rrl.cli import options
from rrl.errors import RrlError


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
@options.search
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
    search: bool,
    seed: int,
    overrides: dict[str, str],
) -> None:
    """Watch a policy play, or play yourself.

    POLICY is a file (default policy.pl), a run folder, random, or a name that the problem defines. With --human it is
    your opponent, or in a game for one your adviser.
    """
    from rrl import api
    from rrl.cli.screen import open_screen

    if (plan and not task) or (task and (human or record or opponent)):
        raise click.UsageError("--plan needs --task, which takes no --human, --record or --opponent")
    if search and human:
        raise click.UsageError("--search plays for you, so it takes no --human")
    problem = api.load(config, overrides, source=policy or "policy.pl")
    if task:
        [attempt] = api.attempt_tasks(problem, policy or "policy.pl", [task], plan=plan, search=search, seed=seed)
        if attempt.plan is None:
            remedies = "give --search, " * (not search) + "train longer, or add a test that tells the actions apart"
            raise RrlError(f"{task}: {attempt.verdict}; {remedies}")
        return click.echo(f"{attempt.verdict}, in {plan}\n" if plan else attempt.plan.text, nl=False)
    if human and problem.world.has_teams:
        policy, opponent = None, opponent or policy
    policy, screen = policy or ("random" if human else "policy.pl"), open_screen(problem, speed, human)
    with closing(api.stepped_episodes(problem, policy, opponent, record, seed, search)) as series:
        for stepped in islice(series, episodes):
            if not screen.run(stepped):
                break
