"""Bleedout as a user gets it: built into a release, and installed as the manual says."""

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).parents[2]
REPOSITORY = "https://example.com/someone/bleedout"


def build_release(folder, *options):
    _python("tools.release", "--repository", f"{REPOSITORY}.git", "--output", folder, *options)


def built_release(tmp_path_factory):
    """All but the standalone module, built once for all the workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "dist"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            build_release(folder, "--no-standalone")
    return folder


def wheel_in(release):
    (wheel,) = release.glob("*.whl")
    return wheel


def install(source, folder):
    """Installs or upgrades a wheel or a source folder, and returns the command for a `User`."""
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    options = ("--quiet", "--reinstall-package", "bleedout", "--python", sys.executable)
    _python("uv", "tool", "install", *options, source, env=os.environ | places)
    return [str(folder / "bin" / "bleedout")]


def installed_bleedout(tmp_path_factory):
    return install(wheel_in(built_release(tmp_path_factory)), tmp_path_factory.mktemp("installed"))


def _python(*arguments, env=None):
    subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, env=env, check=True)
