"""The 1.0.0 module plays against today's daemon. Its zip is never remade."""

import asyncio
import json
from pathlib import Path
from zipfile import ZipFile

import pytest

MODULE = Path(__file__).parent / "released" / "module-1.0.0.zip"
API = "game.modules.get('bleedout').api"
IDLE = """async () => {
  const { connection } = await import("/modules/bleedout/scripts/daemon/connection.js");
  return connection.leader?.idle ?? true;
}"""
OWN_TABLE = "Total;Text;Death Dice;Outcome\r\n1–6;Ouch;1;\r\n7+;Worse;2;fatal\r\n"


class OldGame:
    """Stands apart from `Game`, which follows today's module."""

    def __init__(self, table, daemon, gm, ally):
        self.table, self.daemon, self.gm, self.ally = table, daemon, gm, ally

    async def do(self, gesture, *dice):
        """Wait for a gesture to lead to a write, and for all that follows."""
        self.daemon.load(*dice)
        writes = len(self.table.writes)
        await gesture
        async with asyncio.timeout(30):
            while len(self.table.writes) == writes:
                await asyncio.sleep(0.02)
        await self.settle()
        assert self.daemon.unthrown == []
        await self.check_words()

    async def settle(self):
        writes = None
        while writes != len(self.table.writes):
            writes = len(self.table.writes)
            await self.table.settled()
            await self.gm.until(IDLE)
            await self.table.settled()

    async def hit(self, name, amount, *dice):
        await self.do(self.gm.eval(f"{API}.hit(standin.actor({name!r}), {amount})"), *dice)

    async def press(self, tab, selector, *dice):
        await self.do(tab.page.locator(f"#chat {selector}:enabled").last.click(), *dice)

    async def standing(self, name):
        figure = await self.gm.eval(f"{API}.read(standin.actor({name!r}))")
        return figure["hp"], figure["condition"]

    async def open_windows(self):
        await self.gm.page.click("#open-settings")
        await self.gm.page.locator("[data-key='bleedout.rules']").dispatch_event("click")
        await self.gm.page.wait_for_selector("[name=ruleset]")
        await self.gm.eval(f"{API}.openTriage()")
        await self.gm.page.wait_for_selector("#bleedout-triage")
        await self.check_words()

    async def check_words(self):
        effects = [actor["effects"] for actor in self.table.world.actors.values()]
        for tab in (self.gm, self.ally):
            shown = await tab.eval("[document.body.textContent, standin.notifications]")
            for broken in ("BLEEDOUT.", "undefined"):
                assert broken not in json.dumps([shown, effects])


@pytest.fixture
def start(open_table, daemon, tmp_path):
    async def start(ruleset, **options):
        with ZipFile(MODULE) as archive:
            archive.extractall(tmp_path / "module")
        table = await open_table(module_dir=tmp_path / "module", **options)
        rules = {"format": 1, "chosen": True, "ruleset": ruleset, "options": {}}
        table.world.settings["bleedout.rules"] = rules
        # That module plays by its own guess at the sheet.
        table.world.settings.pop("bleedout.sheet", None)
        gm = await table.join("GM", storage=daemon.storage)
        await gm.until(f"{API}.status() === 'leading'")
        await gm.until("game.settings.get('bleedout', 'rulebooks').format")
        game = OldGame(table, daemon, gm, await table.join("Player 2"))
        await game.settle()
        return game

    return start


async def test_it_plays_tft(start):
    game = await start("tft")
    await game.hit("Grom", 19, 3, 3, 4)
    for _ in range(2):
        await game.do(game.gm.eval(f"{API}.stepTurn()"))
    assert await game.standing("Grom") == (-7, "dying")
    await game.press(game.ally, "button.way[data-dose]", 1, 1, 2, 2)
    assert await game.standing("Grom") == (-7, "stable")
    await game.press(game.gm, "[data-press=undo]")
    assert await game.standing("Grom") == (-7, "dying")

    # Its owner rolls from now on, so the rescue is a question.
    rules = game.table.world.settings["bleedout.rules"] | {"rolls": "owner"}
    js = "async (rules) => void (await game.settings.set('bleedout', 'rules', rules))"
    await game.do(game.gm.eval(js, rules))
    await game.do(game.gm.eval(f"{API}.stepTurn()"))
    await game.press(game.ally, "button.way[data-dose]")
    await game.press(game.ally, "[data-value=roll]", 1, 1, 1, 1)
    assert await game.standing("Grom") == (-8, "stable")
    await game.open_windows()


async def test_it_plays_glog_with_an_uploaded_table(start):
    game = await start("glog", system="worldbuilding")
    await game.open_windows()
    page = game.gm.page
    assert await page.locator("[name=ruleset] option").count() == 3
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": OWN_TABLE.encode("utf-8-sig")}
    await game.do(page.set_input_files("input[data-table=slashing]", file))
    await game.gm.reload()
    await game.gm.until(f"{API}.status() === 'leading'")

    await game.hit("Lorens", 12)
    await game.press(game.gm, "[data-value=slashing]", 1, 1)
    assert "Worse" in await game.ally.page.inner_text("#chat")
    assert await game.standing("Lorens") == (0, "dying")
    await game.press(game.ally, "button.way[data-helper*=Shuren]", 1)
    assert await game.standing("Lorens") == (0, "stable")
    await game.press(game.gm, "[data-press=undo]")
    assert await game.standing("Lorens") == (0, "dying")
    await game.press(game.gm, "[data-press=undo]")
    assert await game.standing("Lorens") == (4, "up")

    # One of our tables, with lasting injuries and timed statuses.
    blow = "{ type: 'piercing', maximum: true }"
    await game.do(game.gm.eval(f"{API}.hit(standin.actor('Lorens'), 12, {blow})"), 1, 2, 2, 3)
    assert "lost nose" in await game.ally.page.inner_text("#chat")
    await game.open_windows()
