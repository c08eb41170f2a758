"""The `rrl` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, TextIO

import click

from rrl.cli import console, interrupts
from rrl.errors import InputError, RrlError, place, suggestion
from rrl.job import Job, running

COMMANDS = ("new", "check", "generate", "induce", "train", "evaluate", "play", "show", "import")


class _Commands(click.Group):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        atexit.register(gc.freeze)  # or Python would search all its objects for garbage, several times, as it ends
        return super().__call__(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"rrl.cli.{cmd_name}_command").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"there is no command {args[0]}{suggestion(args[0], COMMANDS)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        _open_closed_streams()
        try:
            with interrupts.prompt_interrupts(), running(Job(console.warn, console.say, is_command=True)):
                result = super().invoke(ctx)
            _drop_unwritable_output(sys.stderr)
            return result
        except interrupts.Terminated as terminated:
            interrupts.end_by(terminated.signal)
        except KeyboardInterrupt:
            _fail(interrupts.MESSAGE, interrupts.STATUS)
        except BrokenPipeError:
            _drop_unwritable_output(sys.stdout, sys.stderr)
            sys.exit(1)
        except OSError as error:
            _fail(f"rrl: error: {place(error.filename, None)}{error.strerror or error}", 1)
        except RrlError as error:
            _fail(f"rrl: error: {error}", 2 if isinstance(error, InputError) else 1)
        except ValueError as error:
            from rrl.native.terms import UnsupportedData

            if not isinstance(error, UnsupportedData):
                raise
            _fail(f"rrl: error: {error}", 2)
        except MemoryError:
            _fail("rrl: error: out of memory; use fewer examples or a smaller bias", 1)
        return None


def _fail(message: str, status: int) -> None:
    with suppress(OSError):
        click.echo(message, err=True)
    _drop_unwritable_output(sys.stdout, sys.stderr)
    sys.exit(status)


def _open_closed_streams() -> None:
    """Or the next file to be opened would take a closed stream's number, and get what Prolog prints."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode)  # noqa: SIM115 (it is for the life of the process)
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def _drop_unwritable_output(*streams: TextIO) -> None:
    """Or Python would complain at exit, with a status of its own."""
    for stream in streams:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="relational-rl")
def main() -> None:
    """Relational reinforcement learning: describe a problem in Prolog, and get a policy that you can read.

    \b
    rrl train --config blocks.cfg --out run
    rrl evaluate run/policy.pl --set parameters.blocks=50
    rrl play run/policy.pl
    """
