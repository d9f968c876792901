"""The lock that keeps a data folder to one daemon."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Self

import structlog
from filelock import FileLock, Timeout

from bleedout.server.errors import UserError
from bleedout.server.running import Running, recorded
from bleedout.storage.data_folder import DataFolder, file_id

log = structlog.get_logger()

# Long enough for a daemon that is stopping, or for a command that is testing the lock.
SECONDS_TO_WAIT = 2
SECONDS_BETWEEN_CHECKS = 1


class FolderLock:
    def __init__(self, folder: DataFolder, on_renewal: Callable[[], None] = lambda: None) -> None:
        self.folder, self._on_renewal = folder, on_renewal
        self._lock = FileLock(folder.lock)
        self._lock_id: int | None = None
        self._running: Running | None = None

    def __enter__(self) -> Self:
        if not self._acquire():
            raise UserError(
                f"The data folder {self.folder.path} is already in use: {self._holder()}. "
                "One is enough for every world."
            )
        self.folder.running.unlink(missing_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_held():
            self.folder.running.unlink(missing_ok=True)
        self._lock.release()

    def record(self, running: Running) -> None:
        """Tell other commands where the daemon is listening."""
        self._running = running
        self.folder.running.write_text(running.model_dump_json(), encoding="utf-8")

    def renew(self) -> None:
        """If the folder has been deleted or replaced, lock the one that is there now."""
        if self._is_held():
            return
        self._lock.release()
        if not self._acquire():
            raise UserError(
                f"The data folder {self.folder.path} was deleted or replaced, and is now in "
                f"use: {self._holder()}. This daemon is stopping."
            )
        self.folder.restore()
        self._keep_record()
        self._on_renewal()
        log.warning("data folder deleted or replaced", folder=str(self.folder.path))

    async def hold(self, until: asyncio.Event) -> None:
        """An idle daemon must also notice that its folder has gone, or a second could start."""
        while not until.is_set():
            self.renew()
            self._keep_record()
            with suppress(TimeoutError):
                await asyncio.wait_for(until.wait(), SECONDS_BETWEEN_CHECKS)

    def _keep_record(self) -> None:
        # A backup that is copied over the folder brings an old record, and leaves the lock alone.
        if self._running and recorded(self.folder) != self._running:
            self.record(self._running)

    def _acquire(self) -> bool:
        self.folder.make()
        try:
            self._lock.acquire(timeout=SECONDS_TO_WAIT)
        except Timeout:
            return False
        self._lock_id = file_id(self.folder.lock)
        return True

    def _is_held(self) -> bool:
        return self._lock.is_locked and file_id(self.folder.lock) == self._lock_id

    def _holder(self) -> str:
        return str(recorded(self.folder) or "another Bleedout is starting")
