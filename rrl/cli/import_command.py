from pathlib import Path

import click

from rrl.cli import options


@click.command("import")
@click.argument("domain", type=options.FILE)
@click.argument("tasks", type=options.FILE, nargs=-1, required=True)
@click.option("-o", "--output", type=click.Path(file_okay=False, path_type=Path), required=True, help="A new folder.")
def command(domain: Path, tasks: tuple[Path, ...], output: Path) -> None:
    """Turn a PDDL domain and its training tasks into a problem."""
    from rrl import api

    config = api.import_pddl(domain, tasks, output)
    click.echo(f"imported {len(tasks)} tasks; next: rrl train --config {config}")
