import shlex
from pathlib import Path

import click


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--teams", is_flag=True, help="A game for two teams, instead of a task for one agent.")
def command(folder: Path, teams: bool) -> None:
    """Write a small problem to start your own from."""
    from rrl import api

    config = shlex.quote(str(api.new(folder, teams=teams)))
    click.echo(
        f"wrote the rules (problem.pl), the config and an optional bias in {folder}; next:\n"
        f"  rrl check --config {config}\n  rrl train --config {config}"
    )
