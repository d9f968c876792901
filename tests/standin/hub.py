"""The clients' websockets: orders their writes, broadcasts the results and injects faults."""

import asyncio
import contextlib
import inspect
import json

from . import permissions, writes
from .world import COLLECTIONS
from .writes import Refused, Write


async def call(hook, write):
    result = hook(write)
    if inspect.isawaitable(result):
        await result


class Client:
    """One page load. Its writes, and what it is sent, each keep their order."""

    def __init__(self, socket, user, tab):
        self.socket = socket
        self.user = user
        self.tab = tab
        self.outbox = asyncio.Queue()
        self.writing = asyncio.Lock()
        self.held = False
        self.pings = 0
        self.pongs = 0

    def send(self, message, gate=None):
        self.outbox.put_nowait((json.dumps(message), gate))

    async def deliver(self):
        while True:
            text, gate = await self.outbox.get()
            if gate:
                await gate.wait()
            with contextlib.suppress(ConnectionError):
                await self.socket.send_str(text)


class Hub:
    def __init__(self, world, duplicate_id, channel):
        self.world = world
        self.duplicate_id = duplicate_id
        self.channel = channel
        self.clients = []
        self.log = []
        self.interceptors = []
        self.observers = []
        self.faults = []
        self._writes = {}
        self._traffic = 0

    def online(self):
        return sorted({client.user["_id"] for client in self.clients})

    async def serve(self, socket, user, tab):
        client = Client(socket, user, tab)
        self._announce(user, active=True)
        self.clients.append(client)
        client.send({"kind": "world", "online": self.online(), "documents": self._documents()})
        delivery = asyncio.create_task(client.deliver())
        try:
            async for frame in socket:
                if isinstance(frame.data, str):
                    self._receive(client, json.loads(frame.data))
        finally:
            delivery.cancel()
            self.clients.remove(client)
            self._announce(user, active=False)

    async def close(self):
        for task in list(self._writes):
            task.cancel()
        await asyncio.gather(*(client.socket.close() for client in list(self.clients)))

    def _documents(self):
        found = {kind: list(self.world.collection(kind).values()) for kind in COLLECTIONS}
        settings = [writes.setting_source(*pair) for pair in self.world.settings.items()]
        settings += (self.world.twin_settings or {}).values()
        return {"User": list(self.world.users.values()), "Setting": settings, **found}

    def _announce(self, user, active):
        if user["_id"] not in self.online():
            for client in self.clients:
                client.send({"kind": "presence", "userId": user["_id"], "active": active})

    def _receive(self, client, message):
        if message["kind"] == "pong":
            client.pongs = message["count"]
            return
        self._traffic += 1
        if message["kind"] == "emit":
            self._relay(client, message)
            return
        # A task of its own, so that the write still lands if its tab closes.
        task = asyncio.create_task(self._write(client, message))
        self._writes[task] = client
        task.add_done_callback(self._finish)

    def _finish(self, task):
        del self._writes[task]
        self._traffic += 1
        if not task.cancelled() and task.exception():
            self.faults.append(f"stand-in server: {task.exception()!r}")

    def _relay(self, sender, message):
        recipients = message.get("recipients")
        if message["name"] not in (self.channel, "module.dice-so-nice"):
            return
        for client in self.clients:
            if client is not sender and (recipients is None or client.user["_id"] in recipients):
                client.send({**message, "userId": sender.user["_id"]})

    async def _write(self, client, message):
        write = Write(user=client.user["name"], tab=client.tab, **message["write"])
        async with client.writing:
            write.setting = writes.setting_key(self.world, write)
            try:
                await self._intercept(client, write)
                permissions.check(self.world, write)
                root_type, roots = writes.apply(self.world, write, self.duplicate_id)
            except Refused as refusal:
                write.error = str(refusal)
                self.log.append(write)
                client.send({"kind": "refused", "request": message["request"], "text": write.error})
                return
            self.log.append(write)
            change = {"kind": "change", "rootType": root_type, "roots": roots}
            change |= {"write": {**message["write"], "data": write.data}}
            await self._broadcast(client, write, change, message["request"])
            if write.type == "Combat" and (
                delta := write.options.get("worldTime", {}).get("delta")
            ):
                self._advance_time(client, delta)

    def _advance_time(self, writer, delta):
        """An encounter's update carries the seconds that it moves world time by."""
        settings = self.world.settings
        action = "update" if "core.time" in settings else "create"
        settings["core.time"] = settings.get("core.time", 0) + delta
        source = writes.setting_source("core.time", settings["core.time"])
        change = {"kind": "change", "rootType": "Setting", "roots": {source["_id"]: source}}
        change["write"] = {"type": "Setting", "action": action, "data": [source], "options": {}}
        for client in self.clients:
            client.send({**change, "userId": writer.user["_id"]})

    async def _intercept(self, client, write):
        client.held = True
        try:
            for hook in list(self.interceptors):
                await call(hook, write)
        except Exception as error:
            raise Refused(str(error) or repr(error)) from error
        finally:
            client.held = False

    async def _broadcast(self, writer, write, change, request):
        change["userId"] = writer.user["_id"]
        for client in self.clients:
            if client is not writer:
                client.send(change)
        # The answer keeps its place in the writer's line, so later changes can't overtake it.
        gate = asyncio.Event()
        writer.send({**change, "request": request}, gate)
        writer.held = True
        try:
            for hook in list(self.observers):
                await call(hook, write)
        finally:
            writer.held = False
            gate.set()

    async def settled(self, ignore_held):
        """Ping every tab until a whole round trip passes with no traffic."""

        def stuck(client):
            return ignore_held and client.held

        def busy(client):
            frozen = getattr(client.tab, "frozen", False)
            return client.pongs < client.pings and not frozen and not stuck(client)

        while True:
            before = self._traffic
            for client in self.clients:
                client.pings += 1
                client.send({"kind": "ping", "count": client.pings})
            while any(map(busy, self.clients)) or not all(map(stuck, self._writes.values())):
                await asyncio.sleep(0.003)
            if self._traffic == before:
                return
