"""The real daemon in a process of its own, with dice that a test can load."""

import asyncio
import json
import sys
from pathlib import Path
from random import Random

from bleedout.server.app import Daemon
from bleedout.server.logs import start_logging
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.database import JournalFault

ROOT = Path(__file__).parents[1]


class DaemonProcess:
    def __init__(self, folder, patience=8.0, log=None):
        self.folder = DataFolder(folder)
        self.token = self.folder.token()
        self.port = 0
        self._patience = patience
        self._log = log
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
        arguments = map(str, (self.folder.path, self.port, self._patience))
        self._process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-m",
            __name__,
            *arguments,
            stdout=asyncio.subprocess.PIPE,
            stderr=self._log,
            cwd=ROOT,
        )
        self.port = int(await self._process.stdout.readline())
        return self

    async def kill(self):
        if self._process and self._process.returncode is None:
            self._process.kill()
            await self._process.wait()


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


async def main(folder, port, patience):
    start_logging()
    daemon = Daemon(DataFolder(folder), loaded_dice(folder / "dice.json"), patience)
    fill_disk_on_demand(daemon.journal, folder / "disk-is-full")
    async with daemon.listen("127.0.0.1", port) as server:
        print(next(iter(server.sockets)).getsockname()[1], flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])))
