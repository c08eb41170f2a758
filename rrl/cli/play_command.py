import sys
from pathlib import Path

import click

from rrl.cli import console, options


@click.command("play")
@click.argument("policy", required=False)
@options.config
@options.opponent
@click.option("--human", is_flag=True, help="Choose the actions yourself, by number or by name.")
@click.option("--record", type=options.FILE, help="Write the decisions as examples, after those already in the file.")
@click.option("--episodes", type=options.COUNT, default=1, metavar="N", help="Episodes to play.  [default: 1]")
@click.option("--speed", type=click.FloatRange(0), help="Decisions shown a second; 0 is no waiting.")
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
    seed: int,
    overrides: dict[str, str],
) -> None:
    """Watch a policy play, or play yourself.

    POLICY is a file (default policy.pl), random, or a name that the problem defines. With --human it is your opponent,
    or in a game for one your adviser.
    """
    from rrl.cli.screen import Screen
    from rrl.learning.matches import Match, Recording

    problem = console.load_problem(config, overrides, policy or "policy.pl")
    if human and problem.world.has_teams:
        policy, opponent = None, opponent or policy
    player = problem.player(policy or ("random" if human else "policy.pl"))
    recording = Recording(problem, record) if record else None
    screen = Screen(problem, speed, animate=sys.stdout.isatty() and not human)
    try:
        for number in range(episodes):
            match = Match(problem, player, problem.opponent(opponent), seed, number, recording is not None)
            try:
                if not screen.run(match, human):
                    break
            finally:
                if recording:
                    recording.add(match.examples())
                match.close()
    finally:
        if recording:
            console.say(f"{recording.save():,} examples in {record}")
