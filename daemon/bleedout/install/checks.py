"""The doctor's checks. Each returns what it found or raises `UserError`, and changes nothing."""

import os
import shutil
import sqlite3
from pathlib import Path

from bleedout import VERSION
from bleedout.install.autostart import autostart
from bleedout.install.foundry import find_foundry
from bleedout.install.module import InstalledModule
from bleedout.server.config import Config
from bleedout.server.errors import UserError
from bleedout.server.ports import check_port
from bleedout.server.running import RESTART, find
from bleedout.server.status import ask_status
from bleedout.server.tls import server_tls
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.database import JournalFault, is_damage, read_only
from bleedout.storage.history import History

LEAST_FREE_BYTES = 20_000_000


def check_folder(folder: DataFolder) -> str:
    nearest = next(each for each in (folder.path, *folder.path.parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UserError(f"{nearest} isn't a folder that you can write in. Set `data_dir` to one.")
    if shutil.disk_usage(nearest).free < LEAST_FREE_BYTES:
        raise UserError(f"The disk that holds {folder.path} is nearly full. Free some space.")
    return str(folder.path)


def check_journal(folder: DataFolder) -> str:
    file = folder.journal
    if not file.exists():
        return "None yet; the daemon makes it."
    try:
        damaged = _damaged_records(file)
    except JournalFault as fault:
        raise UserError(str(fault)) from None
    except sqlite3.Error as error:
        if not is_damage(error):
            raise UserError(f"{file} can't be read: {error}. Check that it is yours.") from None
        damaged = None
    if damaged is None:
        raise UserError(
            f"{file} is damaged. The daemon sets it aside when it meets the damage, or you can "
            "stop the daemon and move it. Only history and undo are lost."
        )
    if damaged:
        raise UserError(
            f"{file} has {damaged:,} damaged {'record' if damaged == 1 else 'records'}. Play goes "
            "on, but a damaged event can't be undone and is left out of the history. "
            "For a new journal, stop the daemon and move the file."
        )
    return f"{file} is sound."


def _damaged_records(file: Path) -> int | None:
    """None if the file itself is damaged."""
    with read_only(file) as connection:
        if connection.execute("PRAGMA quick_check").fetchone()[0] != b"ok":
            return None
        history = History(connection)
        for _ in history.entries():
            pass
        return len(history.damaged)


def check_network(config: Config) -> str:
    if server_tls(config):
        return f"{config.certificate} and its key match."
    if config.is_exposed:
        return (
            f"Warning: on {config.host} with no certificate, anyone on the network can read "
            "the token. Set `certificate` and `key`."
        )
    return "This computer only, so no certificate is needed."


def check_daemon(config: Config) -> str:
    running = find(config.folder)
    if running is None:
        check_port(config)
        raise UserError(
            f"Not running, and port {config.port} is free. `bleedout serve` starts it now, "
            f"and `bleedout setup` at every login. Its log is {config.log}."
        )
    if not running.is_current:
        raise UserError(f"{running}, but was started before an upgrade. To restart it, {RESTART}.")
    worlds = ask_status(config.folder, running).worlds
    for world in worlds:
        if world.module != VERSION:
            raise UserError(
                f"The world {world.title} has module {world.module}, and the daemon is {VERSION}. "
                "Upgrade the older one, then restart Foundry."
            )
    return f"{running}. Worlds connected: {len(worlds)}."


def check_module(named: Path | None, folder: DataFolder) -> str:
    foundry = find_foundry(named, folder)
    if foundry is None:
        return "No Foundry was found on this computer. If there is one, give --foundry-data."
    module = InstalledModule(foundry)
    module.check_replaceable()
    version = module.version()
    if version is None:
        raise UserError(f"It isn't in {module.path}. `bleedout setup` installs it.")
    if module.is_standalone():
        if version != VERSION:
            raise UserError(module.standalone_mismatch())
        return f"{version}, standalone, in {module.path}"
    if version != VERSION:
        raise UserError(
            f"{module.path} is version {version}, and Bleedout is {VERSION}. "
            "`bleedout setup` installs the one that matches."
        )
    if not module.is_current():
        raise UserError(
            f"Files in {module.path} are missing or differ. `bleedout setup` mends them."
        )
    return f"{version} in {module.path}"


def check_autostart() -> str:
    entry = autostart()
    if entry.file.exists():
        return f"On, with {entry.name}: {entry.file}"
    return "Off. `bleedout setup` turns it on."
