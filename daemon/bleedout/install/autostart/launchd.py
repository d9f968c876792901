"""Start at login on macOS."""

import plistlib
from contextlib import suppress
from pathlib import Path

from bleedout.install.autostart.base import Autostart, run
from bleedout.server.errors import UserError

LABEL = "local.bleedout"


class Launchd(Autostart):
    name = "a launchd agent"

    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"

    def definition(self, command: list[str]) -> bytes:
        return plistlib.dumps(
            {
                "Label": LABEL,
                "ProgramArguments": command,
                "RunAtLoad": True,
                "KeepAlive": {"SuccessfulExit": False},
                # Otherwise launchd throttles its processor and disk while a table waits.
                "ProcessType": "Interactive",
            }
        )

    def register(self) -> None:
        self.unregister()
        run("launchctl", "load", "-w", str(self.file))

    def unregister(self) -> None:
        with suppress(UserError):
            run("launchctl", "unload", str(self.file))
