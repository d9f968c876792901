"""The service managers are mocks here; the daemon that the mock systemctl starts is real."""

import json
import plistlib
import sys
from contextlib import suppress
from xml.etree import ElementTree

import psutil
import pytest

from bleedout.install.autostart import Launchd, Systemd, TaskScheduler
from tests.install.user import linux_only

SYSTEMCTL = """
import os, pathlib, shlex, signal, subprocess, sys
home = pathlib.Path.home()
pid = home / "pid"
if {"restart", "--now"} & set(sys.argv) and pid.exists():
    os.kill(int(pid.read_text()), signal.SIGTERM)
    pid.unlink()
if "restart" in sys.argv:
    unit = (home / ".config/systemd/user/bleedout.service").read_text(encoding="utf-8")
    command = shlex.split(unit.partition("ExecStart=:")[2].splitlines()[0])
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    pid.write_text(str(subprocess.Popen(command, env={}, cwd="/", **quiet).pid))
"""
RECORDER = """
import json, pathlib, sys
with (pathlib.Path.home() / "calls").open("a") as calls:
    print(json.dumps(sys.argv[1:]), file=calls)
"""


def mock(user, name, source):
    (user.bin / name).write_text(f"#!{sys.executable}\n{source}")
    (user.bin / name).chmod(0o755)


def calls(user):
    return [json.loads(line) for line in (user.home / "calls").read_text().splitlines()]


@pytest.fixture
def at_home(user, monkeypatch):
    for name, value in user.env.items():
        monkeypatch.setenv(name, value)
    return user


@pytest.fixture
def on_linux(user):
    user.get_foundry()
    user.configure("port = 0")
    mock(user, "systemctl", SYSTEMCTL)
    yield user
    with suppress(FileNotFoundError, psutil.NoSuchProcess):
        psutil.Process(int((user.home / "pid").read_text())).kill()


@linux_only
def test_setup_starts_the_daemon_restarts_it_and_uninstall_stops_it(on_linux):
    said = on_linux.run("setup", "--yes")
    first = json.loads(on_linux.run("status", "--json"))
    assert f"Address  {first['address']}" in said
    on_linux.run("setup", "--yes")
    assert json.loads(on_linux.run("status", "--json"))["pid"] != first["pid"]
    on_linux.run("uninstall", "--yes", "--delete-data")
    assert not on_linux.data.exists()
    assert list((on_linux.home / ".config/systemd/user").iterdir()) == []


@linux_only
@pytest.mark.parametrize("source", [None, "raise SystemExit('Failed to connect to bus')"])
def test_without_a_service_manager_the_rest_is_still_done(user, source):
    user.get_foundry()
    if source:
        mock(user, "systemctl", source)
    said = user.run("setup", "--yes", code=1)
    assert ("Failed to connect to bus" if source else "`systemctl` can't be run") in said
    assert "start Bleedout: `bleedout serve`" in said
    assert user.module.exists()
    assert list((user.home / ".config/systemd/user").iterdir()) == []


def test_the_unit_escapes_its_command():
    unit = Systemd().definition(["/my python", '100% "$HOME" \\']).decode()
    assert r'ExecStart=:"/my python" "100%% \"$HOME\" \\"' in unit.splitlines()
    assert "Restart=on-failure" in unit.splitlines()


def test_launchd(at_home):
    mock(at_home, "launchctl", RECORDER)
    agent = Launchd()
    agent.enable(at_home.config, at_home.data)
    plist = plistlib.loads(agent.file.read_bytes())
    assert plist["ProgramArguments"][-2:] == ["--data-dir", str(at_home.data)]
    assert (plist["RunAtLoad"], plist["KeepAlive"]) == (True, {"SuccessfulExit": False})
    agent.disable()
    assert [call[0] for call in calls(at_home)] == ["unload", "load", "unload"]
    assert not agent.file.exists()


def test_task_scheduler(at_home):
    mock(at_home, "schtasks", RECORDER)
    task = TaskScheduler()
    task.enable(at_home.config, "C:\\Dungeons & Dice")
    definition = ElementTree.parse(task.file)
    assert definition.findtext(".//{*}Command").endswith('pythonw.exe"')
    assert definition.findtext(".//{*}Arguments").endswith('--data-dir "C:\\Dungeons & Dice"')
    assert definition.findtext(".//{*}ExecutionTimeLimit") == "PT0S"
    task.disable()
    assert [call[0] for call in calls(at_home)] == ["/End", "/Create", "/Run", "/End", "/Delete"]
    assert not task.file.exists()
