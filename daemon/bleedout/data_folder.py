"""What the daemon keeps between runs: its token, its id and its journal."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def journal(self) -> Path:
        return self.path / "journal.sqlite3"

    def token(self) -> str:
        """Read afresh each time, so that replacing it needs no restart."""
        return self._kept("token")

    def replace_token(self) -> str:
        return self._renew("token")

    def daemon_id(self) -> str:
        return self._kept("daemon-id")

    def _kept(self, name: str) -> str:
        file = self.path / name
        kept = file.read_text(encoding="utf-8-sig").strip() if file.exists() else ""
        return kept or self._renew(name)

    def _renew(self, name: str) -> str:
        secret = secrets.token_hex(16)
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.path / f"{name}.new"
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(f"{secret}\n")
        draft.replace(self.path / name)
        return secret
