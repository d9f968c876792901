"""Installing Debian's packages, for a machine on which we may."""

import os
import shutil
import subprocess
import sys


def succeeds(*command: str) -> bool:
    unattended = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, env=unattended, check=False).returncode == 0


def apt_install(*packages: str) -> bool:
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("apt-get"):
        return False
    # One stale source fails the update, though the others may still have the package.
    succeeds("apt-get", "update", "-qq")
    return succeeds("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *packages)
