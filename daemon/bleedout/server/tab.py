"""A connection that has given the token: a GM's tab, or the command line."""

from contextlib import suppress
from dataclasses import dataclass

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from bleedout.engine.dispatch import Engine
from bleedout.engine.messages import Outgoing
from bleedout.engine.protocol import Hello, Problem
from bleedout.model.data import to_json


@dataclass(eq=False)
class Tab:
    connection: ServerConnection
    hello: Hello
    engine: Engine
    # Whether it has answered the last ping.
    answered: bool = True
    waiting_for_engine: bool = False

    @property
    def world_address(self) -> str:
        if self.hello.world is None:
            raise Problem("malformed", "This connection's hello named no world.")
        return self.hello.world.address

    async def send(self, message: Outgoing) -> None:
        with suppress(ConnectionClosed):
            await self.connection.send(to_json(message), text=True)
