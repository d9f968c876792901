"""The two ways that a scenario reaches the rules."""

import asyncio
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from websockets.asyncio.server import Server

from bleedout.engine.dispatch import Engine
from bleedout.engine.messages import Outgoing
from bleedout.engine.protocol import Request, World
from bleedout.scenario.dice import ScriptedDice
from bleedout.scenario.fight import Fight
from bleedout.scenario.file import Scenario
from bleedout.server.app import Daemon
from bleedout.server.client import Client
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.journal import Journal
from bleedout.storage.shipped import shipped

WORLD = World(key="scenario", id="scenario", title="Scenario", system="none")


@contextmanager
def in_memory(scenario: Scenario, seed: int | None = None) -> Iterator[Fight]:
    dice = ScriptedDice(seed)
    with closing(Journal()) as journal:
        engine = Engine(WORLD.address, journal, shipped, dice, scenario.rules)

        def send(request: Request) -> Outgoing:
            answer = engine.receive(request)
            if answer.record:
                journal.store(WORLD.address, answer.record, answer.stage)
            return answer.reply

        yield Fight(scenario, send, dice)


@contextmanager
def over_a_websocket(scenario: Scenario) -> Iterator[Fight]:
    """Starts a daemon of its own, on a free port, with a journal that is thrown away."""
    dice = ScriptedDice()
    with TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch))
        with (
            _running(folder, dice) as port,
            Client.connect(f"ws://127.0.0.1:{port}", folder.token(), WORLD) as client,
        ):
            client.ask(scenario.rules_message)
            yield Fight(scenario, client.ask, dice)


@contextmanager
def _running(folder: DataFolder, dice: ScriptedDice) -> Iterator[int]:
    async def start() -> tuple[Daemon, Server]:
        daemon = Daemon(folder, dice)
        return daemon, await daemon.listen("127.0.0.1", 0)

    async def stop() -> None:
        server.close()
        await server.wait_closed()
        daemon.close()

    with closing(asyncio.new_event_loop()) as loop:
        thread = Thread(target=loop.run_forever, daemon=True)
        thread.start()
        daemon, server = asyncio.run_coroutine_threadsafe(start(), loop).result()
        try:
            yield next(iter(server.sockets)).getsockname()[1]
        finally:
            asyncio.run_coroutine_threadsafe(stop(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
