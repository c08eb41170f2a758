"""The `rrl` command. Each subcommand imports what it needs only when it runs."""

import os
import sys
from importlib import import_module

import click

from rrl.errors import InputError, RrlError

COMMANDS = ("generate", "induce", "evaluate", "play", "train", "import")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"rrl.cli.{cmd_name}_command").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            _fail("interrupted", 130)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or flushing at exit would complain
            sys.exit(1)
        except (RrlError, OSError) as error:
            _fail(f"error: {error}", 2 if isinstance(error, InputError) else 1)
        except ValueError as error:
            from rrl.native.terms import Refusal

            if not isinstance(error, Refusal):
                raise
            _fail(f"error: {error}", 2)
        except MemoryError:
            _fail("error: out of memory; use fewer examples or a smaller bias", 1)
        return None


def _fail(message: str, status: int) -> None:
    click.echo(f"rrl: {message}", err=True)
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="relational-rl")
def main() -> None:
    """Relational reinforcement learning: describe a problem in Prolog, and get a policy that you can read.

    \b
    rrl train --config blocks.cfg --out run
    rrl evaluate run/policy.pl --set parameters.blocks=50
    rrl play run/policy.pl
    """
