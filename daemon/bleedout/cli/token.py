"""`bleedout token`."""

from pathlib import Path

import click

from bleedout.cli.options import config_option, data_dir_option
from bleedout.server.config import load_config
from bleedout.server.running import find
from bleedout.server.status import ask_status


@click.command()
@click.option("--replace", is_flag=True, help="Make a new one, and lock out the old.")
@data_dir_option
@config_option
def token(replace: bool, data_dir: Path | None, config_file: Path | None) -> None:
    """Show the token that Foundry asks for."""
    folder = load_config(config_file, data_dir=data_dir).folder
    if not replace:
        click.echo(folder.token())
        return
    click.echo(folder.replace_token())
    # A connection with the new token makes the daemon drop those that used the old one.
    if running := find(folder):
        ask_status(folder, running)
    click.echo(
        "The old token no longer works. In Foundry, enter this one under "
        "Configure Settings > Bleedout > Connection.",
        err=True,
    )
