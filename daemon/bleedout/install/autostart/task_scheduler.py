"""Start at login on Windows."""

import getpass
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

from bleedout.install.autostart.base import Autostart, run
from bleedout.server.config import usual_file
from bleedout.server.errors import UserError

# RestartOnFailure covers only a failure to launch. So the task is also due every minute, and is
# skipped while it is running. Left unsaid, Windows would stop it on battery and after three days.
TEMPLATE = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>Bleedout: death and dying automation for Foundry VTT</Description>
  </RegistrationInfo>
  <Triggers>
    <LogonTrigger><UserId>{user}</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <UserId>{user}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>"{program}"</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Autostart):
    name = "a Task Scheduler task"

    @property
    def file(self) -> Path:
        return usual_file().with_name("task.xml")

    @property
    def python(self) -> str:
        """The one that opens no window."""
        return str(Path(sys.executable).with_name("pythonw.exe"))

    def definition(self, command: list[str]) -> bytes:
        return TEMPLATE.format(
            user=escape(f"{os.environ.get('USERDOMAIN', '.')}\\{getpass.getuser()}"),
            program=escape(command[0]),
            arguments=escape(subprocess.list2cmdline(command[1:])),
        ).encode("utf-16")

    def register(self) -> None:
        with suppress(UserError):
            _schtasks("/End")
        _schtasks("/Create", "/XML", str(self.file), "/F")
        _schtasks("/Run")

    def unregister(self) -> None:
        with suppress(UserError):
            _schtasks("/End")
        with suppress(UserError):
            _schtasks("/Delete", "/F")


def _schtasks(action: str, *options: str) -> None:
    # All of a computer's users share one list of tasks.
    run("schtasks", action, "/TN", f"Bleedout for {getpass.getuser()}", *options)
