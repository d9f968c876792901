"""`bleedout setup`."""

import shutil
import time
from pathlib import Path

import click

from bleedout import VERSION
from bleedout.bundled import CONFIG
from bleedout.cli.next_steps import print_next_steps
from bleedout.cli.options import config_option, data_dir_option, foundry_data_option, yes_option
from bleedout.install.autostart import autostart
from bleedout.install.foundry import WHERE, find_foundry, named_foundry, remember
from bleedout.install.module import InstalledModule
from bleedout.server.config import Config, load_config, usual_file
from bleedout.server.errors import UserError
from bleedout.server.ports import check_port
from bleedout.server.running import Running, find
from bleedout.server.tls import server_tls

SECONDS_TO_START = 20


@click.command()
@foundry_data_option
@click.option("--no-module", is_flag=True, help="Foundry is hosted on another computer.")
@click.option("--no-autostart", is_flag=True, help="Leave start at login as it is.")
@yes_option
@data_dir_option
@config_option
def setup(
    foundry_data: Path | None,
    no_module: bool,
    no_autostart: bool,
    yes: bool,
    data_dir: Path | None,
    config_file: Path | None,
) -> None:
    """Install or upgrade the module, and start Bleedout at login."""
    config = load_config(config_file, data_dir=data_dir)
    file = (config_file or usual_file()).absolute()
    module = None if no_module else choose_module(foundry_data, config, yes)
    at_login = not no_autostart and (
        yes or click.confirm("Start Bleedout whenever you log in?", default=True)
    )
    print_plan(config, file, module, at_login)
    if not yes:
        click.confirm("Go ahead?", default=True, abort=True)
    write_files(config, file, module)
    failed = at_login and not start_at_login(config, file)
    print_ending(config, module)
    if failed:
        raise SystemExit(1)


def choose_module(named: Path | None, config: Config, yes: bool) -> InstalledModule | None:
    foundry = find_foundry(named, config.folder)
    if foundry is None and yes:
        raise UserError(
            f"Foundry's user data folder wasn't found. Name it with --foundry-data. {WHERE} "
            "If Foundry is hosted elsewhere, add --no-module."
        )
    foundry = foundry or ask_for_foundry()
    if foundry is None:
        return None
    module = InstalledModule(foundry)
    module.check_replaceable()
    return module


def ask_for_foundry() -> Path | None:
    click.echo(f"Foundry's user data folder wasn't found. {WHERE}")
    question = "Paste it here, or just press Enter if Foundry is hosted elsewhere"
    # Copying a path, or dragging a folder in, often puts quotes around it.
    while typed := click.prompt(question, default="", show_default=False).strip(" \"'"):
        try:
            return named_foundry(Path(typed))
        except UserError as error:
            click.echo(error)
    return None


def print_plan(config: Config, file: Path, module: InstalledModule | None, at_login: bool) -> None:
    click.echo("Setup will:")
    if module and module.is_standalone():
        click.echo(f"  - keep the standalone module in {module.path}, since worlds may need it")
    elif module:
        old = module.version()
        action = f"replace module {old} with {VERSION}" if old else f"install module {VERSION}"
        click.echo(f"  - {action} in {module.path}")
    click.echo(f"  - keep Bleedout's token, journal and log in {config.data_dir}")
    if not file.exists():
        click.echo(f"  - write the default settings to {file}")
    if at_login:
        click.echo(f"  - start Bleedout now and at login, with {autostart().name}:")
        click.echo(f"    {autostart().file}")


def write_files(config: Config, file: Path, module: InstalledModule | None) -> None:
    config.folder.token()
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(CONFIG / "bleedout.toml", file)
    if module is None:
        return
    if module.is_standalone():
        click.echo("\nA standalone world uses the daemon only once you choose it in Connection.")
        if module.version() != VERSION:
            click.secho(module.standalone_mismatch(), fg="yellow")
    else:
        module.install()
        click.echo("\nThe module is installed. If Foundry is open, restart it.")
    remember(config.folder, module.foundry)


def start_at_login(config: Config, file: Path) -> bool:
    before = find(config.folder)
    by_hand = before is not None and not autostart().file.exists()
    try:
        autostart().enable(file, config.data_dir)
    except UserError as error:
        click.secho(f"Start at login couldn't be set up. {error}", fg="yellow", err=True)
        return False
    click.echo("Bleedout will start whenever you log in.")
    if by_hand or wait_for_new_daemon(config, before) or find(config.folder):
        return True
    click.secho(f"But it hasn't started. {why_not_started(config)}", fg="yellow", err=True)
    return False


def wait_for_new_daemon(config: Config, before: Running | None) -> bool:
    deadline = time.monotonic() + SECONDS_TO_START
    while time.monotonic() < deadline:
        if find(config.folder) not in (None, before):
            return True
        time.sleep(0.1)
    return False


def why_not_started(config: Config) -> str:
    try:
        server_tls(config)
        check_port(config)
    except UserError as error:
        return str(error)
    return f"Run `bleedout doctor`, and see {config.log}."


def print_ending(config: Config, module: InstalledModule | None) -> None:
    running = find(config.folder)
    click.echo(f"{running}." if running else "Before you play, start Bleedout: `bleedout serve`")
    if running and not running.is_current:
        click.echo("It was started before this upgrade. Stop it, then run `bleedout serve`.")
    if module is None:
        click.echo("For a hosted Foundry, `bleedout module --zip` makes the module to upload.")
    planned = Running(host=config.host, port=config.port, certificate=config.certificate)
    print_next_steps(config.folder, running or planned)
