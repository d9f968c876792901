"""Sits between the GM tabs and the daemon, on loopback, so that a fault can strike in between."""

import asyncio
import json
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from . import points

JOURNALED = ("result", "held")


class Link:
    def __init__(self, seat, tab, daemon):
        self.seat, self.tab, self.daemon = seat, tab, daemon
        self.welcomed = False
        self.leads = False
        # The `ref` of the event that the engine has. It is `free` once the answer is passed on.
        self.thinking = None
        self.free = asyncio.Event()
        self.free.set()
        # The revisions that the tab has yet to call done.
        self.owes_done = set()
        # The daemon has dropped it, and the tab hasn't noticed.
        self.stranded = False

    def cut(self):
        self.leads = False
        self.tab.transport.abort()
        self.daemon.transport.abort()

    def strand(self):
        self.stranded, self.leads, self.thinking = True, False, None
        self.free.set()


class Proxy:
    """A tab's address ends in its seat. `reach(point, seat)` is awaited at each point."""

    def __init__(self, daemon, reach, dice):
        self.links = []
        self.errors = []
        self.barred = set()
        self._daemon, self._reach, self._dice = daemon, reach, dice

    async def start(self):
        self._server = await serve(
            self._relay, "127.0.0.1", 0, compression=None, ping_interval=None, close_timeout=1
        )

    async def stop(self):
        for link in self.links:
            link.cut()
        self._server.close()
        await self._server.wait_closed()

    @property
    def authority(self):
        return f"127.0.0.1:{next(iter(self._server.sockets)).getsockname()[1]}"

    @property
    def leader(self):
        return next((link.seat for link in self.links if link.leads), None)

    def links_of(self, seat):
        return [link for link in self.links if link.seat == seat]

    def strand(self, link):
        link.strand()
        link.daemon.transport.abort()

    async def _relay(self, tab):
        seat = int(tab.request.path.strip("/"))
        if seat in self.barred:
            return
        try:
            daemon = await connect(self._daemon.address, ping_interval=None, proxy=None)
        except (OSError, InvalidHandshake):
            return
        await self._join(seat, tab, daemon)

    async def _join(self, seat, tab, daemon):
        link = Link(seat, tab, daemon)
        self.links.append(link)
        pumps = [asyncio.create_task(pump) for pump in (self._up(link), self._down(link))]
        ends = [asyncio.create_task(end.wait_closed()) for end in (tab, daemon)]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if link.stranded:
            await tab.wait_closed()
        link.cut()
        self.links.remove(link)
        for pump in pumps:
            pump.cancel()

    async def _carries_stranded(self):
        return False

    async def _up(self, link):
        with suppress(ConnectionClosed):
            async for frame in link.tab:
                message = json.loads(frame)
                if message["type"] == "event":
                    await self._before_event(link, message)
                elif message["type"] == "done":
                    await self._reach(points.DONE, link.seat)
                if link.stranded and not await self._carries_stranded():
                    continue
                await link.daemon.send(frame)
                if message["type"] == "done":
                    link.owes_done.discard(message["revision"])

    async def _before_event(self, link, message):
        # The dice are loaded for one figure at a time.
        await link.free.wait()
        await self._reach(points.SENT, link.seat)
        if link.leads:
            self._dice.load(message["uuid"])
            link.thinking = message["ref"]
            link.free.clear()

    async def _down(self, link):
        with suppress(ConnectionClosed):
            async for frame in link.daemon:
                message = json.loads(frame)
                kind = message["type"]
                link.welcomed |= kind == "welcome"
                link.leads |= kind == "lead" and not link.stranded
                link.owes_done |= set(revisions_in(message))
                if link.thinking and link.thinking == message.get("ref"):
                    await self._pass_answer(link, frame, kind)
                    continue
                if link.stranded and kind in JOURNALED:
                    self.errors.append(f"Seat {link.seat} stored dice after it lost the lead")
                await link.tab.send(frame)

    async def _pass_answer(self, link, frame, kind):
        link.thinking = None
        if kind == "error":
            self._dice.take_back()
        if kind in JOURNALED:
            await self._reach(points.JOURNALED, link.seat)
        await link.tab.send(frame)
        if kind == "result":
            await self._reach(points.ANSWERED, link.seat)
        link.free.set()


def revisions_in(message):
    for each in (message, message.get("unfinished"), *message.get("also_unfinished", ())):
        if each and "result" in each:
            yield each["result"]["state"]["revision"]
