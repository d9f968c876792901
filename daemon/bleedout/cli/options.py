"""The options that tell a command which daemon is meant."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)

config_option = click.option(
    "--config", "config_file", type=PATH, help="A config file other than the usual one."
)
data_dir_option = click.option(
    "--data-dir", type=PATH, help="The folder of Bleedout's token, journal and log."
)
foundry_data_option = click.option(
    "--foundry-data", type=PATH, help="Foundry's user data folder, if it isn't in the usual place."
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Ask nothing.")
