"""The first message: nothing gets further without the token."""

import asyncio
import hmac

from pydantic import BaseModel, ValidationError
from websockets.asyncio.server import ServerConnection

from bleedout import VERSION
from bleedout.engine.protocol import OLDEST_PROTOCOL, PROTOCOL, Hello, Problem
from bleedout.rules.validation import complaint
from bleedout.storage.data_folder import DataFolder

SECONDS_TO_KNOCK = 5.0
MOST_WAITING = 128


class Knock(BaseModel):
    """The part of a hello that every version of the protocol shares."""

    token: str
    protocol: int


class Door:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._waiting: dict[ServerConnection, None] = {}

    def connection_type(self) -> type[ServerConnection]:
        """A stranger counts from its first packet to its last, since each holds a file handle."""
        arrive, waiting = self._arrive, self._waiting

        class Visitor(ServerConnection):
            def connection_made(self, transport: asyncio.BaseTransport) -> None:
                super().connection_made(transport)
                arrive(self)

            def connection_lost(self, exc: Exception | None) -> None:
                waiting.pop(self, None)
                super().connection_lost(exc)

        return Visitor

    def _arrive(self, connection: ServerConnection) -> None:
        # The oldest stranger makes room, so a crowd of them can't keep the GM out.
        if len(self._waiting) >= MOST_WAITING:
            oldest = next(iter(self._waiting))
            del self._waiting[oldest]
            oldest.transport.abort()
        self._waiting[connection] = None

    async def admit(self, connection: ServerConnection) -> Hello:
        try:
            message = await asyncio.wait_for(connection.recv(), SECONDS_TO_KNOCK)
            self._check(Knock.model_validate_json(message))
            hello = Hello.model_validate_json(message)
        except TimeoutError:
            raise Problem("token", "No token was sent in time.") from None
        except ValidationError as error:
            cause = complaint(error, show_value=False)
            raise Problem("malformed", f"The first message must be a hello. {cause}") from None
        self._waiting.pop(connection, None)
        return hello

    def _check(self, knock: Knock) -> None:
        if not hmac.compare_digest(knock.token.encode(), self._folder.token().encode()):
            raise Problem("token", "That is not this daemon's token. `bleedout token` shows it.")
        if knock.protocol > PROTOCOL:
            raise Problem("upgrade_daemon", f"The module is newer than this daemon ({VERSION}).")
        if knock.protocol < OLDEST_PROTOCOL:
            raise Problem("upgrade_module", f"The module is older than this daemon ({VERSION}).")
