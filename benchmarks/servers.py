"""The two servers, each in a process of its own, and a tab that talks to either."""

import compileall
import json
import re
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil  # type: ignore[import-untyped,unused-ignore]
from websockets.asyncio.client import ClientConnection, connect

from benchmarks import fights
from bleedout import VERSION
from bleedout.engine.protocol import PROTOCOL, Done, Hello, World
from bleedout.storage.data_folder import DataFolder
from tests.install.wheel import ROOT, install

_SCRATCH = TemporaryDirectory()


@dataclass
class Server:
    address: str
    # None for the floor, which has no hello.
    token: str | None
    process: psutil.Process
    seconds_to_start: float


@contextmanager
def running(folder: Path, token: str | None, *program: str) -> Iterator[Server]:
    folder.mkdir(exist_ok=True)
    command, started = [*program, str(folder)], perf_counter()
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            address = listening_address(process)
            yield Server(address, token, psutil.Process(process.pid), perf_counter() - started)
        finally:
            process.terminate()


def listening_address(process: "subprocess.Popen[str]") -> str:
    for line in process.stdout or ():
        if found := re.search(r"ws://127\.0\.0\.1:\d+", line):
            return found[0]
    raise SystemExit(f"{process.args!r} stopped before it listened.")


@cache
def installed() -> list[str]:
    """As a user installs it, since libraries load some of the test tools if they find them."""
    folder = Path(_SCRATCH.name)
    command: list[str] = install(ROOT, folder)
    compileall.compile_dir(folder, quiet=2)
    return command


@contextmanager
def daemon(folder: Path) -> Iterator[Server]:
    token = DataFolder(folder).token()
    with running(folder, token, *installed(), "serve", "--port", "0", "--data-dir") as server:
        yield server


@contextmanager
def floor(folder: Path) -> Iterator[Server]:
    with running(folder, None, sys.executable, "-m", "benchmarks.floor") as server:
        yield server


class Tab:
    def __init__(self, connection: ClientConnection, ruleset: str, echoes: bool) -> None:
        self.connection, self.echoes = connection, echoes
        self.frames = fights.frames(ruleset, Random())
        self.reply = ""

    async def timed(self, frame: str | None = None) -> float:
        """Seconds from sending an event to having its result. `done` follows, as in play."""
        frame = frame or next(self.frames)
        started = perf_counter()
        await self.connection.send(frame)
        self.reply = str(await self.connection.recv())
        seconds = perf_counter() - started
        await self.connection.send(Done(revision=self._revision()).model_dump_json())
        return seconds

    def _revision(self) -> str:
        reply = json.loads(self.reply)
        if reply["type"] != ("event" if self.echoes else "result"):
            raise SystemExit(f"An event was lost: {self.reply}")
        return "1-0000000000000000" if self.echoes else str(reply["result"]["state"]["revision"])


def world(ruleset: str) -> World:
    return World(key=fights.KEY, id=ruleset, title="Benchmark", system="none")


@asynccontextmanager
async def tab(server: Server, ruleset: str) -> AsyncIterator[Tab]:
    async with connect(server.address, compression=None, proxy=None, ping_interval=None) as link:
        if server.token:
            hello = Hello(
                protocol=PROTOCOL, token=server.token, version=VERSION, world=world(ruleset)
            )
            await link.send(hello.model_dump_json())
            await link.recv()
            await link.send(fights.rules_message(ruleset).model_dump_json())
            for _ in ("rules_set", "lead"):
                await link.recv()
        yield Tab(link, ruleset, echoes=server.token is None)
