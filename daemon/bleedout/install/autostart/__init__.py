"""Starting the daemon at login, by each system's own means."""

import sys

from bleedout.install.autostart.base import Autostart
from bleedout.install.autostart.launchd import Launchd
from bleedout.install.autostart.systemd import Systemd
from bleedout.install.autostart.task_scheduler import TaskScheduler

BY_PLATFORM: dict[str, type[Autostart]] = {"win32": TaskScheduler, "darwin": Launchd}


def autostart() -> Autostart:
    return BY_PLATFORM.get(sys.platform, Systemd)()
