"""Start at login on Linux."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from bleedout.install.autostart.base import Autostart, run
from bleedout.server.errors import UserError

UNIT = "bleedout.service"
# The colon turns off the expansion of $ in the command.
TEMPLATE = """\
[Unit]
Description=Bleedout: death and dying automation for Foundry VTT
StartLimitIntervalSec=0

[Service]
ExecStart=:{command}
Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
"""


class Systemd(Autostart):
    name = "a systemd user unit"

    @property
    def file(self) -> Path:
        return user_config_path("systemd") / "user" / UNIT

    def definition(self, command: list[str]) -> bytes:
        unit = TEMPLATE.format(command=" ".join(map(_quoted, command)))
        return unit.encode(errors="surrogateescape")

    def register(self) -> None:
        run("systemctl", "--user", "daemon-reload")
        run("systemctl", "--user", "enable", UNIT)
        run("systemctl", "--user", "restart", UNIT)

    def unregister(self) -> None:
        with suppress(UserError):
            run("systemctl", "--user", "disable", "--now", UNIT)


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
