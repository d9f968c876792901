"""The stand-in as tests see it: a table of people, each in a browser tab."""

import asyncio
import json
from urllib.parse import urlencode

from .pages import Page, Pages, shared_pages
from .server import Server

PATIENCE = 20

# Results pass through JSON, so documents come back as their source and sets as lists.
EVALUATE = """async ([source, arg]) => {
  const value = (0, eval)(source);
  const result = await (typeof value === "function" ? value(arg) : value);
  return JSON.stringify(result, (_, each) => (each instanceof Set ? [...each] : each)) ?? "null";
}"""


class Tab:
    def __init__(self, user, page, url):
        self.user = user
        self.url = url
        self.errors = []
        self.frozen = False
        self._debugger = None
        self._watch(page)

    def _watch(self, page):
        self.page = page
        page.real.context.set_default_timeout(PATIENCE * 1000)
        page.real.on("pageerror", self._on_error)
        page.real.on("console", self._on_console)

    def unwatch(self):
        self.page.real.remove_listener("pageerror", self._on_error)
        self.page.real.remove_listener("console", self._on_console)

    def __repr__(self):
        return f"<Tab of {self.user}>"

    def _on_error(self, error):
        self.errors.append(error.stack or error.message)

    def _on_console(self, message):
        # Chromium logs every refused websocket, and no page can prevent that.
        if message.type == "error" and not message.text.startswith("WebSocket connection to"):
            self.errors.append(f"{message.text} ({message.location['url']})")

    async def load(self):
        await self.page.goto(self.url)
        try:
            await asyncio.wait_for(self.page.evaluate("standinStarted"), PATIENCE)
        except Exception as error:
            raise AssertionError(f"{self} did not start: {error!r} {self.errors}") from error

    async def reload(self):
        await self.thaw()
        await self.load()

    async def close(self):
        await self.page.context.close()

    async def reopen(self):
        """After `page.close()`, which keeps the browser profile."""
        self._watch(Page(await self.page.context.new_page()))
        await self.load()

    async def eval(self, js, arg=None):
        """Run an expression, or a function of `arg`, and await its result."""
        return json.loads(await self.page.evaluate(EVALUATE, [js, arg]))

    async def until(self, js, arg=None, timeout=PATIENCE):
        """Poll until the result is truthy in JavaScript's sense, and return it."""
        deadline = asyncio.get_running_loop().time() + timeout
        while (last := await self.eval(js, arg)) in (None, False, ""):
            if asyncio.get_running_loop().time() > deadline:
                raise AssertionError(
                    f"{self} waited {timeout} s for: {js}\nargument: {arg!r}\n"
                    f"last result: {last!r}\nerrors: {self.errors}"
                )
            await asyncio.sleep(0.02)
        return last

    async def notifications(self):
        """Every notification since the page loaded, as {type, text}."""
        return await self.eval("standin.notifications")

    async def notices(self):
        """The text of the notifications that are on screen now."""
        return await self.page.locator("#notifications .notification").all_inner_texts()

    async def alerts(self):
        """Each "sound", "pip" and passing "card" that a message has caused since the last call."""
        return await self.eval("standin.alerts.splice(0).map(({ kind }) => kind)")

    async def sidebar(self, showing):
        """Show "chat" or "combat", or make it "closed". A reload keeps it so."""
        await self.eval("standin.sidebar", showing)

    async def theme(self, name):
        await self.eval("standin.theme", name)

    async def reachable(self, selector):
        """Whether a person could point at the last match, scrolling only what scrolls for them."""
        return await self.page.locator(selector).last.evaluate("(each) => standin.reachable(each)")

    async def land_dice(self):
        """Wait for Dice So Nice to throw, and land all that is in the air on this client."""
        await self.until("standin.dice.rolling > 0")
        await self.eval("standin.dice.land()")

    async def freeze(self):
        """Stop the tab's JavaScript. Its sockets stay open, as in a hung tab."""
        self._debugger = await self.page.context.new_cdp_session(self.page.real)
        paused = asyncio.Event()
        self._debugger.on("Debugger.paused", lambda _: paused.set())
        await self._debugger.send("Debugger.enable")
        await self._debugger.send("Runtime.evaluate", {"expression": "setTimeout(()=>{debugger})"})
        await asyncio.wait_for(paused.wait(), PATIENCE)
        self.frozen = True

    async def thaw(self):
        if self.frozen:
            self.frozen = False
            await self._debugger.send("Debugger.resume")
            await self._debugger.detach()


class Table:
    def __init__(self, pages, server):
        self.pages = pages
        self.server = server
        self.world = server.world
        self.system = server.system
        self.writes = server.hub.log
        self.tabs = []
        self._closed = False

    @classmethod
    async def open(cls, browser, ssl=None, dice_so_nice=False, **options):
        """Options are those of `Server`. With an SSL context, the world is served over https.

        `dice_so_nice` is the seconds that dice roll for, or True for until `Tab.land_dice`.
        """
        pages = shared_pages(browser)
        # Shared pages have cached this checkout's module.
        if pages.in_use or ssl or options.get("module_dir"):
            pages = Pages(browser)
        server = Server(**options)
        server.config["diceSoNice"] = dice_so_nice
        pages.in_use = server.cached = True
        await server.start(pages.socket.dup(), ssl)
        return cls(pages, server)

    @property
    def url(self):
        return self.server.url

    @property
    def open_tabs(self):
        return [tab for tab in self.tabs if not tab.page.is_closed()]

    async def join(self, user, storage=None, viewport=(1280, 800)):
        """Open a tab in a browser profile of its own, with these client settings."""
        page = await self.pages.take(self.url, storage or {}, viewport)
        key = str(len(self.tabs))
        tab = Tab(user, page, f"{self.url}/game?{urlencode({'user': user, 'tab': key})}")
        self.tabs.append(tab)
        self.server.tabs[key] = tab
        await tab.load()
        return tab

    def intercept(self, hook):
        """Call `hook(write)` before each write: await to hold it, raise to fail it.

        Later writes of the same tab wait behind a held one. Returns a function that unhooks.
        """
        return register(self.server.hub.interceptors, hook)

    def after_write(self, hook):
        """Call `hook(write)` once a write has landed and before its writer hears so."""
        return register(self.server.hub.observers, hook)

    async def settled(self, ignore_held=False):
        """Wait until no write is in flight and every tab that isn't frozen has caught up."""
        try:
            await asyncio.wait_for(self.server.hub.settled(ignore_held), PATIENCE)
        except TimeoutError:
            held = [client.tab for client in self.server.hub.clients if client.held]
            raise AssertionError(
                f"The table did not settle. Held: {held}. Last writes: {self.writes[-3:]}"
            ) from None

    def snapshot(self):
        return self.world.snapshot()

    async def restore(self, snapshot):
        """Restore a backup. As in Foundry, nobody is in the world meanwhile."""
        for tab in self.open_tabs:
            await tab.thaw()
            await tab.page.goto("about:blank")
        await self.settled(ignore_held=True)
        self.world.restore(snapshot)
        for tab in self.open_tabs:
            await tab.load()

    async def close(self):
        """Close everything, then fail on any error that the test left on a tab's list."""
        if self._closed:
            return
        self._closed = True
        errors = [f"{tab}: {error}" for tab in self.tabs for error in tab.errors]
        await asyncio.gather(*map(self._let_go, self.open_tabs))
        await self.server.stop()
        self.pages.in_use = False
        if not self._shares_pages:
            self.pages.socket.close()
        errors += self.server.hub.faults
        if errors:
            raise AssertionError("Unexpected errors:\n" + "\n".join(errors))

    @property
    def _shares_pages(self):
        return self.pages is shared_pages(self.pages.browser)

    async def _let_go(self, tab):
        tab.unwatch()
        if tab.page.reusable and self._shares_pages:
            await self.pages.keep(tab.page, self.url)
        else:
            await tab.close()


def register(hooks, hook):
    hooks.append(hook)
    return lambda: hooks.remove(hook)
