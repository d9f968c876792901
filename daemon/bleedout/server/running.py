"""One daemon to a data folder, and how other commands find it."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError
from websockets.exceptions import WebSocketException

from bleedout import VERSION
from bleedout.engine.protocol import AskStatus, Problem, Status
from bleedout.server.client import Client
from bleedout.server.tls import trusting
from bleedout.server.trouble import Trouble
from bleedout.storage.data_folder import DataFolder

RESTART = "run `bleedout setup` again, or stop and start `bleedout serve`"


class Running(BaseModel):
    """Unknown keys are ignored: after an upgrade, the reader and the writer differ in version."""

    host: str
    port: int
    certificate: Path | None
    version: str = VERSION
    pid: int = os.getpid()

    @property
    def address(self) -> str:
        return self._address(self.host)

    @property
    def local_address(self) -> str:
        return self._address(local_host(self.host))

    def _address(self, host: str) -> str:
        name = f"[{host}]" if ":" in host else host
        return f"{'wss' if self.certificate else 'ws'}://{name}:{self.port}"

    def __str__(self) -> str:
        return f"Bleedout {self.version} is running at {self.address} (process {self.pid})"


def local_host(host: str) -> str:
    """The address by which this computer reaches something that listens on `host`."""
    if not ip_address(host).is_unspecified:
        return host
    return "::1" if ":" in host else "127.0.0.1"


@contextmanager
def sole_use(folder: DataFolder) -> Iterator[None]:
    folder.make()
    try:
        # Long enough for a daemon that is stopping, or for `find` to let go.
        held = FileLock(folder.lock).acquire(timeout=2)
    except Timeout:
        raise Trouble(
            f"The data folder {folder.path} is already in use: "
            f"{_recorded(folder) or 'another Bleedout is starting'}. One is enough for every world."
        ) from None
    with held:
        folder.running.unlink(missing_ok=True)
        try:
            yield
        finally:
            folder.running.unlink(missing_ok=True)


def record(folder: DataFolder, running: Running) -> None:
    folder.running.write_text(running.model_dump_json(), encoding="utf-8")


def find(folder: DataFolder) -> Running | None:
    """The lock is the proof of life: a daemon that is killed leaves its record behind."""
    if not folder.running.exists():
        return None
    try:
        with FileLock(folder.lock, blocking=False):
            return None
    except Timeout:
        return _recorded(folder)


def _recorded(folder: DataFolder) -> Running | None:
    try:
        return Running.model_validate_json(folder.running.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def ask_status(folder: DataFolder, running: Running) -> Status:
    try:
        tls = trusting(running.certificate) if running.certificate else None
        with Client.connect(running.local_address, folder.token(), tls=tls) as client:
            reply = client.ask(AskStatus(ref=0))
    except ssl.SSLCertVerificationError as error:
        raise Trouble(
            f"{running}, but its certificate is refused: {error.verify_message}. "
            f"Renew {running.certificate} if it has expired, then {RESTART}."
        ) from None
    except (OSError, WebSocketException, Problem, ValidationError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Trouble(
            f"{running}, but doesn't answer properly ({cause}). To restart it, {RESTART}."
        ) from None
    assert isinstance(reply, Status)
    return reply
