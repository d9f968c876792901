"""A real daemon on a thread, and GM tabs that speak raw JSON to it."""

import asyncio
import json
from concurrent.futures import Future
from contextlib import ExitStack, closing
from threading import Thread

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from bleedout.engine.protocol import PROTOCOL
from bleedout.server.app import Daemon
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.database import read_only
from bleedout.storage.history import History

SECONDS = 20


def hello(token, world="campaign", **fields):
    home = {"key": "key", "id": world, "title": "A campaign", "system": "none"}
    usual = {"type": "hello", "protocol": PROTOCOL, "version": "1", "world": world and home}
    return {**usual, "token": token, **fields}


def rules(ruleset="tft", **fields):
    return {"type": "rules", "ref": 1, "ruleset": ruleset, "stamp": "test", **fields}


def event(state=None, uuid="Actor.grom", name="Grom", **fields):
    return {
        "type": "event",
        "ref": 2,
        "uuid": uuid,
        "count": state["count"] if state else 0,
        "state": state,
        "sheet": {"name": name, "hp": 13, "max_hp": 13, "scores": {"str": 13, "con": 9}},
        "seen": None,
        "event": {"turn": 0, **fields},
        "present": 0,
    }


def blow(amount=19, id="blow", **fields):
    return event(kind="wound", id=id, amount=amount, **fields)


def undo(state):
    return event(state, kind="undo", id="undo", by={"gm": True}, revision=state["revision"])


def history_in(path):
    with read_only(path) as connection:
        return list(History(connection).entries())


class Tab:
    def __init__(self, connection):
        self.connection = connection

    def tell(self, message):
        self.connection.send(message if isinstance(message, str | bytes) else json.dumps(message))

    def next(self):
        return json.loads(self.connection.recv(SECONDS))

    def ask(self, message):
        self.tell(message)
        while (reply := self.next())["type"] == "ping":
            self.tell({"type": "pong"})
        return reply

    def state_after(self, message):
        return self.ask(message)["result"]["state"]

    def worlds(self):
        return self.ask({"type": "status", "ref": 9})["worlds"]

    def close_code(self):
        """Waits for the daemon to hang up."""
        try:
            while True:
                self.connection.recv(SECONDS)
        except ConnectionClosed as closed:
            return closed.rcvd.code if closed.rcvd else None


class Tabs(ExitStack):
    address: str
    token: str

    def stranger(self, **options):
        return Tab(self.enter_context(connect(self.address, proxy=None, **options)))

    def tab(self, world="campaign", **options):
        tab = self.stranger(**options)
        tab.welcome = tab.ask(hello(self.token, world))
        assert tab.welcome["type"] == "welcome"
        return tab

    def candidate(self, world="campaign", **chosen):
        tab = self.tab(world)
        assert tab.ask(rules(**chosen))["type"] == "rules_set"
        return tab

    def leader(self, world="campaign", **chosen):
        tab = self.candidate(world, **chosen)
        tab.unfinished = tab.next()["unfinished"]
        return tab


class Host(Tabs):
    """Every die shows 3, so that a blow for 19 leaves Grom dying."""

    def __init__(self, path, patience=8.0):
        super().__init__()
        self.folder, self.thrown, started = DataFolder(path), 0, Future()
        thread = Thread(target=lambda: asyncio.run(self._serve(patience, started)), daemon=True)
        thread.start()
        self.port = started.result(SECONDS)
        self.address = f"ws://127.0.0.1:{self.port}"
        self.callback(thread.join, SECONDS)
        self.callback(self._loop.call_soon_threadsafe, self._stop.set)

    @property
    def token(self):
        return self.folder.token()

    def inside(self, work):
        """Runs on the daemon's own thread."""

        async def run():
            return work(self._daemon)

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result(SECONDS)

    def _throw(self, sides):
        self.thrown += 1
        return 3

    async def _serve(self, patience, started):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        try:
            self._daemon = Daemon(self.folder, self._throw, patience)
        except Exception as error:
            return started.set_exception(error)
        with closing(self._daemon):
            async with self._daemon.listen("127.0.0.1", 0) as server:
                started.set_result(next(iter(server.sockets)).getsockname()[1])
                await self._stop.wait()
        return None
