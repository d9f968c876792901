"""The web server: one world, one module, and the page that loads them."""

import json
import socket
from functools import partial
from mimetypes import guess_type
from pathlib import Path

from aiohttp import web

from . import art, systems
from .hub import Hub
from .party import add_party
from .world import World

HERE = Path(__file__).parent
PROJECT = HERE.parent.parent
HANDLEBARS = PROJECT / "node_modules/handlebars/dist/handlebars.min.js"


class Server:
    """Needs no Playwright. `client_settings` is {user name: {setting key: value}}."""

    def __init__(
        self,
        system="fantasy-trip",
        system_version=None,
        generation=13,
        duplicate_id="replace",
        module_dir=None,
        party=True,
        libwrapper=False,
        world_id="the-ford",
        clean_first=False,
        client_settings=None,
    ):
        if generation not in (13, 14) or duplicate_id not in ("replace", "reject"):
            raise ValueError("generation is 13 or 14, and duplicate_id is replace or reject")
        if not HANDLEBARS.exists():
            raise FileNotFoundError("The stand-in needs Handlebars: run `npm ci`")
        self.module_dir = Path(module_dir or PROJECT / "foundry-module")
        manifest = json.loads((self.module_dir / "module.json").read_text(encoding="utf-8"))
        self.system = systems.load(system)
        self.client_settings = client_settings or {}
        # Files kept by the browser make a reload three times as cheap.
        self.cached = False
        self.config = {
            "generation": generation,
            "manifest": manifest,
            "system": {"id": system, "version": system_version or self.system.VERSION},
            "worldId": world_id,
            "libWrapper": libwrapper,
            "cleanFirst": clean_first,
        }
        self.world = World()
        if party:
            add_party(self.world, self.system)
        channel = f"module.{manifest['id']}" if manifest.get("socket") else None
        self.hub = Hub(self.world, duplicate_id, channel)
        self.tabs = {}
        self.url = None

    async def start(self, at=0, ssl=None):
        """Listen on a socket, or on a port of 127.0.0.1, and return the address."""
        listener = socket.create_server(("127.0.0.1", at)) if isinstance(at, int) else at
        self._runner = web.AppRunner(self._app(), access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.SockSite(self._runner, listener, ssl_context=ssl).start()
        self.url = f"{'https' if ssl else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"
        return self.url

    async def stop(self):
        await self.hub.close()
        await self._runner.cleanup()

    def _app(self):
        app, module = web.Application(), self.config["manifest"]["id"]
        app.add_routes(
            [
                web.get("/", serve_file(HERE / "client/index.html")),
                web.get("/handlebars.js", serve_file(HANDLEBARS)),
                web.get("/game", self._page),
                web.get("/socket", self._socket),
                web.get("/icons/svg/{name}.svg", serve_art(art.icon)),
                web.get("/portraits/{name}.svg", serve_art(art.portrait)),
                web.get("/client/{name:.+}", serve_folder(HERE / "client")),
                web.get(f"/modules/{module}/{{name:.+}}", serve_folder(self.module_dir)),
            ]
        )
        app.on_response_prepare.append(partial(set_headers, server=self))
        return app

    def _user(self, request):
        try:
            return self.world.user(request.query["user"])
        except KeyError:
            raise web.HTTPNotFound(text="No such user") from None

    async def _page(self, request):
        user = self._user(request)
        config = {"userId": user["_id"], "storage": self.client_settings.get(user["name"], {})}
        text = json.dumps(self.config | config).replace("<", "\\u003c")
        page = (HERE / "client/game.html").read_text(encoding="utf-8")
        return web.Response(text=page.replace('"CONFIG"', text), content_type="text/html")

    async def _socket(self, request):
        user = self._user(request)
        link = web.WebSocketResponse(timeout=1, compress=False)
        await link.prepare(request)
        await self.hub.serve(link, user, self.tabs.get(request.query.get("tab")))
        return link


def serve_file(path):
    async def handler(_request):
        return web.FileResponse(path)

    return handler


def serve_folder(folder):
    """A page loads some 200 small files, which is quicker without aiohttp's threads."""

    async def handler(request):
        file = folder / request.match_info["name"]
        if not (file.resolve().is_relative_to(folder.resolve()) and file.is_file()):
            raise web.HTTPNotFound
        return web.Response(body=file.read_bytes(), content_type=guess_type(file)[0])

    return handler


def serve_art(draw):
    async def handler(request):
        return web.Response(text=draw(request.match_info["name"]), content_type="image/svg+xml")

    return handler


async def set_headers(request, response, server):
    cached = server.cached and request.path != "/game"
    response.headers["Cache-Control"] = "max-age=3600" if cached else "no-cache"
    # Some Windows machines register .js as plain text, which browsers won't import.
    if request.path.endswith((".js", ".mjs")) and response.status == 200:
        response.headers["Content-Type"] = "text/javascript; charset=utf-8"
