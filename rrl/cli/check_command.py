import sys
from pathlib import Path

import click

from rrl.cli import console, options


@click.command("check")
@options.config
@options.episodes
@click.option("--all", "list_all", is_flag=True, help="List every candidate test of the root.")
@click.option("--write-bias", type=click.Path(path_type=Path), metavar="FILE", help="Save the derived bias, to edit.")
@options.seed
@options.overrides
@options.as_json
def command(
    config: str | None,
    episodes: int | None,
    list_all: bool,
    write_bias: Path | None,
    seed: int,
    overrides: dict[str, str],
    as_json: bool,
) -> None:
    """Look for mistakes in a problem.

    It loads everything, plays some episodes, and tries every test on them. It exits with 2 if it finds an error.
    """
    from rrl import api

    findings = api.check(config, overrides, episodes=episodes, seed=seed, write_bias=write_bias)
    console.print_result(as_json, findings.as_dict(), findings.text(None) if list_all else findings.text())
    if not findings.ok:
        console.say(f"rrl: error: {findings.errors[0]}")
        sys.exit(2)
