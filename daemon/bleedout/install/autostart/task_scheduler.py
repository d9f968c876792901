"""Start at login on Windows."""

import getpass
import os
import site
import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import escape

from bleedout.install.autostart.base import Autostart, run, succeeds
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
    def bleedout(self) -> list[str]:
        """With no window, since closing one would kill the daemon.

        A virtual environment's pythonw.exe is only a launcher, and some open a console all the
        same. So this is the real one, with its own packages left out and ours put in.
        """
        python = Path(sys._base_executable).with_name("pythonw.exe")  # type: ignore[attr-defined]
        sites = [each for each in sys.path if each in (*site.getsitepackages(), site.USER_SITE)]
        steps = ["import runpy, site", *(f"site.addsitedir({each!r})" for each in sites)]
        return [str(python), "-I", "-S", "-c", "; ".join([*steps, "runpy.run_module('bleedout')"])]

    def definition(self, command: list[str]) -> bytes:
        return TEMPLATE.format(
            user=escape(f"{os.environ.get('USERDOMAIN', '.')}\\{getpass.getuser()}"),
            program=escape(command[0]),
            arguments=escape(subprocess.list2cmdline(command[1:])),
        ).encode("utf-16")

    def register(self) -> None:
        # This may fail when the task isn't running.
        succeeds(*_schtasks("/End"))
        _change("/Create", "/XML", str(self.file))
        run(*_schtasks("/Run"))

    def unregister(self) -> None:
        if succeeds(*_schtasks("/Query")):
            succeeds(*_schtasks("/End"))
            _change("/Delete")


def _change(action: str, *options: str) -> None:
    try:
        run(*_schtasks(action), *options, "/F")
    except UserError as error:
        raise UserError(
            f"{error} If Bleedout was set up from an Administrator's shell, use one again."
        ) from None


def _schtasks(action: str) -> list[str]:
    return ["schtasks", action, "/TN", task_name()]


def task_name() -> str:
    # All of a computer's users share one list of tasks.
    return f"Bleedout for {getpass.getuser()}"
