"""Which messages there are, and how a frame of JSON is read as one."""

import re
from contextlib import suppress
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import from_json

from bleedout.engine import protocol
from bleedout.engine.preview import AskPreview, Preview
from bleedout.engine.protocol import MAX_MESSAGE_BYTES, Problem
from bleedout.engine.rules_window import RulesWindowReply, RulesWindowRequest
from bleedout.engine.tables import TableReply, TableRequest
from bleedout.model.validation import complaint

ForEngine = (
    protocol.SetRules
    | protocol.Request
    | protocol.AskForecast
    | AskPreview
    | TableRequest
    | RulesWindowRequest
)
Incoming = ForEngine | protocol.Done | protocol.Pong | protocol.Roster | protocol.AskStatus
Outgoing = (
    protocol.Welcome
    | protocol.RulesSet
    | protocol.Resolved
    | protocol.Refused
    | protocol.Held
    | protocol.Lead
    | protocol.Ping
    | protocol.Forecast
    | Preview
    | protocol.Status
    | protocol.Error
    | TableReply
    | RulesWindowReply
)
INCOMING: TypeAdapter[Incoming] = TypeAdapter(Annotated[Incoming, Field(discriminator="type")])
# Senders write the `ref` first or last, where a fault in between can't hide it.
_REF_AT_AN_END = re.compile(rb'\A\{"ref": ?(\d{1,10}),|, ?"ref": ?(\d{1,10})\}\Z')


def read_message(frame: str | bytes) -> Incoming:
    """Raises `Problem`, with the parser's account of what is at fault."""
    data = _bytes(frame)
    if len(data) > MAX_MESSAGE_BYTES:
        sizes = f"it is {len(data):,} bytes, and the limit is {MAX_MESSAGE_BYTES:,}"
        raise Problem("malformed", f"The message is too big: {sizes}.")
    try:
        return INCOMING.validate_json(data)
    except ValidationError as error:
        in_state = all(fault["loc"][:2] == ("event", "state") for fault in error.errors())
        raise Problem("state" if in_state else "malformed", complaint(error)) from None


def ref_of(frame: str | bytes) -> int | None:
    """It is found even in a frame that can't be read, so that its sender gets an answer."""
    data = _bytes(frame)
    with suppress(ValueError):
        match from_json(data[:MAX_MESSAGE_BYTES], allow_partial=True):
            case {"ref": ref} if type(ref) is int and 0 <= ref < 10**10:
                return ref
    found = _REF_AT_AN_END.search(data)
    return int(found[1] or found[2]) if found else None


def _bytes(frame: str | bytes) -> bytes:
    return frame.encode(errors="surrogatepass") if isinstance(frame, str) else frame
