"""Each ruleset, played through the screens from the fall to recovery and to death."""

import pytest

from tests.browser.game import WAY
from tests.browser.test_gm_control import open_triage

UP, DYING, STABLE, DEAD = "up", "dying", "stable", "dead"

# Grom has 13 HP, STR 13 and CON 12. A step is what is done, with what, the dice, and how he ends.
PLAYS = {
    "shadowdark": [
        ("hit", 13, (), DYING), ("turn", None, (2,), DYING), ("help", None, (20,), STABLE),
        ("heal", 3, (), UP), ("hit", 3, (), DYING), ("turn", None, (1,), DYING),
        ("turn", None, (5,), DYING), ("turn", None, (5,), DEAD),
    ],
    "5e": [
        ("hit", 13, (), DYING), ("help", None, (15,), STABLE), ("wait", {"hours": 2}, (2,), UP),
        ("hit", 1, (), DYING), ("turn", None, (1,), DYING), ("turn", None, (9,), DEAD),
    ],
    "deaths_door": [
        ("hit", 15, (), DYING), ("help", None, (), STABLE), ("heal", 5, (), UP),
        ("hit", 12, (), DYING), ("turn", None, (), DYING), ("turn", None, (), DEAD),
    ],
    "wwn": [
        ("hit", 13, (), DYING), ("help", None, (6, 6), STABLE), ("wait", {"minutes": 10}, (), UP),
        ("hit", 1, (), DEAD),
    ],
    "cairn": [
        ("hit", 15, (19,), DYING), ("help", None, (), STABLE), ("heal", 2, (), UP),
        ("hit", 3, (19,), DYING), ("wait", {"hours": 1}, (), DEAD),
    ],
    "morkborg": [
        ("hit", 13, (3, 2), UP), ("help", None, (), UP), ("heal", 2, (), UP),
        ("hit", 2, (3, 1), UP), ("wait", {"hours": 1}, (), DEAD),
    ],
    "dcc": [
        ("hit", 13, (), DYING), ("heal", 3, (), UP), ("hit", 3, (), DYING),
        ("turn", None, (), DYING), ("turn", None, (), DEAD), ("press", "recover", (4, 1), UP),
    ],
    "many_rats": [
        ("hit", {"amount": 18, "type": "weapon"}, (7, 3), DYING), ("help", None, (1,), STABLE),
        ("heal", 2, (), UP), ("hit", {"amount": 10, "type": "cold"}, (4,), DYING),
        ("turn", None, (3,), DYING), ("turn", None, (3,), DYING), ("turn", None, (3,), DEAD),
    ],
    "house": [
        ("hit", 13, (2,), DYING), ("help", None, (20,), STABLE), ("heal", 3, (), UP),
        ("hit", 3, (1,), DYING), ("turn", None, (), DYING), ("turn", None, (), DYING),
        ("turn", None, (), DEAD),
    ],
}  # fmt: skip
SYSTEMS = {"5e": "dnd5e", "shadowdark": "shadowdark"}


def more_scores(table):
    for actor in table.world.actors.values():
        for name, value in (("level", 1), ("luck", 10), ("heal", 0)):
            actor["system"]["attributes"][name] = {"value": value, "dtype": "Number"}


async def take_step(game, kind, given, dice):
    page = game.gm.page
    if kind in ("hit", "heal"):
        await game.gm.eval("standin.hud('Grom')")
        await page.click(f"#token-hud [data-bleedout={kind}]")
        fields = given if isinstance(given, dict) else {"amount": given}
        await game.submit(dice=dice, **fields)
    elif kind == "help":
        await game.press(game.players[1], f"{WAY}[data-helper*=Brunka]", dice)
    elif kind == "wait":
        await page.click("[data-press=party][data-name=wait]")
        await game.submit(dice=dice, **given)
    elif kind == "turn":
        await game.press(game.gm, "[data-press=step]", dice)
    else:
        await game.press(game.gm, f".patient [data-name={given}]", dice)


@pytest.mark.parametrize("ruleset", PLAYS)
async def test_from_the_fall_to_recovery_and_to_death(play, ruleset):
    system = SYSTEMS.get(ruleset, "worldbuilding")
    prepare = None if ruleset in SYSTEMS else more_scores
    game = await play(ruleset, players=2, system=system, prepare=prepare)
    ally = game.players[1]
    await ally.page.set_viewport_size({"width": 900, "height": 1500})
    await open_triage(game)
    for number, (kind, given, dice, condition) in enumerate(PLAYS[ruleset]):
        await take_step(game, kind, given, dice)
        assert game.standing("Grom")[1] == condition, (number, kind)
        if number == 0:
            await game.gm.page.wait_for_selector(".patient .chances")
            await game.screenshot(game.gm, f"{ruleset}-panel", "#bleedout-triage")
            await game.screenshot(ally, f"{ruleset}-fall", "#chat .chat-message")
    await game.screenshot(ally, f"{ruleset}-cards", "#chat")
    seen = await game.chat(ally) + await game.gm.page.inner_text("body")
    assert "Grom is dead" in seen
    assert [word for word in ("BLEEDOUT.", "{", "undefined") if word in seen] == []


async def test_world_time_is_offered_when_it_matters_and_never_passes_unasked(play):
    game = await play("cairn", system="worldbuilding")
    page = game.gm.page

    async def is_offered_after(js):
        await game.run(f"async () => void await {js}")
        await page.wait_for_timeout(700)
        return await page.locator("dialog").count()

    assert not await is_offered_after("game.time.advance(3600)")
    await game.hit("Grom", 15, (19,))
    await game.fight("Grom")
    await game.run("CONFIG.time.roundTime = 60")
    assert not await is_offered_after("game.combat.nextRound()")
    assert await game.gm.eval("game.time.worldTime") == 3660
    assert await is_offered_after("game.time.advance(7200)")
    await page.click("dialog [data-action=close]")
    assert game.standing("Grom") == (0, "dying")
    for _ in range(2):
        assert await is_offered_after("game.time.advance(25 * 60)") == 1
    assert await page.input_value("dialog [name=minutes]") == "50"
    await game.screenshot(game.gm, "world-time", "dialog")
    await game.submit()
    assert game.standing("Grom") == (0, "dying")
    await open_triage(game)
    await page.click(".patient [data-name=wait]")
    await game.submit(minutes=10)
    assert game.standing("Grom") == (0, "dead")
