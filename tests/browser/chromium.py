"""The machine's Chromium, or else Playwright's own. With neither, the tests fail."""

import shutil

# With no graphics card, drawing directly is cheaper than imitating one.
NO_GPU = ("--disable-gpu", "--disable-software-rasterizer")


def launch(playwright, flags=()):
    # The headless shell opens a tab in a fraction of the full browser's time.
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=found, args=[*NO_GPU, *flags])
