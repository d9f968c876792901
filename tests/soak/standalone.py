"""The room and the proxy for a world whose engine runs in its GMs' tabs, all of one browser."""

import asyncio
from collections import defaultdict

from .proxy import Proxy
from .room import Room, until

KILL = "{ postMessage({ fault: 'killed' }); self.close(); }"


class BrowserProxy(Proxy):
    """A tab dials twice, for its link and for its host: see rigged-host.js."""

    def __init__(self, *given):
        super().__init__(*given)
        # By the stand-in's key for a tab. A GM in another browser has none, and starts no Python.
        self.seats = defaultdict(asyncio.Future)
        self._hosts = defaultdict(asyncio.Future)

    async def start(self):
        await super().start()
        self._daemon.wrap("scripts/link/browser/host.js", "rigged-host.js", self.authority)

    async def _relay(self, socket):
        end, key, pair = socket.request.path.strip("/").split("/")
        closed = asyncio.create_task(socket.wait_closed())
        if end == "host":
            self._hosts[pair].set_result(socket)
            await closed
            return
        both = asyncio.gather(self.seats[key], self._hosts[pair])
        await asyncio.wait([both, closed], return_when=asyncio.FIRST_COMPLETED)
        if both.done() and (found := both.result())[0] not in self.barred:
            await self._join(found[0], socket, found[1])

    def strand(self, link):
        """Its host goes on, and must find for itself that the lease has gone."""
        link.strand()

    async def _carries_stranded(self):
        await until(lambda: self.leader is not None, "another tab to take the lease")
        return True


class BrowserRoom(Room):
    proxy_type = BrowserProxy

    async def _seat(self, user, seat):
        tab = await self.join(user, self.daemon.storage)
        self.proxy.seats[str(self.table.tabs.index(tab))].set_result(seat)
        return tab

    async def kill(self, seat):
        links = [link for link in self.proxy.links_of(seat) if link.welcomed]
        for worker in self.gms[seat].page.workers:
            await worker.evaluate(f"void setTimeout(() => {KILL})")
        await until(lambda: not set(links) & set(self.proxy.links), "the link to drop")

    async def fail_storage(self, seat):
        await self.gms[seat].eval("faults.failsWrite = true")

    async def isolate(self, tab, isolated):
        """It doesn't hear the other tabs, nor they it, and it takes none of the fight's dice."""
        await tab.eval("(on) => faults.muted = on", isolated)
        for worker in tab.page.workers:
            await worker.evaluate("(on) => self.ownDice = on", isolated)
