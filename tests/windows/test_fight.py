"""This runs on Linux, with the daemon under Wine. `make test-windows` runs it."""

import json
from contextlib import contextmanager

import pytest
from playwright.async_api import async_playwright

from bleedout.server.running import recorded
from bleedout.storage.data_folder import DataFolder
from tests.browser.chromium import launch
from tests.browser.game import WAY, Game, eventually, rules_setting
from tests.install.user import THREES, spare_port
from tests.standin import Table
from tools import wine


class WindowsDaemon:
    def __init__(self, path):
        self.folder, self.port = DataFolder(path), spare_port()

    def _start(self, *arguments):
        place = ("--data-dir", wine.windows_path(self.folder.path))
        threes = {"PYTHONPATH": wine.windows_path(THREES)}
        return wine.start(wine.PYTHON, "-m", "bleedout", *arguments, *place, env=threes)

    def run(self, *arguments):
        with self._start(*arguments) as process:
            output = process.stdout.read()
        assert process.returncode == 0, output
        return output

    @contextmanager
    def until_killed(self):
        with self._start("serve", "--port", self.port, "--log-level", "error") as process:
            assert b"listening on" in (line := process.stdout.readline()), line
            try:
                yield
            finally:
                wine.run("taskkill", "/F", "/PID", recorded(self.folder).pid)


@pytest.fixture
async def table():
    async with async_playwright() as playwright:
        table = await Table.open(await launch(playwright))
        yield table
        await table.close()


async def test_a_fight_goes_on_through_a_kill_and_a_restart(table, tmp_path):
    # Ł is outside Windows' Western code page.
    daemon = WindowsDaemon(tmp_path / "Zoë and Łucja's games")
    table.world.settings["bleedout.rules"] = rules_setting("tft")
    table.world.actor("Brunka")["system"]["iq"]["max"] = 15
    game = Game(table, None)

    async def until_grom_is(*standing):
        await eventually(lambda: game.state("Grom") and game.standing("Grom") == standing)
        await game.settle()

    with daemon.until_killed():
        address, token = f"ws://127.0.0.1:{daemon.port}", daemon.run("token").decode().strip()
        gm = await table.join("GM", storage={"bleedout.address": address, "bleedout.token": token})
        await game.until_status(gm, "leading")
        ally = await table.join("Player 2")
        await gm.eval("standin.damage('Grom', 17)")
        await until_grom_is(-4, "dying")

    await game.until_status(gm, "offline")
    await gm.eval("standin.damage('Grom', 2)")

    with daemon.until_killed():
        await game.until_status(gm, "leading")
        await until_grom_is(-6, "dying")
        await ally.page.locator(f"{WAY}[data-helper*=Brunka]:enabled").first.click()
        await until_grom_is(-6, "stable")
        # The last of these undoes a blow from before the kill.
        for standing in ((-6, "dying"), (-4, "dying"), (13, "up")):
            await gm.page.locator("#chat [data-press=undo]:enabled").last.click()
            await until_grom_is(*standing)
        assert b"Worlds connected: 1" in daemon.run("doctor")

    events = [json.loads(line)["event"] for line in daemon.run("history", "--json").splitlines()]
    assert events == ["wound", "wound", "rescue", "undo", "undo", "undo"]
