"""The file that says where a data folder's daemon is listening, and how commands find it."""

import os
from ipaddress import ip_address
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from bleedout import VERSION
from bleedout.engine.protocol import PROTOCOL
from bleedout.storage.data_folder import DataFolder

RESTART = "run `bleedout setup` again, or stop and start `bleedout serve`"


class Running(BaseModel):
    """Unknown keys are ignored: after an upgrade, the reader and the writer differ in version."""

    host: str
    port: int
    certificate: Path | None
    version: str = VERSION
    pid: int = os.getpid()
    protocol: int = 1

    @property
    def is_current(self) -> bool:
        """False for a daemon that was started before an upgrade."""
        return (self.version, self.protocol) == (VERSION, PROTOCOL)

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


def find(folder: DataFolder) -> Running | None:
    """A daemon that is killed leaves the file behind, so it counts only while the lock is held."""
    if not folder.running.exists():
        return None
    try:
        with FileLock(folder.lock, blocking=False):
            return None
    except Timeout:
        return recorded(folder)


def recorded(folder: DataFolder) -> Running | None:
    try:
        return Running.model_validate_json(folder.running.read_bytes())
    except (OSError, ValidationError):
        return None
