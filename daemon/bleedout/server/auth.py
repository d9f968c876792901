"""A connection's first message, which must give the token and our protocol's number."""

import asyncio
import hmac

from pydantic import BaseModel, ValidationError
from websockets.asyncio.server import ServerConnection

from bleedout import VERSION
from bleedout.engine.protocol import PROTOCOL, Hello, Problem
from bleedout.model.validation import complaint

SECONDS_TO_SAY_HELLO = 5.0


class Credentials(BaseModel):
    """The part of a hello that every version of the protocol shares."""

    token: str
    protocol: int


async def first_frame(connection: ServerConnection) -> str | bytes:
    try:
        return await asyncio.wait_for(connection.recv(), SECONDS_TO_SAY_HELLO)
    except TimeoutError:
        raise Problem("token", "No token was sent in time.") from None


def authenticate(frame: str | bytes, token: str) -> Hello:
    try:
        _check(Credentials.model_validate_json(frame), token)
        return Hello.model_validate_json(frame)
    except ValidationError as error:
        cause = complaint(error, show_value=False)
        raise Problem("malformed", f"The first message must be a hello. {cause}") from None


def _check(given: Credentials, token: str) -> None:
    if not hmac.compare_digest(given.token.encode(), token.encode()):
        raise Problem("token", "That is not this daemon's token. `bleedout token` shows it.")
    if given.protocol > PROTOCOL:
        raise Problem("upgrade_daemon", f"Upgrade this daemon ({VERSION}): the module is newer.")
    if given.protocol < PROTOCOL:
        raise Problem("upgrade_module", f"Upgrade the module: this daemon ({VERSION}) is newer.")
