"""Start at login. The service managers are mocks, but for one test on Windows."""

import json
import os
import plistlib
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bleedout.cli.setup import wait_for_new_daemon
from bleedout.install.autostart import Launchd, Systemd, TaskScheduler, launchd, task_scheduler
from bleedout.server.config import Config
from bleedout.server.errors import UserError
from tests.install.systemctl import mock_systemctl
from tests.platforms import WINDOWS, not_in_wine, only_on

with_systemd = only_on("linux", "systemd is Linux's")


class Manager:
    """A launchctl or schtasks, in place of `subprocess.run`. Windows ignores a mock on the PATH."""

    def __init__(self):
        self.verbs, self.refuses = [], None
        self.has_job, self.stopping = False, 0

    def __call__(self, command, **_):
        verb = command[1]
        self.verbs.append(verb)
        succeeds = verb != self.refuses and self._do(verb)
        return subprocess.CompletedProcess(command, int(not succeeds), "", "Access is denied.")

    def _do(self, verb):
        had_job = self.has_job or self.stopping > 0
        match verb:
            case "/Create" | "bootstrap":
                self.has_job = True
                return verb == "/Create" or not had_job
            case "/Delete":
                self.has_job = False
            case "bootout":
                self.has_job, self.stopping = False, int(had_job)
            case "print":
                self.stopping -= 1
        return had_job or verb == "enable"


@pytest.fixture
def manager(user, monkeypatch):
    for name, value in (user.env | {"USERNAME": "gm"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(os, "getuid", lambda: 501, raising=False)
    monkeypatch.setattr(subprocess, "run", manager := Manager())
    return manager


def setup_twice_and_uninstall(user):
    user.get_foundry()
    user.configure("port = 0")
    said = user.run("setup", "--yes")
    first = json.loads(user.run("status", "--json"))
    assert f"Address  {first['address']}" in said
    user.run("setup", "--yes")
    assert json.loads(user.run("status", "--json"))["pid"] != first["pid"]
    user.run("uninstall", "--yes", "--delete-data")
    assert not (user.data / "token").exists()


@with_systemd
def test_setup_starts_the_daemon_restarts_it_and_uninstall_stops_it(user):
    with mock_systemctl(user):
        setup_twice_and_uninstall(user)
    assert not user.data.exists()
    assert list((user.home / ".config/systemd/user").iterdir()) == []


@only_on("win32", "Task Scheduler is Windows'")
@not_in_wine("Wine's Task Scheduler is a stub")
def test_so_it_does_with_the_real_task_scheduler(user, monkeypatch):
    monkeypatch.setattr(task_scheduler, "task_name", lambda: "Bleedout's tests")
    try:
        setup_twice_and_uninstall(user)
    finally:
        TaskScheduler().unregister()


@with_systemd
@pytest.mark.parametrize("source", [None, "raise SystemExit('Failed to connect to bus')"])
def test_without_a_service_manager_the_rest_is_still_done(user, source):
    user.get_foundry()
    with mock_systemctl(user, source) if source else nullcontext():
        said = user.run("setup", "--yes", code=1)
    assert ("Failed to connect to bus" if source else "`systemctl` can't be run") in said
    assert "start Bleedout: `bleedout serve`" in said
    assert user.module.exists()
    assert list((user.home / ".config/systemd/user").iterdir()) == []


def test_the_unit_escapes_its_command():
    unit = Systemd().definition(["/my python", '100% "$HOME" \\']).decode()
    assert r'ExecStart=:"/my python" "100%% \"$HOME\" \\"' in unit.splitlines()
    assert "Restart=on-failure" in unit.splitlines()


def test_launchd_waits_for_the_old_daemon_to_go(user, manager):
    agent = Launchd()
    agent.enable(user.config, user.data)
    plist = plistlib.loads(agent.file.read_bytes())
    assert plist["ProgramArguments"][-2:] == ["--data-dir", str(user.data)]
    assert (plist["RunAtLoad"], plist["KeepAlive"]) == (True, {"SuccessfulExit": False})
    manager.verbs.clear()
    agent.enable(user.config, user.data)
    assert manager.verbs == ["bootout", "print", "print", "enable", "bootstrap"]
    agent.disable()
    assert not (agent.file.exists() or manager.has_job)


def test_task_scheduler(user, manager):
    task = TaskScheduler()
    task.enable(user.config, "C:\\Dungeons & Dice")
    definition = ElementTree.parse(task.file)
    assert definition.findtext(".//{*}Command").endswith('pythonw.exe"')
    assert definition.findtext(".//{*}Arguments").endswith('--data-dir "C:\\Dungeons & Dice"')
    assert definition.findtext(".//{*}ExecutionTimeLimit") == "PT0S"
    task.disable()
    assert manager.verbs == ["/End", "/Create", "/Run", "/Query", "/End", "/Delete"]
    assert not task.file.exists()


@pytest.mark.parametrize(
    ("entry", "start", "stop"),
    [(Launchd(), "bootstrap", "bootout"), (TaskScheduler(), "/Create", "/Delete")],
)
def test_a_refusal_never_passes_for_success(user, manager, monkeypatch, entry, start, stop):
    monkeypatch.setattr(launchd, "SECONDS_TO_STOP", 0)
    manager.refuses = start
    with pytest.raises(UserError, match=f"{start} .* Access is denied"):
        entry.enable(user.config, user.data)
    assert not entry.file.exists()
    manager.refuses = stop
    entry.enable(user.config, user.data)
    with pytest.raises(UserError, match=stop):
        entry.disable()
    assert entry.file.exists()


def test_the_task_runs_the_daemon_with_no_launcher_and_no_window(user, monkeypatch):
    # Under Wine on a busy machine, a start can take longer than `setup` waits.
    monkeypatch.setattr("bleedout.cli.setup.SECONDS_TO_START", 120)
    pythonw, *arguments = TaskScheduler().bleedout
    assert Path(pythonw) == Path(sys._base_executable).with_name("pythonw.exe")
    command = [pythonw if WINDOWS else sys._base_executable, *arguments, "serve", "--port", "0"]
    with subprocess.Popen(command, env=user.env, cwd=user.home) as daemon:
        try:
            assert wait_for_new_daemon(Config(data_dir=user.data), None)
            assert json.loads(user.run("status", "--json"))["pid"] == daemon.pid
        finally:
            daemon.kill()
