import contextlib
import shutil

import pytest
from playwright.async_api import async_playwright

from tests.standin import Table


@pytest.fixture(scope="session")
async def browser():
    """The machine's Chromium, or else Playwright's own. With neither, the tests fail."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        await browser.close()


@pytest.fixture
async def open_table(browser):
    """Opens tables with the options of `Table.open`, and closes them after the test."""
    async with contextlib.AsyncExitStack() as stack:

        async def open_table(**options):
            table = await Table.open(browser, **options)
            stack.push_async_callback(table.close)
            return table

        yield open_table
