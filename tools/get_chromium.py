"""Get a Chromium for the browser tests, unless there is one on the PATH."""

import os
import shutil
import subprocess
import sys


def succeeds(*command: str) -> bool:
    unattended = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, env=unattended, check=False).returncode == 0


def on_path() -> bool:
    return bool(shutil.which("chromium-headless-shell") or shutil.which("chromium"))


def from_debian() -> bool:
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("apt-get"):
        return False
    # One stale source fails the update, though the others may still have the package.
    succeeds("apt-get", "update", "-qq")
    install = ("apt-get", "install", "-qq", "--yes", "--no-install-recommends")
    # The headless shell is quicker, but older releases have only the full browser.
    return any(succeeds(*install, name) for name in ("chromium-headless-shell", "chromium"))


def from_playwright() -> bool:
    return succeeds(sys.executable, "-m", "playwright", "install", "chromium")


if __name__ == "__main__" and not (on_path() or from_debian() or from_playwright()):
    sys.exit("The browser tests need Chromium. Install it, so that `chromium` is on the PATH.")
