from pathlib import Path
from typing import Literal

import click

from rrl.cli import options


@click.command("show")
@click.argument("sources", metavar="[POLICY | RUN]...", nargs=-1, type=click.Path(readable=False))
@options.config
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "prolog", "dot", "svg", "html"]),
    help="[default: by the output's suffix, or text]",
)
@click.option("-o", "--output", type=options.FILE, help="Write to this file instead of printing.")
@click.option("--explain", is_flag=True, help="Say why the policy takes its first action.")
@click.option("--step", type=options.COUNT, metavar="N", help="Explain this step of the episode instead.")
@click.option("--states", type=options.FILE, help="Explain an episode from the first state of this file.")
@options.seed
@options.overrides
def command(
    sources: tuple[str, ...],
    config: str | None,
    form: Literal["text", "prolog", "dot", "svg", "html"] | None,
    output: Path | None,
    explain: bool,
    step: int | None,
    states: Path | None,
    seed: int,
    overrides: dict[str, str],
) -> None:
    """Draw a policy, explain one decision, or compare runs.

    Each argument is a policy file (default policy.pl), a name that the problem defines, or a folder that rrl train
    wrote. As html, they make one page with the learning curves and the trees.
    """
    from rrl import api

    explain = explain or bool(step or states)
    if explain and (len(sources) > 1 or form or output):
        raise click.UsageError("an explanation is of one policy, and takes no --format or --output")
    sources = sources or ("policy.pl",)
    if explain:
        policy = api.load_policy(sources[0], config=config, settings=overrides)
        click.echo(api.explain(policy, step=step or 1, states=states, seed=seed))
    else:
        text = api.show(*sources, format=form, output=output, config=config, settings=overrides)
        click.echo(f"wrote {output}\n" if output else text, nl=False)
