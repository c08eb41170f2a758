from functools import partial
from pathlib import Path

import click

from rrl.cli import console, options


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
    form: str | None,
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
    from rrl.authoring.explanation import explain_decision
    from rrl.report.formats import show
    from rrl.report.shown import load_shown

    explain = explain or bool(step or states)
    if explain and (len(sources) > 1 or form or output):
        raise click.UsageError("an explanation is of one policy, and takes no --format or --output")
    load = partial(console.load_problem, config, overrides)
    policies = [load_shown(source, load) for source in sources or ["policy.pl"]]
    if explain:
        problem = policies[0].problem
        starts = problem.read_states(states)[:1] if states else ()
        click.echo(explain_decision(problem, policies[0].finished_tree(), step or 1, starts, seed))
    else:
        text = show(policies, form, output)
        click.echo(f"wrote {output}\n" if output else text, nl=False)
