"""What the ways of starting at login share."""

import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from bleedout.server.errors import UserError, explain


class Autostart(ABC):
    name: str

    @property
    @abstractmethod
    def file(self) -> Path:
        """The definition, which exists for as long as start at login is on."""

    @abstractmethod
    def definition(self, command: list[str]) -> bytes: ...

    @abstractmethod
    def register(self) -> None:
        """Also starts the daemon, in place of any that the old definition started."""

    @abstractmethod
    def unregister(self) -> None:
        """Also stops the daemon. It does nothing if there is no such entry."""

    @property
    def bleedout(self) -> list[str]:
        """The command that runs it."""
        # -P stops a folder called bleedout, where it starts, from being taken for the package.
        return [sys.executable, "-P", "-m", "bleedout"]

    def enable(self, config_file: Path, data_dir: Path) -> None:
        # Paths are spelt out, because a login service doesn't have the shell's environment.
        places = ["--config", str(config_file), "--data-dir", str(data_dir)]
        was_on = self.file.exists()
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_bytes(self.definition([*self.bleedout, "serve", *places]))
        try:
            self.register()
        except UserError:
            if not was_on:
                self.disable()
            raise

    def disable(self) -> None:
        self.unregister()
        self.file.unlink()


def run(*command: str) -> None:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise UserError(f"`{command[0]}` can't be run: {explain(error)}") from None
    if done.returncode:
        raise UserError(f"`{' '.join(command)}` failed: {(done.stderr or done.stdout).strip()}")


def succeeds(*command: str) -> bool:
    try:
        run(*command)
    except UserError:
        return False
    return True
