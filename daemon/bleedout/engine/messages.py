"""Which messages there are, and how a frame of JSON is read as one."""

import re
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from bleedout.engine import protocol
from bleedout.engine.frames import CUT_SHORT, biggest_part, fields_of, syntax_fault
from bleedout.engine.preview import AskPreview, Preview
from bleedout.engine.protocol import MAX_MESSAGE_BYTES, Problem
from bleedout.engine.rulebooks import RulebookReply, RulebookRequest
from bleedout.engine.tables import TableReply, TableRequest
from bleedout.rules.validation import complaint

ForEngine = (
    protocol.SetRules
    | protocol.Request
    | protocol.AskForecast
    | AskPreview
    | TableRequest
    | RulebookRequest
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
    | RulebookReply
)
INCOMING: TypeAdapter[Incoming] = TypeAdapter(Annotated[Incoming, Field(discriminator="type")])


def read_message(frame: str | bytes) -> Incoming:
    """Raises `Problem`, naming the part of the message that is at fault."""
    size = len(frame.encode(errors="replace") if isinstance(frame, str) else frame)
    if size > MAX_MESSAGE_BYTES:
        source = _text(frame)
        sizes = f"the message is {size:,} bytes, and the limit is {MAX_MESSAGE_BYTES:,}"
        raise _unreadable(source, biggest_part(source), f"is too big: {sizes}")
    try:
        return INCOMING.validate_json(frame)
    except ValidationError as error:
        faults = error.errors()
        if faults[0]["type"] == "json_invalid":
            source = _text(frame)
            raise _unreadable(source, *syntax_fault(source)) from None
        in_state = all(fault["loc"][:2] == ("event", "state") for fault in faults)
        raise Problem("state" if in_state else "malformed", complaint(error)) from None


def ref_of(frame: str | bytes) -> int | None:
    """It is found even in a frame that can't be parsed, so that its sender gets an answer."""
    ref = fields_of(_text(frame)).get("ref", "")
    return int(ref) if re.fullmatch(r"[0-9]{1,10}", ref) else None


def _unreadable(source: str, path: list[str], cause: str) -> Problem:
    if not path:
        return Problem("malformed", f"The message {cause}.")
    # The place is written as `complaint` writes it, starting with the message's type.
    kind = fields_of(source).get("type", "message").strip('"')[:60]
    in_state = (kind, path[0]) == ("event", "state") and cause != CUT_SHORT
    return Problem("state" if in_state else "malformed", f"{'.'.join([kind, *path])} {cause}.")


def _text(frame: str | bytes) -> str:
    return frame if isinstance(frame, str) else frame.decode(errors="replace")
