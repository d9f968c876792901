"""Does for the workers of one browser what `DaemonProcess` does for a daemon."""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from aiohttp import web

from tests.daemon_process import loaded_dice
from tests.standin import Table
from tests.standin.pages import Page
from tests.standin.table import Tab

HERE = Path(__file__).parent
# Chromium would optimise Python in the background, which more than doubles the cost of each start.
CHEAP_START = ["--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"]
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}


@asynccontextmanager
async def serving(*routes):
    """Yields the port."""
    app = web.Application()
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


@asynccontextmanager
async def rigged(module, folder):
    """A rig that is running, with its own copy of the standalone module."""
    shutil.rmtree(folder / "module", ignore_errors=True)
    rig = Rig(shutil.copytree(module, folder / "module"), folder / "dice.json")
    routes = web.post("/die/{sides}", rig.serve_die), web.get("/worker", rig.serve_worker)
    async with serving(*routes) as port:
        rig.wrap("standalone/pyodide.mjs", "rigged-pyodide.js", f"127.0.0.1:{port}")
        yield rig


class Rig:
    def __init__(self, module, dice):
        self.module = module
        # Tabs that join with these client settings share one browser profile.
        self.storage = {"bleedout.browser": "rigged"}
        self._dice, self._throw = dice, loaded_dice(dice)
        self._running = True
        self._workers = set()
        self.load()

    def wrap(self, name, wrapper, address):
        """Put one of our scripts in a file's place. It imports the file as `real-<name>`."""
        file = self.module / name
        if not (real := file.with_name(f"real-{file.name}")).exists():
            file.rename(real)
        script = (HERE / wrapper).read_text(encoding="utf-8")
        file.write_text(script.replace("ADDRESS", address), encoding="utf-8")

    def open_table(self, browser, **options):
        return SharedProfileTable.open(browser, **{"module_dir": self.module, **options})

    def load(self, *faces):
        self._dice.write_text(json.dumps(faces))

    @property
    def unthrown(self):
        return json.loads(self._dice.read_text())

    async def start(self):
        self._running = True
        await self._order("start")
        return self

    async def kill(self, silently=False):
        """Workers die, and their replacements wait for `start`."""
        self._running = False
        await self._order("vanish" if silently else "crash")

    async def _order(self, order):
        for worker in list(self._workers):
            with suppress(ConnectionError):
                await worker.send_str(order)

    async def serve_die(self, request):
        face = self._throw(int(request.match_info["sides"]))
        return web.json_response(face, headers=ANY_ORIGIN)

    async def serve_worker(self, request):
        worker = web.WebSocketResponse(timeout=1)
        await worker.prepare(request)
        self._workers.add(worker)
        try:
            if self._running:
                await worker.send_str("start")
            await worker.receive()
        finally:
            self._workers.discard(worker)
        return worker


class SharedProfileTable(Table):
    """GMs whose client settings name a browser join as tabs of that one."""

    def __init__(self, *given):
        super().__init__(*given)
        self._profile = None
        self._joining = asyncio.Lock()

    async def join(self, user, storage=None, **options):
        if "bleedout.browser" not in (storage or {}):
            return await super().join(user, storage, **options)
        async with self._joining:
            if self._profile is None:
                tab = await super().join(user, storage, **options)
                self._profile, tab.close = tab.page.context, lambda: tab.page.close()
                return tab
        return await another_tab(self, self._profile, user)

    async def close(self):
        try:
            await super().close()
        finally:
            if self._profile:
                await self._profile.close()


async def another_tab(table, profile, user):
    """A tab in a browser profile that is already open. Closing it leaves the profile."""
    page, key = Page(await profile.new_page()), str(len(table.tabs))
    tab = Tab(user, page, f"{table.url}/game?{urlencode({'user': user, 'tab': key})}")
    tab.close = lambda: tab.page.close()
    table.tabs.append(tab)
    table.server.tabs[key] = tab
    await tab.load()
    return tab
