"""Start at login on macOS."""

import os
import plistlib
import time
from pathlib import Path

from bleedout.install.autostart.base import Autostart, run, succeeds
from bleedout.server.errors import UserError

LABEL = "local.bleedout"
# launchd gives a job 20 seconds before it kills it.
SECONDS_TO_STOP = 30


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
        # Not `load`, which exits with 0 when it fails.
        run("launchctl", "enable", f"{_domain()}/{LABEL}")
        run("launchctl", "bootstrap", _domain(), str(self.file))

    def unregister(self) -> None:
        job = f"{_domain()}/{LABEL}"
        # This can return while the job is still stopping, and fails if there is none.
        succeeds("launchctl", "bootout", job)
        deadline = time.monotonic() + SECONDS_TO_STOP
        while succeeds("launchctl", "print", job):
            if time.monotonic() > deadline:
                raise UserError(f"`launchctl bootout {job}` hasn't stopped it. Log out and in.")
            time.sleep(0.1)


def _domain() -> str:
    return f"gui/{os.getuid()}"
