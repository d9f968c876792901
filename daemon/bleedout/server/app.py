"""The websocket server: it admits each connection, and hands its messages to the router."""

import asyncio
import ssl
from collections.abc import Callable
from contextlib import suppress
from random import Random

import structlog
from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from bleedout import VERSION
from bleedout.engine.dispatch import Engine
from bleedout.engine.protocol import MAX_MESSAGE_BYTES, Error, Welcome
from bleedout.engine.world_rules import ruleset_infos
from bleedout.model.cards import text
from bleedout.model.data import to_json
from bleedout.model.dice import Roller, random_roller
from bleedout.server import auth
from bleedout.server.limits import ConnectionLimits
from bleedout.server.router import Router, error_reply
from bleedout.server.tab import Tab
from bleedout.server.worlds import Worlds
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.journal import Journal
from bleedout.storage.shipped import shipped

log = structlog.get_logger()


class Daemon:
    def __init__(
        self,
        folder: DataFolder,
        roller: Roller | None = None,
        patience: float = 8.0,
        check_folder: Callable[[], None] = lambda: None,
    ) -> None:
        """`patience` is the election's. `check_folder` raises if the folder is no longer ours."""
        self._folder, self._check_folder = folder, check_folder
        self._roller = roller or random_roller(Random())
        # Both are made now, so that a folder that can't be written stops the start.
        folder.token()
        folder.daemon_id()
        self.journal = Journal(folder.journal)
        self.worlds = Worlds(self.journal, patience)
        self._router = Router(self.journal, self.worlds, check_folder)
        self._limits = ConnectionLimits()

    def listen(self, host: str, port: int, tls: ssl.SSLContext | None = None) -> Server:
        return serve(
            self._handle_connection,
            host,
            port,
            ssl=tls,
            compression=None,
            max_size=MAX_MESSAGE_BYTES,
            max_queue=4,
            create_connection=self._limits.connection_type(),
            open_timeout=auth.SECONDS_TO_SAY_HELLO,
            close_timeout=1,
            server_header=f"Bleedout/{VERSION}",
        )

    def close(self) -> None:
        self._router.close()
        self.journal.close()

    async def _handle_connection(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            try:
                tab = await self._admit(connection)
            except ConnectionClosed:
                raise
            except Exception as error:
                await _turn_away(connection, error_reply(error, ref=None))
            else:
                await self._serve(tab)

    async def _admit(self, connection: ServerConnection) -> Tab:
        frame = await auth.first_frame(connection)
        self._check_folder()
        hello = auth.authenticate(frame, self._folder.token())
        self._limits.authenticated(connection)
        # This is the present token, so any other has been replaced.
        for other in self._router.tabs:
            if other.hello.token != hello.token:
                other.connection.transport.abort()
        address = hello.world.address if hello.world else ""
        tab = Tab(connection, hello, Engine(address, self.journal, shipped, self._roller))
        # The first welcome reads every rule file, and other worlds must not wait for that.
        await tab.send(await asyncio.to_thread(self._welcome))
        return tab

    def _welcome(self) -> Welcome:
        aside = self.journal.database.set_aside_as
        return Welcome(
            version=VERSION,
            daemon=self._folder.daemon_id(),
            rulesets=ruleset_infos(),
            notices=(text("notice.journalSetAside", file=aside),) if aside else (),
        )

    async def _serve(self, tab: Tab) -> None:
        structlog.contextvars.bind_contextvars(world=tab.hello.world and tab.hello.world.id)
        self._router.tabs.add(tab)
        try:
            async for frame in tab.connection:
                await self._router.receive(tab, frame)
        finally:
            self._router.tabs.discard(tab)
            await self.worlds.leave(tab)


async def _turn_away(connection: ServerConnection, refusal: Error) -> None:
    log.warning("turned away", cause=refusal.code)
    await connection.send(to_json(refusal), text=True)
    await connection.close(CloseCode.POLICY_VIOLATION)
