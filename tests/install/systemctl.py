"""A mock systemctl. The daemon that it starts is real."""

import sys
from contextlib import contextmanager, suppress

import psutil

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
    env = {"PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    pid.write_text(str(subprocess.Popen(command, env=env, cwd="/", **quiet).pid))
"""


@contextmanager
def mock_systemctl(user, source=SYSTEMCTL):
    (user.bin / "systemctl").write_text(f"#!{sys.executable} -S\n{source}")
    (user.bin / "systemctl").chmod(0o755)
    try:
        yield
    finally:
        with suppress(FileNotFoundError, psutil.NoSuchProcess):
            psutil.Process(int((user.home / "pid").read_text())).kill()
