"""These run on Linux, with the daemon under Wine. `make test-windows` runs them."""

from tests.browser.conftest import browser, open_table  # noqa: F401
