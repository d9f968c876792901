"""What the daemon keeps between runs: its token, its id, its journal and its log."""

import os
import secrets
import sys
from dataclasses import dataclass, field
from pathlib import Path

OUR_FILES = (
    "token", "token.new", "daemon-id", "daemon-id.new", "daemon.lock", "running.json",
    "foundry-data", "journal.sqlite3", "journal.sqlite3-wal", "journal.sqlite3-shm",
    "journal.damaged-*.sqlite3*", "bleedout.log", "bleedout.log.[0-9]",
)  # fmt: skip


@dataclass(frozen=True)
class DataFolder:
    path: Path
    # The token and id as they were last read, for `restore`.
    _last_read: dict[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def journal(self) -> Path:
        return self.path / "journal.sqlite3"

    @property
    def log(self) -> Path:
        return self.path / "bleedout.log"

    @property
    def lock(self) -> Path:
        return self.path / "daemon.lock"

    @property
    def running(self) -> Path:
        """Where the daemon that holds the lock is listening."""
        return self.path / "running.json"

    @property
    def foundry_data(self) -> Path:
        """Names the folder of Foundry's that `setup` last put the module in."""
        return self.path / "foundry-data"

    def make(self) -> None:
        # On Windows 0o700 means its owner alone, and from an Administrator's shell that isn't the
        # user. There the folder takes its parent's permissions, which are private in a profile.
        mode = 0o777 if sys.platform == "win32" else 0o700
        self.path.mkdir(mode, parents=True, exist_ok=True)

    def our_files(self) -> list[Path]:
        """The folder may be one that the user keeps other things in."""
        return [file for pattern in OUR_FILES for file in self.path.glob(pattern)]

    def token(self) -> str:
        """Read from its file each time, so that replacing it needs no restart."""
        return self._read_or_make("token")

    def replace_token(self) -> str:
        return self._write("token", secrets.token_hex(16))

    def daemon_id(self) -> str:
        return self._read_or_make("daemon-id")

    def restore(self) -> None:
        """Put back a deleted token and id, so that worlds can still connect."""
        for name, secret in self._last_read.items():
            if not (self.path / name).exists():
                self._write(name, secret)

    def _read_or_make(self, name: str) -> str:
        file = self.path / name
        stored = file.read_text("utf-8-sig", errors="replace").strip() if file.exists() else ""
        self._last_read[name] = stored or self._write(name, secrets.token_hex(16))
        return self._last_read[name]

    def _write(self, name: str, secret: str) -> str:
        self.make()
        draft = self.path / f"{name}.new"
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(f"{secret}\n")
        draft.replace(self.path / name)
        return secret


def file_id(path: Path) -> int | None:
    """It changes when an open file is deleted or replaced."""
    try:
        return path.stat().st_ino
    except (FileNotFoundError, NotADirectoryError):
        return None
