"""`bleedout serve`."""

from pathlib import Path

import click

from bleedout.cli.next_steps import print_next_steps
from bleedout.cli.options import PATH, config_option, data_dir_option
from bleedout.server.config import load_config
from bleedout.server.running import Running
from bleedout.server.service import run_daemon


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), help="30013 unless set; 0 takes any free port."
)
@click.option("--host", help="The IP address to listen on; this computer only unless set.")
@click.option("--certificate", type=PATH, help="A PEM certificate chain, for wss://.")
@click.option("--key", type=PATH, help="The certificate's private key.")
@click.option("--log-format", type=click.Choice(["text", "json"]), help="text unless set.")
@click.option(
    "--log-level", type=click.Choice(["debug", "info", "warning", "error"]), help="info unless set."
)
@click.option("--log-file", type=PATH, help="bleedout.log in the data folder unless set.")
@data_dir_option
@config_option
def serve(config_file: Path | None, **options: object) -> None:
    """Run the daemon, until Ctrl-C."""
    config = load_config(config_file, **options)

    def announce(running: Running) -> None:
        click.echo(f"Bleedout is listening on {running.address}")
        click.echo(f"Its data folder is {config.data_dir}")
        click.echo("If Foundry doesn't have the module yet, `bleedout setup` installs it.")
        print_next_steps(config.folder, running)
        click.echo("\nLeave this running while you play. Ctrl-C stops it.\n")

    run_daemon(config, announce)
