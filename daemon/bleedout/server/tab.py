"""A connection that has given the token: a GM's tab, or the command line."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from bleedout.engine.dispatch import Engine
from bleedout.engine.messages import Outgoing
from bleedout.engine.protocol import Hello, Problem
from bleedout.rules.plain import to_data, to_json
from bleedout.server.protocol_1 import translated

NO_NAMES = {"name": "", "helper": ""}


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

    async def send(self, message: Outgoing, names: Mapping[str, str] = NO_NAMES) -> None:
        """`names` are the figure's and the helper's, if the message is about them."""
        data = translated(to_data(message), names) if self.hello.protocol == 1 else message
        with suppress(ConnectionClosed):
            await self.connection.send(to_json(data), text=True)
