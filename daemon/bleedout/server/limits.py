"""What a connection may use before it has given the token, and after."""

import asyncio

from websockets.asyncio.server import ServerConnection

from bleedout.engine.protocol import MAX_MESSAGE_BYTES

MOST_UNAUTHENTICATED = 128
# A message that is too big is still read, up to this, so that its refusal can carry its `ref`.
MOST_FRAME_BYTES = 8 * MAX_MESSAGE_BYTES


class ConnectionLimits:
    def __init__(self) -> None:
        # A dict keeps them in the order that they came.
        self._unauthenticated: dict[ServerConnection, None] = {}

    def connection_type(self) -> type[ServerConnection]:
        """A connection holds a file handle before its handshake, so it is counted from then."""
        add, unauthenticated = self._add, self._unauthenticated

        class CountedConnection(ServerConnection):
            def connection_made(self, transport: asyncio.BaseTransport) -> None:
                super().connection_made(transport)
                add(self)

            def connection_lost(self, exc: Exception | None) -> None:
                unauthenticated.pop(self, None)
                super().connection_lost(exc)

        return CountedConnection

    def authenticated(self, connection: ServerConnection) -> None:
        self._unauthenticated.pop(connection, None)
        connection.protocol.max_message_size = MOST_FRAME_BYTES

    def _add(self, connection: ServerConnection) -> None:
        # At the limit the oldest is dropped, so that idle connections can't keep the GM out.
        if len(self._unauthenticated) >= MOST_UNAUTHENTICATED:
            oldest = next(iter(self._unauthenticated))
            del self._unauthenticated[oldest]
            oldest.transport.abort()
        self._unauthenticated[connection] = None
