"""Which messages there are, and how a frame of JSON is read as one."""

import re
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from bleedout.engine import protocol
from bleedout.engine.protocol import Problem
from bleedout.engine.tables import TableReply, TableRequest
from bleedout.rules.validation import complaint

ForEngine = protocol.SetRules | protocol.Request | protocol.AskForecast | TableRequest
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
    | protocol.Status
    | protocol.Error
    | TableReply
)
INCOMING: TypeAdapter[Incoming] = TypeAdapter(Annotated[Incoming, Field(discriminator="type")])

_TOKENS = re.compile(r'"ref"\s*+:\s*+(?P<ref>\d{1,10})\s*+(?=[,}]|$)|"(?:[^"\\]|\\.)*+"?|[\[\]{}]')


def read_message(frame: str | bytes) -> Incoming:
    try:
        return INCOMING.validate_json(frame)
    except ValidationError as error:
        in_state = all(fault["loc"][:2] == ("event", "state") for fault in error.errors())
        raise Problem("state" if in_state else "malformed", complaint(error)) from None


def ref_of(frame: str | bytes) -> int | None:
    """Found by scanning, since a frame that is nested too deep or cut short can't be parsed."""
    depth = 0
    for token in _TOKENS.finditer(frame if isinstance(frame, str) else frame.decode("latin-1")):
        if token["ref"] and depth == 1:
            return int(token["ref"])
        depth += (token[0] in "[{") - (token[0] in "]}")
    return None
