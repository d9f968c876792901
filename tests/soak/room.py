"""The tabs at one table, and their daemon: what faults break, and people put right."""

import asyncio
import re
from itertools import count

from tests.browser.game import SCRIPTS

from .proxy import Proxy
from .setting import PLAYER, UUIDS

PATIENCE = 60
FAILED = "This write was failed on purpose"
# Foundry reports each refused write, and a late one may well be refused.
EXPECTED_ERRORS = re.compile(f"{FAILED}|already exists within|does not exist!")
# Cards are still made, but laying out and painting them would take much of the run's time.
UNDRAWN = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("body { display: none !important }");
  document.adoptedStyleSheets.push(sheet);
}"""
STANDING = f"""async () => {{
  const {{ connection }} = await import("{SCRIPTS}/link/connection.js");
  const {{ presentTurn }} = await import("{SCRIPTS}/turns/clock.js");
  connection.hurry();
  const saved = presentTurn() === (game.settings.get("bleedout", "clock").turn ?? 0);
  return saved && (connection.leader?.idle ?? true) ? connection.status.standing : "busy";
}}"""


async def until(test, what):
    deadline = asyncio.get_running_loop().time() + PATIENCE
    while not test():
        if asyncio.get_running_loop().time() > deadline:
            raise TimeoutError(f"Waited {PATIENCE} s for {what}")
        await asyncio.sleep(0.003)


class Dice:
    """Each figure throws its own faces, so the order in which figures are handled is free."""

    def __init__(self, daemon):
        self._daemon = daemon
        self.script({})

    def script(self, faces):
        self._scripted = {uuid: faces.get(name, []) for name, uuid in UUIDS.items()}
        self._left, self._loaded = dict(self._scripted), None

    def load(self, uuid):
        if self._loaded:
            self._left[self._loaded] = self._daemon.unthrown
        self._loaded = uuid
        self._daemon.load(*self._left.get(uuid, []))

    def take_back(self):
        """Dice that couldn't be stored were never seen, and are thrown again."""
        self._daemon.load(*self._left.get(self._loaded, []))

    def thrown(self):
        self.load(None)
        return {name: len(self._scripted[u]) - len(self._left[u]) for name, u in UUIDS.items()}


class Room:
    proxy_type = Proxy

    def __init__(self, table, daemon, reach, dice):
        self.table, self.daemon = table, daemon
        self.proxy = self.proxy_type(daemon, reach, dice)
        # The GM tabs that have the token and are in working order, by seat.
        self.gms = {}
        self.player = None
        self._seats = count()
        self._closed = {}
        self._visitor = None

    async def open(self, gms):
        await self.join_gm(gms[0])
        await until(lambda: "bleedout.rulebooks" in self.table.world.settings, "the rules")
        self.player, *_ = await asyncio.gather(self.join(PLAYER), *map(self.join_gm, gms[1:]))

    async def join(self, user, storage=None):
        tab = await self.table.join(user, storage=storage, viewport=(100, 100))
        await tab.page.context.add_init_script(UNDRAWN)
        await tab.page.evaluate(UNDRAWN)
        return tab

    async def join_gm(self, user):
        for seat, tab in self._closed.items():
            if tab.user == user:
                await self._closed.pop(seat).reopen()
                self.gms[seat] = tab
                return
        seat = next(self._seats)
        self.gms[seat] = await self._seat(user, seat)

    async def _seat(self, user, seat):
        address = f"ws://{self.proxy.authority}/{seat}"
        return await self.join(user, self.daemon.storage | {"bleedout.address": address})

    async def kill(self, seat):
        """Kill the engine that serves this seat. Returns what restarts it, if anything must."""
        return await self.kill_all()

    async def kill_all(self):
        links = [link for link in self.proxy.links if link.welcomed and not link.stranded]
        await self.daemon.kill()
        await until(lambda: not set(links) & set(self.proxy.links), "the links to drop")
        return self.daemon.start

    async def isolate(self, tab, isolated):
        """A daemon's tabs never talk to each other."""

    async def close_gm(self, seat):
        tab = self._closed[seat] = self.gms.pop(seat)
        await tab.page.close()

    async def toggle_visitor(self):
        """A co-GM who has no daemon comes, or goes."""
        if self._visitor is None:
            self._visitor = await self.join("Co-GM", {"bleedout.greeted": True})
        elif self._visitor.page.is_closed():
            await self._visitor.reopen()
        else:
            await self._visitor.page.close()

    async def close(self):
        self.take_errors()
        try:
            await asyncio.gather(*(tab.close() for tab in self.table.tabs))
            await self.table.close()
        finally:
            await self.proxy.stop()

    def seat_of(self, tab):
        return next((seat for seat, each in self.gms.items() if each is tab), None)

    async def is_quiet(self):
        """Whether one tab leads, the others stand by, and nothing is left to write."""
        writes = len(self.table.writes)
        await self.table.settled(ignore_held=True)
        standings = await asyncio.gather(*(tab.eval(STANDING) for tab in self.gms.values()))
        if sorted(standings) != ["leading", *["standby"] * (len(standings) - 1)]:
            return False
        await self.table.settled(ignore_held=True)
        leading = [link for link in self.proxy.links if link.leads]
        return writes == len(self.table.writes) and [link.owes_done for link in leading] == [set()]

    def take_errors(self):
        errors = [f"{tab}: {error}" for tab in self.table.tabs for error in tab.errors]
        errors += self.proxy.errors
        for each in (*self.table.tabs, self.proxy):
            each.errors.clear()
        return [error for error in errors if not EXPECTED_ERRORS.search(error)]
