import contextlib

import pytest
from playwright.async_api import async_playwright

from tests.browser.chromium import launch
from tests.browser.game import Game, rules_setting
from tests.daemon_process import DaemonProcess
from tests.standin import Table


@pytest.fixture(scope="session")
async def browser():
    async with async_playwright() as playwright:
        browser = await launch(playwright)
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


@pytest.fixture
async def daemon(tmp_path):
    process = await DaemonProcess(tmp_path / "daemon", patience=2).start()
    yield process
    await process.kill()


@pytest.fixture
def play(daemon, open_table):
    """Starts a game. `prepare(table)` edits the world before anyone joins."""

    async def play(
        ruleset="tft", players=0, options=None, rules=None, prepare=None, **table_options
    ):
        table = await open_table(**table_options)
        table.world.settings["bleedout.rules"] = rules_setting(ruleset, options, **rules or {})
        if prepare:
            prepare(table)
        game = Game(table, daemon)
        await game.start(players)
        return game

    return play
