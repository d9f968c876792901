"""The real daemon in a process of its own, with dice that a test can load."""

import asyncio
import json
import multiprocessing
import sys
from random import Random

from bleedout.engine.world_rules import ruleset_infos
from bleedout.server.app import Daemon
from bleedout.server.logs import start_logging
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.database import JournalFault

# Each is forked from one that has done the imports, which are a fifth of a browser test's time.
PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
PROCESSES.set_forkserver_preload([__name__, "icepool"])
# So that the rule files too are read before the fork.
ruleset_infos()


class DaemonProcess:
    def __init__(self, folder, patience=8.0, log_level="info"):
        self.folder = DataFolder(folder)
        self.token = self.folder.token()
        self.port = 0
        self._patience = patience
        self._log_level = log_level
        self._dice = folder / "dice.json"
        # While this file exists, the journal can't be written.
        self.full_disk = folder / "disk-is-full"
        self._process = None
        self.load()

    @property
    def address(self):
        return f"ws://127.0.0.1:{self.port}"

    @property
    def storage(self):
        """A GM's client settings."""
        return {"bleedout.address": self.address, "bleedout.token": self.token}

    def load(self, *faces):
        """The next faces that it throws, across restarts. After them it throws at random."""
        self._dice.write_text(json.dumps(faces))

    @property
    def unthrown(self):
        return json.loads(self._dice.read_text())

    async def start(self):
        ours, theirs = PROCESSES.Pipe(duplex=False)
        arguments = (self.folder.path, self.port, self._patience, self._log_level, theirs)
        self._process = PROCESSES.Process(target=run, args=arguments, daemon=True)
        with ours:
            with theirs:
                await asyncio.to_thread(self._process.start)
            self.port = await asyncio.to_thread(ours.recv)
        return self

    async def kill(self):
        if self._process:
            self._process.kill()
            await asyncio.to_thread(self._process.join)


def loaded_dice(file):
    def throw(sides):
        faces = json.loads(file.read_text())
        if not faces:
            return Random().randint(1, sides)
        draft = file.with_suffix(".new")
        draft.write_text(json.dumps(faces[1:]))
        draft.replace(file)
        return (faces[0] - 1) % sides + 1

    return throw


def fill_disk_on_demand(journal, marker):
    store = journal.store

    def store_unless_full(*arguments):
        if marker.exists():
            raise JournalFault("The journal can't be written: database or disk is full.")
        store(*arguments)

    journal.store = store_unless_full


async def serve(folder, port, patience, log_level, pipe):
    start_logging(level=log_level)
    daemon = Daemon(DataFolder(folder), loaded_dice(folder / "dice.json"), patience)
    fill_disk_on_demand(daemon.journal, folder / "disk-is-full")
    async with daemon.listen("127.0.0.1", port) as server:
        pipe.send(next(iter(server.sockets)).getsockname()[1])
        await server.serve_forever()


def run(*arguments):
    asyncio.run(serve(*arguments))
