"""Bleedout as a user gets it: built into a wheel, and installed in an environment of its own."""

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).parents[2]


def installed_bleedout(tmp_path_factory):
    """The installed executable, for `User(home, executable)`. Built once for all the workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "installed"
    executable = folder / "venv/bin/bleedout"
    with FileLock(f"{folder}.lock"):
        if not executable.exists():
            # The wheel is built from the source archive, so this checks both.
            _python("build", "--no-isolation", "--outdir", folder, ROOT)
            _python("venv", "--without-pip", folder / "venv")
            (wheel,) = folder.glob("*.whl")
            _python("pip", "--python", folder / "venv", "install", "--quiet", "--no-compile", wheel)
    return executable


def _python(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], check=True)
