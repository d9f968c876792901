"""Which of a world's GM tabs leads."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

import structlog
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from bleedout.engine.dispatch import Engine
from bleedout.engine.messages import Outgoing
from bleedout.engine.protocol import Down, Hello, Lead, Ping
from bleedout.rules.plain import to_json

log = structlog.get_logger()
SILENT_LEADER = 4000
TAKEN_OVER = "Another tab has taken over."


@dataclass(eq=False)
class Tab:
    connection: ServerConnection
    hello: Hello
    engine: Engine
    answered: bool = True

    async def send(self, message: Outgoing) -> None:
        with suppress(ConnectionClosed):
            await self.connection.send(to_json(message), text=True)


@dataclass
class Election:
    """A world's tabs that have offered to lead, in the order that they came. The first leads."""

    address: str
    lead_message: Callable[[], Lead]
    patience: float
    tabs: list[Tab] = field(default_factory=list)
    down: tuple[Down, ...] = ()
    _watch: asyncio.Task[None] | None = None

    def leads(self, tab: Tab) -> bool:
        return bool(self.tabs) and self.tabs[0] is tab

    async def join(self, tab: Tab) -> None:
        if tab in self.tabs:
            return
        self.tabs.append(tab)
        if self.leads(tab):
            await self._appoint()
        elif self._watch is None or self._watch.done():
            self._watch = asyncio.create_task(self._watch_leader())

    async def leave(self, tab: Tab) -> None:
        led = self.leads(tab)
        if tab in self.tabs:
            self.tabs.remove(tab)
        if led and self.tabs:
            await self._appoint()

    async def _appoint(self) -> None:
        log.info("tab leads", world=self.address, tabs=len(self.tabs))
        await self.tabs[0].send(self.lead_message())

    async def _watch_leader(self) -> None:
        """A frozen tab's browser still answers websocket pings, so its script is asked instead.

        This runs only while another tab could take over.
        """
        while len(self.tabs) > 1:
            leader = self.tabs[0]
            leader.answered = False
            await asyncio.gather(self._briefly(leader.send(Ping())), asyncio.sleep(self.patience))
            if self.leads(leader) and not leader.answered and len(self.tabs) > 1:
                log.warning("leader stopped answering", world=self.address)
                await self._briefly(self.leave(leader))
                await self._briefly(leader.connection.close(SILENT_LEADER, TAKEN_OVER))
                leader.connection.transport.abort()

    async def _briefly(self, sending: Awaitable[None]) -> None:
        """A tab that has stopped reading would hold up a send for ever."""
        with suppress(TimeoutError):
            await asyncio.wait_for(sending, self.patience)
