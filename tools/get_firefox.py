"""Get a Firefox for `make test-firefox`, unless there is one on the PATH."""

import shutil
import sys

from tools.debian import apt_install


def firefox() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")


if __name__ == "__main__" and not (firefox() or apt_install("firefox-esr")):
    sys.exit("These tests need Firefox. Install it, so that `firefox` is on the PATH.")
