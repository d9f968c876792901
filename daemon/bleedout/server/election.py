"""Which of a world's GM tabs leads."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field

import structlog

from bleedout.engine.protocol import Down, Lead, Ping
from bleedout.server.tab import Tab
from bleedout.storage.database import JournalFault
from bleedout.storage.journal import Journal

log = structlog.get_logger()
SILENT_LEADER = 4000
TAKEN_OVER = "Another tab has taken over."


@dataclass
class Election:
    """A world's tabs that have offered to lead, in the order that they came. The first leads."""

    address: str
    journal: Journal
    # The seconds that a leader has to answer a ping while another tab waits.
    patience: float
    tabs: list[Tab] = field(default_factory=list)
    # Who is down, as a leader last reported it.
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
        try:
            lead = Lead(
                unfinished=self.journal.unfinished(self.address),
                also_unfinished=self.journal.also_unfinished(self.address),
            )
        except JournalFault as fault:
            log.warning("unfinished result not read", cause=str(fault))
            lead = Lead(unfinished=None)
        await self.tabs[0].send(lead)

    async def _watch_leader(self) -> None:
        """A frozen tab's browser still answers websocket pings, so its script is asked instead.

        This runs only while another tab could take over.
        """
        while len(self.tabs) > 1:
            leader = self.tabs[0]
            leader.answered = False
            await asyncio.gather(
                self._within_patience(leader.send(Ping())), asyncio.sleep(self.patience)
            )
            # Its answer isn't read while the engine is working on an earlier message.
            silent = not (leader.answered or leader.waiting_for_engine)
            if silent and self.leads(leader) and len(self.tabs) > 1:
                log.warning("leader stopped answering", world=self.address)
                await self._within_patience(self.leave(leader))
                await self._within_patience(leader.connection.close(SILENT_LEADER, TAKEN_OVER))
                leader.connection.transport.abort()

    async def _within_patience(self, sending: Awaitable[None]) -> None:
        """A tab that has stopped reading would hold up a send for ever."""
        with suppress(TimeoutError):
            await asyncio.wait_for(sending, self.patience)
