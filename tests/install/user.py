"""Someone with an empty home folder, who runs `bleedout` in it."""

import os
import signal
import subprocess
import sys
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest
import structlog
from click.testing import CliRunner

from bleedout.cli import main

CHECKOUT = (sys.executable, "-m", "bleedout")

linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="needs systemd's paths or /dev/full"
)


@dataclass
class Serving:
    process: subprocess.Popen
    address: str

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])

    def stop(self):
        """Returns the rest of its output, and its standard error."""
        self.process.terminate()
        return self.process.stdout.read(), self.process.stderr.read()


class User:
    def __init__(self, home, command=CHECKOUT):
        self.home = home
        self.command = [str(command)] if isinstance(command, Path) else list(command)
        self.config = home / ".config/bleedout/bleedout.toml"
        self.data = home / ".local/share/bleedout"
        self.foundry = home / ".local/share/FoundryVTT"
        self.module = self.foundry / "Data/modules/bleedout"
        self.bin = home / "bin"
        self.bin.mkdir(parents=True)
        # With this PATH, the machine's own service manager is out of reach.
        self.env = {
            "HOME": str(home),
            "PATH": str(self.bin),
            "XDG_CONFIG_HOME": str(home / ".config"),
            "XDG_DATA_HOME": str(home / ".local/share"),
            "PYTHONUTF8": "1",
        }

    @property
    def token(self):
        return (self.data / "token").read_text().strip()

    def get_foundry(self):
        self.module.parent.mkdir(parents=True)

    def configure(self, text):
        self.config.parent.mkdir(parents=True, exist_ok=True)
        self.config.write_text(text)

    def run(self, *arguments, typing="", code=0):
        """Returns all that it printed."""
        # Starting Python takes longer than most commands.
        here = self.command == list(CHECKOUT)
        exit_code, output = (self._run_here if here else self._run_apart)(arguments, typing)
        assert exit_code == code, output
        assert "Traceback" not in output
        return output

    @patch("bleedout.server.folder_lock.SECONDS_TO_WAIT", 0.1)
    def _run_here(self, arguments, typing):
        # `serve` changes both of these before it fails.
        handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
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
        with subprocess.Popen(**call, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                first_line = process.stdout.readline()
                assert "listening on" in first_line, process.stderr.read()
                yield Serving(process, first_line.split()[-1])
            finally:
                process.kill()

    def _call(self, arguments):
        command = [*self.command, *map(str, arguments)]
        return {"args": command, "cwd": self.home, "env": self.env, "encoding": "utf-8"}
