"""Drives an ordinary Firefox by WebDriver BiDi, which it speaks with no driver in between."""

import asyncio
import base64
import json
from contextlib import asynccontextmanager
from itertools import count

from websockets.asyncio.client import connect

from tools.get_firefox import firefox

PATIENCE = 60
# Under a name that isn't localhost a page is insecure, as a Foundry on a home network is.
HOST = "foundry.test"
PREFERENCES = {"network.dns.localDomains": HOST, "network.dns.disabled": True}
ENTER, CONTROL = "\ue007", "\ue009"

# The middle of the last match that has these words, once a pointer there would hit it.
POINT = """([selector, words]) => {
  const found = [...document.querySelectorAll(selector)].findLast(
    (each) => !each.disabled && each.textContent.includes(words));
  if (!found || !standin.reachable(found)) return null;
  const { x, y, width, height } = found.getBoundingClientRect();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}"""
READS = """([selector, words]) => [...document.querySelectorAll(selector)].some((each) =>
  each.checkVisibility() && (each.alt || each.innerText).replace(/\\s+/g, " ").includes(words))"""


@asynccontextmanager
async def launch(profile):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    options = ("--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
    with (profile / "output.log").open("w") as log:
        process = await asyncio.create_subprocess_exec(firefox(), *options, stdout=log, stderr=log)
    try:
        announced = profile / "WebDriverBiDiServer.json"
        async with asyncio.timeout(PATIENCE):
            while not (announced.exists() and announced.stat().st_size):
                await asyncio.sleep(0.1)
        address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(announced.read_text()))
        async with connect(address, max_size=None, ping_interval=None) as socket:
            browser = Browser(socket)
            await browser.send("session.new", capabilities={})
            await browser.send("session.subscribe", events=["log.entryAdded"])
            yield browser
    finally:
        process.terminate()
        await process.wait()


class Browser:
    """Takes one command at a time. `errors` has all that its pages threw or logged as errors."""

    def __init__(self, socket):
        self.errors = []
        self._socket = socket
        self._ids = count()

    async def send(self, method, **params):
        await self._socket.send(
            json.dumps({"id": next(self._ids), "method": method, "params": params})
        )
        while (message := json.loads(await self._socket.recv()))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", f"{method}: {message}"
        return message["result"]

    async def open(self, url):
        """A laptop's window, with storage of its own."""
        profile = await self.send("browser.createUserContext")
        window = await self.send("browsingContext.create", type="window", **profile)
        screen = Screen(self, window["context"])
        await screen.send("browsingContext.setViewport", viewport={"width": 1366, "height": 768})
        await screen.send("browsingContext.navigate", url=url, wait="complete")
        await screen.eval("() => standinStarted")
        return screen


class Screen:
    def __init__(self, browser, context):
        self._browser = browser
        self._context = context

    async def send(self, method, **params):
        return await self._browser.send(method, context=self._context, **params)

    async def eval(self, function, arg=None):
        call = f"(async () => JSON.stringify(await ({function})({json.dumps(arg)}) ?? null))()"
        target = {"context": self._context}
        answer = await self._browser.send(
            "script.evaluate", expression=call, target=target, awaitPromise=True
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    async def until(self, function, arg=None):
        for _ in range(PATIENCE * 10):
            if result := await self.eval(function, arg):
                return result
            await asyncio.sleep(0.1)
        shown = await self.eval("() => document.body.innerText")
        raise AssertionError(f"Waited for {arg or function}.\n{self._browser.errors}\n{shown}")

    async def sees(self, selector, words=""):
        await self.until(READS, [selector, words])

    async def click(self, selector, words="", button=0):
        move = {"type": "pointerMove", **await self.until(POINT, [selector, words])}
        press = [{"type": step, "button": button} for step in ("pointerDown", "pointerUp")]
        await self._perform("pointer", [move, *press])

    async def keys(self, text, holding=""):
        steps = [("keyDown", key) for key in holding]
        steps += [(step, key) for key in text for step in ("keyDown", "keyUp")]
        steps += [("keyUp", key) for key in holding]
        await self._perform("key", [{"type": step, "value": key} for step, key in steps])

    async def fill(self, selector, text):
        await self.click(selector)
        await self.keys("a", holding=CONTROL)
        await self.keys(text)

    async def screenshot(self, path):
        path.parent.mkdir(exist_ok=True)
        picture = await self.send("browsingContext.captureScreenshot")
        path.write_bytes(base64.b64decode(picture["data"]))

    async def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        await self.send("input.performActions", actions=[source])
