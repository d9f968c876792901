"""A GM binds a rule's tracks in Sheet paths, and the rules read, spend and give back each one."""

import json
from pathlib import Path

from tests.browser.systems.cases import as_sent, do, read, undo

GROM = "standin.actor('Grom')"
RULE = """
format = 1
id = "charms"
name = "Charms"

[counters]
luck = { name = "Luck" }
strain = { name = "Strength to spare" }
inspired = { name = "Inspired", high = 1 }
candle = { name = "Candle", high = 1 }
kit = { name = "Kit" }
ward = { name = "Ward", high = 1 }
lucky = { name = "Lucky", high = 1 }
grit = { name = "Grit" }

[[on.fall]]
become = "stable"
add = {luck=-1, strain=-1, inspired=-1, candle=-1, kit=-1, ward=-1, lucky=-1, grit=1}
"""
BOUND = {
    "luck": {"kind": "field", "at": "system.luck.value"},
    "strain": {"kind": "used", "at": "system.strain.value", "max": "system.strain.max"},
    "inspired": {"kind": "field", "at": "system.inspired"},
    "candle": {"kind": "quantity", "at": "Candle"},
    "kit": {"kind": "uses", "at": "second-wind"},
    "ward": {"kind": "effect", "at": "death ward"},
    "lucky": {"kind": "feature", "at": "Lucky"},
}
FULL = {"luck": 3, "strain": 4, "inspired": 1, "candle": 3, "kit": 2, "ward": 1, "lucky": 1}
SPENT = {"luck": 2, "strain": 3, "inspired": 0, "candle": 2, "kit": 1, "ward": 0, "lucky": 1}
ITEMS = [
    {"name": "Candle", "type": "item", "system": {"quantity": 3}},
    {"name": "Lucky", "type": "item", "system": {}},
    {
        "name": "Zweiter Atem",
        "type": "item",
        "system": {"identifier": "second-wind", "uses": {"max": 3, "spent": 1}},
    },
]
WARD = {"name": "Death Ward", "description": "From Brunka", "flags": {"world": {"level": 4}}}


async def bind(game, tracks):
    await game.open_menu("paths")
    for name, binding in tracks.items():
        await game.gm.page.select_option(f"[name='track.{name}.kind']", binding["kind"])
        for part in binding.keys() - {"kind"}:
            await game.gm.page.fill(f"[name='track.{name}.{part}']", binding[part])


async def confirm(game):
    await game.changing(game.gm.page.click(".bleedout-paths [type=submit]"))


async def test_each_kind_of_place_is_read_spent_and_given_back(play):
    def furnish(table):
        sheet = {"luck": {"value": 3}, "strain": {"value": 1, "max": 5}, "inspired": True}
        table.world.actor("Grom")["system"] |= sheet

    async def counts(as_a="sheet"):
        return (await as_sent(game, "Grom", as_a))["counters"]

    def ward():
        (effect,) = (x for x in game.world.actor("Grom")["effects"] if x["name"] == "Death Ward")
        return effect["_id"], effect["description"], effect["flags"]["world"]

    game = await play(system="worldbuilding", prepare=furnish)
    await game.set_rules(ruleset="charms", files={"charms": RULE})
    await do(game, f"await {GROM}.createEmbeddedDocuments('Item', {json.dumps(ITEMS)})")
    await do(game, f"await {GROM}.createEmbeddedDocuments('ActiveEffect', [{json.dumps(WARD)}])")
    cast, page = ward(), game.gm.page
    await bind(game, BOUND | {"luck": {"kind": "field", "at": "system.lcuk"}})
    await page.click(".bleedout-paths [type=submit]")
    await page.locator(".bleedout-problem", has_text="Luck doesn't work").wait_for()
    await page.fill("[name='track.luck.at']", BOUND["luck"]["at"])
    assert await page.inner_text("[data-track=strain] output") == "Now 4"
    await page.locator("[data-track=kit]").scroll_into_view_if_needed()
    await game.screenshot(game.gm, "paths-tracks")
    await confirm(game)
    assert await counts() == await counts("helper") == FULL

    await game.hit("Grom", 13)
    assert (await counts(), game.notes("Grom")["counters"]["grit"]) == (SPENT, 1)
    assert (await read(game, "Grom", "system.inspired"), game.effects("Grom")) == (
        False,
        ["Stable"],
    )
    assert game.item("Grom", "Zweiter Atem")["system"]["uses"]["spent"] == 2

    # Undo reverses the blow's own changes, and not what was done since.
    await game.update("Grom", {"system.luck.value": 7})
    await game.reload_gm()
    await undo(game)
    assert (await counts(), ward()) == (FULL | {"luck": 8}, cast)
    assert game.standing("Grom") == (13, "up")


async def test_a_known_systems_tracks_are_rebound_and_travel_in_a_file(play, tmp_path):
    game = await play("5e", system="dnd5e")
    tracks = {"failures": {"kind": "none"}, "ally_dose": {"kind": "quantity", "at": "Deathbane"}}
    await bind(game, tracks)
    await game.screenshot(game.gm, "paths-known-tracks")
    await confirm(game)
    await game.hit("Grom", 13)
    await game.hit("Grom", 1, critical=False)
    assert game.notes("Grom")["counters"] == {"failures": 1, "prone": 1}
    assert await read(game, "Grom", "system.attributes.death.failure") == 0

    page = game.gm.page
    await game.open_menu("paths")
    async with page.expect_download() as download:
        await page.click("[name=download]")
    exported = json.loads(Path(await (await download.value).path()).read_bytes())
    assert (exported["tracks"], "hp" in exported) == (tracks, False)

    async def upload(binding):
        file = tmp_path / "paths.json"
        file.write_text(json.dumps(exported | {"tracks": {"failures": binding}}), encoding="utf-8")
        await page.set_input_files("[name=file]", file)

    await upload({"kind": "feeld", "at": "system.attributes.death.failure"})
    await page.locator(".bleedout-problem", has_text='"tracks" must give').wait_for()
    await upload({"kind": "field", "at": "system.attributes.death.failure"})
    await game.told(game.gm, "Nothing changes until")
    await page.click(".bleedout-paths [type=submit]")
    assert "In danger now: Grom" in await page.inner_text("dialog")
    await page.click("dialog [data-action=no]")
    assert game.world.settings["bleedout.sheet"]["tracks"] == tracks
