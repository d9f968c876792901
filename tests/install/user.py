"""Someone with an empty home folder, who runs `bleedout` in it."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from unittest.mock import patch

import structlog
from click.testing import CliRunner

from bleedout.cli import main
from bleedout.server.service import STOP_SIGNALS
from tests.platforms import WINDOWS

# In a virtual environment on Windows, `sys.executable` is a launcher with a process of its own.
CHECKOUT = (sys._base_executable if WINDOWS else sys.executable, "-m", "bleedout")
THREES = Path(__file__).with_name("threes")
APPS = {"win32": "AppData/Local", "darwin": "Library/Application Support"}.get(sys.platform)
WINDOWS_NEEDS = ("SYSTEMROOT", "USERDOMAIN", "USERNAME")


def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Serving:
    process: subprocess.Popen
    address: str
    error_file: Path

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])

    @property
    def errors(self):
        return self.error_file.read_text(encoding="utf-8")

    def stop(self):
        """Returns the rest of its output, and its standard error."""
        self.process.terminate()
        return self.process.stdout.read(), self.errors


class User:
    def __init__(self, home, command=CHECKOUT):
        self.home = home
        self.command = tuple(command)
        self.config = home / (APPS or ".config") / "bleedout/bleedout.toml"
        self.data = home / (APPS or ".local/share") / "bleedout"
        self.foundry = self.data.with_name("FoundryVTT")
        self.module = self.foundry / "Data/modules/bleedout"
        self.bin = home / "bin"
        self.bin.mkdir(parents=True)
        # With this PATH, the machine's own service manager is out of reach.
        self.env = {"HOME": str(home), "PATH": str(self.bin), "PYTHONIOENCODING": "utf-8"}
        if WINDOWS:
            self.env |= {name: os.environ[name] for name in WINDOWS_NEEDS}
            self.env |= {
                "USERPROFILE": str(home),
                "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(home / APPS),
            }

    @property
    def token(self):
        return (self.data / "token").read_text().strip()

    def get_foundry(self):
        self.module.parent.mkdir(parents=True)

    def configure(self, text):
        self.config.parent.mkdir(parents=True, exist_ok=True)
        self.config.write_text(text, encoding="utf-8")

    def run(self, *arguments, typing="", code=0):
        """Returns all that it printed."""
        # Starting Python takes longer than most commands.
        here = self.command == CHECKOUT
        exit_code, output = (self._run_here if here else self._run_apart)(arguments, typing)
        assert exit_code == code, output
        assert "Traceback" not in output
        return output

    @patch("bleedout.server.folder_lock.SECONDS_TO_WAIT", 0.1)
    def _run_here(self, arguments, typing):
        # `serve` changes both of these before it fails.
        handlers = {each: signal.getsignal(each) for each in STOP_SIGNALS}
        logging = structlog.get_config()
        with patch.dict(os.environ, self.env, clear=True), chdir(self.home):
            words = list(map(str, arguments))
            done = CliRunner().invoke(main, words, typing, catch_exceptions=False)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        structlog.configure(**logging)
        return done.exit_code, done.stdout + done.stderr

    def _run_apart(self, arguments, typing):
        done = subprocess.run(**self._call(arguments), input=typing, capture_output=True)
        return done.returncode, done.stdout + done.stderr

    def run_in_terminal(self, *arguments):
        screen, terminal = os.openpty()
        with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb"):
            subprocess.run(**self._call(arguments), stdout=terminal, check=True)
            os.write(terminal, b"END\n")
            return b"".join(iter(shown.readline, b"END\r\n")).decode()

    @contextmanager
    def serving(self, *arguments):
        """On any free port."""
        call = self._call(("serve", "--port", 0, *arguments))
        if WINDOWS:
            # So that it can be sent Ctrl-Break alone.
            call["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        # Not a pipe, which would hold up the daemon once it was full.
        with (
            NamedTemporaryFile(dir=self.home.parent, delete=False) as errors,
            subprocess.Popen(**call, stdout=subprocess.PIPE, stderr=errors) as process,
        ):
            try:
                first_line = process.stdout.readline()
                assert "listening on" in first_line, Path(errors.name).read_bytes()
                yield Serving(process, first_line.split()[-1], Path(errors.name))
            finally:
                process.kill()

    def _call(self, arguments):
        command = [*self.command, *map(str, arguments)]
        # This is how the launcher names the virtual environment.
        venv = {"__PYVENV_LAUNCHER__": sys.executable} if self.command == CHECKOUT else {}
        return {"args": command, "cwd": self.home, "env": self.env | venv, "encoding": "utf-8"}
