"""Pages that are kept from one table to the next, since a new one takes three times as long."""

import json
import socket
from functools import cache

# Any small file of the same origin, which keeps the page's process and what it has cached.
BETWEEN_TABLES = "/icons/svg/skull.svg"
STORE = """(items) => {
  localStorage.clear();
  sessionStorage.clear();
  for (const [key, value] of items) localStorage.setItem(key, value);
}"""
# What a test does with these would outlast it.
LASTING = ("add_", "clock", "context", "emulate_", "expose_", "on", "route", "set_default")


class Page:
    """A Playwright page that knows whether another test may have it."""

    def __init__(self, page):
        self.real, self.reusable = page, True

    def __getattr__(self, name):
        self.reusable &= not name.startswith(LASTING)
        return getattr(self.real, name)


class Pages:
    """Each is in a browser profile of its own. They serve one table at a time, on one port."""

    def __init__(self, browser):
        self.browser = browser
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.in_use = False
        self._idle = []

    async def take(self, url, storage, viewport):
        if self._idle:
            page = self._idle.pop()
        else:
            context = await self.browser.new_context(ignore_https_errors=True)
            page = Page(await context.new_page())
            await page.goto(url + BETWEEN_TABLES)
        await page.set_viewport_size({"width": viewport[0], "height": viewport[1]})
        await page.evaluate(STORE, [[key, json.dumps(value)] for key, value in storage.items()])
        return page

    async def keep(self, page, url):
        await page.mouse.move(0, 0)
        await page.goto(url + BETWEEN_TABLES)
        self._idle.append(page)


shared_pages = cache(Pages)
