"""`bleedout doctor`."""

from collections.abc import Callable
from pathlib import Path

import click

from bleedout.cli.options import config_option, data_dir_option, foundry_data_option
from bleedout.install import checks
from bleedout.server.config import load_config, usual_file
from bleedout.server.errors import UserError, explain
from bleedout.storage.wording import printable


@click.command()
@foundry_data_option
@data_dir_option
@config_option
def doctor(foundry_data: Path | None, data_dir: Path | None, config_file: Path | None) -> None:
    """Check the installation, and say how to mend what is wrong."""
    try:
        config = load_config(config_file, data_dir=data_dir)
    except UserError as error:
        # The other checks would be of the wrong port and folder.
        report(False, "Config", f"{error} Mend that, then run this again.")
        raise SystemExit(1) from None
    file = config_file or usual_file()
    well = [
        report(True, "Config", str(file) if file.exists() else f"Defaults: there is no {file}"),
        examine("Data folder", lambda: checks.check_folder(config.folder)),
        examine("Journal", lambda: checks.check_journal(config.folder)),
        examine("Network", lambda: checks.check_network(config)),
        examine("Daemon", lambda: checks.check_daemon(config)),
        examine("Module", lambda: checks.check_module(foundry_data, config.folder)),
        examine("At login", checks.check_autostart),
    ]
    if not all(well):
        raise SystemExit(1)


def examine(subject: str, check: Callable[[], str]) -> bool:
    try:
        well, words = True, check()
    except UserError as error:
        well, words = False, str(error)
    except OSError as error:
        well, words = False, explain(error)
    return report(well, subject, words)


def report(well: bool, subject: str, words: str) -> bool:
    mark = click.style("ok  ", fg="green") if well else click.style("MEND", fg="red", bold=True)
    click.echo(f"{mark}  {subject:<12} {printable(words)}")
    return well
