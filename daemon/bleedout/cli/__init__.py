"""The `bleedout` command."""

import gc
import sys
from importlib import import_module
from io import TextIOWrapper

import click

from bleedout import VERSION
from bleedout.server.errors import UserError, explain

# Each command is the function of that name in the file given, loaded only when it is used.
COMMANDS = {
    "setup": "setup",
    "serve": "serve",
    "status": "status",
    "doctor": "doctor",
    "token": "token",
    "module": "module",
    "uninstall": "uninstall",
    "demo": "play",
    "play": "play",
    "odds": "odds",
    "history": "history",
    "rules": "rules",
    "tables": "tables",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Imports make many objects and little garbage, and looking for it slows the start.
        gc.set_threshold(50_000)
        command: click.Command = getattr(
            import_module(f"{__name__}.{COMMANDS[cmd_name]}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            # Click ends quietly when the output goes to something like `head`.
            raise
        except OSError as error:
            raise click.ClickException(explain(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, "-V", "--version", prog_name="bleedout")
def main() -> None:
    """Death and dying automation for Foundry VTT. Start with `bleedout setup`."""
    # A name that the console's code page lacks must not end the program.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
