"""A small blocking client, for the command line."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import TypeAdapter
from websockets.sync.client import ClientConnection, connect

from bleedout import VERSION
from bleedout.engine.messages import Outgoing
from bleedout.engine.protocol import (
    PROTOCOL,
    Asks,
    Error,
    Hello,
    Lead,
    Ping,
    Problem,
    Welcome,
    World,
)

OUTGOING: TypeAdapter[Outgoing] = TypeAdapter(Outgoing)
SECONDS = 10


class Client:
    def __init__(self, connection: ClientConnection, hello: Hello) -> None:
        self._connection = connection
        connection.send(hello.model_dump_json())
        welcome = self._receive()
        if not isinstance(welcome, Welcome):
            raise Problem("malformed", "The daemon didn't answer with a welcome.")
        self.welcome = welcome

    @classmethod
    @contextmanager
    def connect(
        cls, address: str, token: str, world: World | None = None, tls: ssl.SSLContext | None = None
    ) -> Iterator["Client"]:
        hello = Hello(protocol=PROTOCOL, token=token, version=VERSION, world=world)
        with connect(address, ssl=tls, proxy=None, open_timeout=SECONDS) as connection:
            yield cls(connection, hello)

    def ask(self, message: Asks) -> Outgoing:
        self._connection.send(message.model_dump_json())
        while isinstance(reply := self._receive(), Lead | Ping):
            pass
        return reply

    def _receive(self) -> Outgoing:
        message = OUTGOING.validate_json(self._connection.recv(SECONDS))
        if isinstance(message, Error):
            raise Problem(message.code, message.message)
        return message
