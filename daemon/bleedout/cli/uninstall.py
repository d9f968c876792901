"""`bleedout uninstall`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from bleedout.bundled import CONFIG
from bleedout.cli.options import config_option, data_dir_option, foundry_data_option, yes_option
from bleedout.install.autostart import autostart
from bleedout.install.foundry import find_foundry
from bleedout.install.module import InstalledModule
from bleedout.server.config import load_config, usual_file
from bleedout.server.folder_lock import FolderLock
from bleedout.server.running import find
from bleedout.storage.data_folder import DataFolder

Step = tuple[str, Callable[[], None]]


@click.command()
@foundry_data_option
@click.option("--delete-data", is_flag=True, help="Also delete the journal, token and log.")
@yes_option
@data_dir_option
@config_option
def uninstall(
    foundry_data: Path | None,
    delete_data: bool,
    yes: bool,
    data_dir: Path | None,
    config_file: Path | None,
) -> None:
    """Undo setup. The journal and token are kept unless you ask."""
    folder = load_config(config_file, data_dir=data_dir).folder
    steps = list(plan(folder, find_foundry(foundry_data, folder), delete_data))
    click.echo("Uninstall will:" if steps else "There is nothing of Bleedout's to remove.")
    for words, _ in steps:
        click.echo(f"  - {words}")
    if steps and not yes:
        click.echo("To leave actors clean, first remove Bleedout's data in each world's settings.")
        click.confirm("Go ahead?", abort=True)
    for _, action in steps:
        action()
    print_what_is_left(folder)


def plan(folder: DataFolder, foundry: Path | None, delete_data: bool) -> Iterator[Step]:
    if autostart().file.exists():
        yield f"stop Bleedout, and remove {autostart().file}", autostart().disable
    # A standalone module didn't come from `setup`, and needs no daemon.
    if foundry and (module := InstalledModule(foundry)).version() and not module.is_standalone():
        yield f"remove the module from {module.path}", module.remove
    file = usual_file()
    if file.exists() and file.read_bytes() == (CONFIG / "bleedout.toml").read_bytes():
        yield f"remove the settings in {file}, which you haven't changed", file.unlink
    if delete_data and folder.our_files():
        yield f"delete the journal, token and log in {folder.path}", partial(delete, folder)


def delete(folder: DataFolder) -> None:
    with FolderLock(folder):
        for file in set(folder.our_files()) - {folder.lock}:
            file.unlink()
    # Windows can't delete a lock that is held.
    folder.lock.unlink(missing_ok=True)
    # Anything else in the folder isn't ours, and keeps it there.
    with suppress(OSError):
        folder.path.rmdir()


def print_what_is_left(folder: DataFolder) -> None:
    if running := find(folder):
        click.echo(f"{running}. Press Ctrl-C in its window, or end that process.")
    if folder.our_files():
        click.echo(f"The journal and token are kept in {folder.path}; --delete-data deletes them.")
    click.echo(
        "To remove this command too: `uv tool uninstall bleedout` or `pipx uninstall bleedout`."
    )
