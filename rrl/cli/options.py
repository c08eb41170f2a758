"""The options that several commands share."""

import os
from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)
POLICY = click.Path(readable=False)  # or a name; as a path, the shell completes it
COUNT = click.IntRange(1, 2_000_000_000)


def _pairs(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"expected section.key=value, not {text!r}")
    return {key.strip(): value for key, _, value in (text.partition("=") for text in given)}


def _quiet_cluster(ctx: click.Context, parameter: click.Parameter, address: str | None) -> str | None:
    if address is not None:
        import logging

        logging.getLogger("distributed.client").disabled = True  # it logs tracebacks of faults that we report
    return address


def _complete_config(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from glob import escape, glob

    from rrl.config.places import bundled_configs

    found = [*glob(f"{escape(start)}*.cfg"), *glob(f"{escape(start)}*/"), *bundled_configs()]
    return [name for name in found if name.startswith(start)]


config = click.option(
    "--config", metavar="CFG", shell_complete=_complete_config, help="A config file, or the name of a bundled one."
)
overrides = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="SECTION.KEY=VALUE",
    callback=_pairs,
    help="Change a setting; repeatable.",
)
seed = click.option("--seed", type=int, default=0, help="The same seed gives the same result.  [default: 0]")
jobs = click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    default=lambda: min(os.process_cpu_count() or 1, 256),
    help="Cores to use; results do not depend on it.  [default: all]",
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", callback=_quiet_cluster, help="Play episodes on the Dask scheduler at this address."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
opponent = click.option("--opponent", type=POLICY, metavar="POLICY", help="Who plays the other teams.")
episodes = click.option("--episodes", type=COUNT, metavar="N", help="Episodes to play.")
search = click.option("--search", is_flag=True, help="Where the policy alone fails, search for the goal, guided by it.")
