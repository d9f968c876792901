"""Asking a running daemon for its status. It may be of an older version than this command."""

import json
import ssl

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from bleedout import VERSION
from bleedout.engine.protocol import AskStatus, Hello, Problem, Status
from bleedout.server.client import SECONDS
from bleedout.server.errors import UserError
from bleedout.server.running import RESTART, Running
from bleedout.server.tls import trusting
from bleedout.storage.data_folder import DataFolder


def ask_status(folder: DataFolder, running: Running) -> Status:
    try:
        return _ask(running, folder.token())
    except ssl.SSLCertVerificationError as error:
        raise UserError(
            f"{running}, but its certificate is refused: {error.verify_message}. "
            f"Renew {running.certificate} if it has expired, then {RESTART}."
        ) from None
    except (OSError, WebSocketException, Problem, ValueError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise UserError(
            f"{running}, but doesn't answer properly ({cause}). To restart it, {RESTART}."
        ) from None


def _ask(running: Running, token: str) -> Status:
    """Every protocol has the same hello and status, so the daemon is greeted in its own."""
    tls = trusting(running.certificate) if running.certificate else None
    address = running.local_address
    with connect(address, ssl=tls, proxy=None, open_timeout=SECONDS, max_size=None) as connection:
        hello = Hello(protocol=running.protocol, token=token, version=VERSION)
        for message in (hello, AskStatus(ref=0)):
            connection.send(message.model_dump_json())
            reply = json.loads(connection.recv(SECONDS))
            if reply.get("type") == "error":
                raise Problem(reply["code"], reply["message"])
    return Status.model_validate(reply)
