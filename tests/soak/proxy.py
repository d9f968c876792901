"""Sits between the GM tabs and the daemon, on loopback, so that a fault can strike in between."""

import asyncio
import json
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from . import points


class Link:
    def __init__(self, seat, tab, daemon):
        self.seat, self.tab, self.daemon = seat, tab, daemon
        self.leads = False
        self.thinking = False
        # The revisions that the tab has yet to call done.
        self.owes_done = set()
        # The daemon has dropped it, and the tab hasn't noticed.
        self.stranded = False

    def cut(self):
        self.leads = False
        self.tab.transport.abort()
        self.daemon.transport.abort()

    def strand(self):
        self.stranded, self.leads, self.thinking = True, False, False
        self.daemon.transport.abort()


class Proxy:
    """A tab's address ends in its seat. `reach(point, seat)` is awaited at each point."""

    def __init__(self, daemon, reach, on_request):
        self.links = []
        self.barred = set()
        self._daemon, self._reach, self._on_request = daemon, reach, on_request

    async def start(self):
        self._server = await serve(
            self._relay, "127.0.0.1", 0, compression=None, ping_interval=None, close_timeout=1
        )

    async def stop(self):
        for link in self.links:
            link.cut()
        self._server.close()
        await self._server.wait_closed()

    def address(self, seat):
        return f"ws://127.0.0.1:{next(iter(self._server.sockets)).getsockname()[1]}/{seat}"

    @property
    def leader(self):
        return next((link.seat for link in self.links if link.leads), None)

    def links_of(self, seat):
        return [link for link in self.links if link.seat == seat]

    async def _relay(self, tab):
        seat = int(tab.request.path.strip("/"))
        if seat in self.barred:
            return
        try:
            daemon = await connect(self._daemon.address, ping_interval=None, proxy=None)
        except (OSError, InvalidHandshake):
            return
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

    async def _up(self, link):
        with suppress(ConnectionClosed):
            async for frame in link.tab:
                message = json.loads(frame)
                if link.stranded:
                    continue
                if message["type"] == "event":
                    # The dice are loaded for one figure at a time.
                    while link.thinking:
                        await asyncio.sleep(0.001)
                    await self._reach(points.SENT, link.seat)
                    if not link.leads:
                        continue
                    self._on_request(message["uuid"])
                    link.thinking = True
                elif message["type"] == "done":
                    await self._reach(points.DONE, link.seat)
                await link.daemon.send(frame)
                if message["type"] == "done":
                    link.owes_done.discard(message["revision"])

    async def _down(self, link):
        with suppress(ConnectionClosed):
            async for frame in link.daemon:
                message = json.loads(frame)
                kind = message["type"]
                link.leads |= kind == "lead"
                link.thinking &= kind not in ("result", "refused", "held", "error")
                for each in (
                    message,
                    message.get("unfinished"),
                    *message.get("also_unfinished", ()),
                ):
                    if each and "result" in each:
                        link.owes_done.add(each["result"]["state"]["revision"])
                if kind in ("result", "held"):
                    await self._reach(points.JOURNALED, link.seat)
                await link.tab.send(frame)
                if kind == "result":
                    await self._reach(points.ANSWERED, link.seat)
