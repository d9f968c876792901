import contextlib

import pytest
from playwright.async_api import async_playwright

from tests.browser.chromium import launch
from tests.browser.game import Game, rules_setting
from tests.daemon_process import DaemonProcess
from tests.standalone.module import unzipped_module
from tests.standalone.rig import CHEAP_START, rigged
from tests.standin import Table

# These reach into the daemon itself. tests/standalone has the like of each for the browser.
NEED_A_DAEMON = (
    "test_a_lost_journal", "test_on_a_full_disk", "test_another_daemon",
)  # fmt: skip


def pytest_addoption(parser):
    parser.addoption("--standalone", action="store_true", help="run the engine in the browser")


def pytest_runtest_setup(item):
    if item.config.getoption("standalone", False) and item.name.startswith(NEED_A_DAEMON):
        pytest.skip("needs a daemon")


@pytest.fixture(scope="session")
def standalone_module(tmp_path_factory):
    return unzipped_module(tmp_path_factory.mktemp("standalone"))


@pytest.fixture(scope="session")
async def browser():
    async with async_playwright() as playwright:
        browser = await launch(playwright, CHEAP_START)
        yield browser
        await browser.close()


@pytest.fixture
def module_to_rig(request):
    """The standalone module, if the test is to be played on it."""
    wanted = request.config.getoption("standalone", False)
    return request.getfixturevalue("standalone_module") if wanted else None


@pytest.fixture
async def rig(module_to_rig, tmp_path):
    """What then stands in for the daemon."""
    async with (
        rigged(module_to_rig, tmp_path) if module_to_rig else contextlib.nullcontext() as rig
    ):
        yield rig


@pytest.fixture
async def open_table(browser, rig):
    """Opens tables with the options of `Table.open`, and closes them after the test."""
    async with contextlib.AsyncExitStack() as stack:

        async def open_table(**options):
            table = await (rig.open_table if rig else Table.open)(browser, **options)
            stack.push_async_callback(table.close)
            return table

        yield open_table


@pytest.fixture
async def daemon(tmp_path, rig):
    process = await (rig or DaemonProcess(tmp_path / "daemon", patience=2)).start()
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
