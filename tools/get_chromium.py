"""Get a Chromium for the browser tests, unless there is one on the PATH."""

import shutil
import sys

from tools.debian import apt_install, succeeds

# The headless shell is quicker, but older releases of Debian have only the full browser.
NAMES = ("chromium-headless-shell", "chromium")

if __name__ == "__main__" and not (
    any(map(shutil.which, NAMES))
    or any(map(apt_install, NAMES))
    or succeeds(sys.executable, "-m", "playwright", "install", "chromium")
):
    sys.exit("The browser tests need Chromium. Install it, so that `chromium` is on the PATH.")
