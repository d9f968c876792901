"""The doctor's checks. Each says what is well, or raises Trouble. None mends anything."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from bleedout import VERSION
from bleedout.install.autostart import autostart
from bleedout.install.foundry import find_foundry
from bleedout.install.module import InstalledModule
from bleedout.server.config import Config
from bleedout.server.ports import check_port
from bleedout.server.running import RESTART, ask_status, find
from bleedout.server.service import is_exposed
from bleedout.server.tls import server_tls
from bleedout.server.trouble import Trouble
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.journal import FORMAT, is_damage

LEAST_FREE_BYTES = 20_000_000


def check_folder(folder: DataFolder) -> str:
    nearest = next(each for each in (folder.path, *folder.path.parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise Trouble(f"{nearest} isn't a folder that you can write in. Set `data_dir` to one.")
    if shutil.disk_usage(nearest).free < LEAST_FREE_BYTES:
        raise Trouble(f"The disk that holds {folder.path} is nearly full. Free some space.")
    return str(folder.path)


def check_journal(folder: DataFolder) -> str:
    file = folder.journal
    if not file.exists():
        return "None yet; the daemon makes it."
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise Trouble(f"{file} was written by a newer Bleedout. Upgrade Bleedout.")
            sound = db.execute("PRAGMA quick_check").fetchone()[0] == "ok"
    except sqlite3.Error as error:
        if not is_damage(error):
            raise Trouble(f"{file} can't be read: {error}. Check that it is yours.") from None
        sound = False
    if not sound:
        raise Trouble(
            f"{file} is damaged. The daemon sets it aside when it meets the damage, or you can "
            "stop the daemon and move it. Only history and undo are lost."
        )
    return f"{file} is sound."


def check_network(config: Config) -> str:
    if server_tls(config):
        return f"{config.certificate} and its key match."
    if is_exposed(config):
        return (
            f"Warning: on {config.host} with no certificate, anyone on the network can read "
            "the token. Set `certificate` and `key`."
        )
    return "This computer only, so no certificate is needed."


def check_daemon(config: Config) -> str:
    running = find(config.folder)
    if running is None:
        check_port(config)
        raise Trouble(
            f"Not running, and port {config.port} is free. `bleedout serve` starts it now, "
            f"and `bleedout setup` at every login. Its log is {config.log}."
        )
    if running.version != VERSION:
        raise Trouble(f"{running}, but {VERSION} is installed. To restart it, {RESTART}.")
    worlds = ask_status(config.folder, running).worlds
    for world in worlds:
        if world.module != VERSION:
            raise Trouble(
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
        raise Trouble(f"It isn't in {module.path}. `bleedout setup` installs it.")
    if version != VERSION:
        raise Trouble(
            f"{module.path} is version {version}, and Bleedout is {VERSION}. "
            "`bleedout setup` installs the one that matches."
        )
    if not module.is_current():
        raise Trouble(f"Files in {module.path} are missing or differ. `bleedout setup` mends them.")
    return f"{version} in {module.path}"


def check_autostart() -> str:
    entry = autostart()
    if entry.file.exists():
        return f"On, with {entry.name}: {entry.file}"
    return "Off. `bleedout setup` turns it on."
