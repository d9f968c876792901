"""What is left for the GM to do in Foundry."""

import sys
from ipaddress import ip_address

import click

from bleedout.server.config import Config
from bleedout.server.running import Running
from bleedout.storage.data_folder import DataFolder


def print_next_steps(folder: DataFolder, daemon: Running) -> None:
    click.echo(
        "\nIn Foundry, as the GM:\n"
        "  1. Open your world, then Game Settings > Manage Modules, and enable Bleedout.\n"
        "  2. Enter these when it asks (later: Configure Settings > Bleedout > Connection).\n"
        f"       Address  {_address(daemon)}\n"
        f"       Token    {_token(folder)}"
    )


def _address(daemon: Running) -> str:
    if daemon.certificate:
        return f"wss://NAME:{daemon.port}, where NAME is the one on your certificate"
    if ip_address(daemon.host).is_unspecified:
        return f"{daemon.local_address}, or from elsewhere this computer's address"
    return daemon.address


def _token(folder: DataFolder) -> str:
    # Output that isn't to a terminal ends up in logs and bug reports.
    if sys.stdout is not None and sys.stdout.isatty():
        return click.style(folder.token(), bold=True)
    where = "" if folder == Config().folder else f' --data-dir "{folder.path}"'
    return f"(run `bleedout token{where}` to see it)"
