"""A system with its own game's ruleset: one of the two rolls, and one of them marks."""

from tests.browser.game import WAY
from tests.browser.systems.cases import (
    DND5E,
    DND5E_6,
    OSE,
    SHADOWDARK,
    as_sent,
    bar,
    card,
    defeated,
    do,
    over,
    read,
    statuses,
    strike,
    undo,
)

DEATH = "system.attributes.death"
EXHAUSTION = "system.attributes.exhaustion"
GROM = "standin.actor('Grom')"


def marks(game):
    death = game.world.actor("Grom")["system"]["attributes"]["death"]
    return death["success"], death["failure"]


def foreign_messages(game):
    return [each for each in game.world.messages.values() if "bleedout" not in each["flags"]]


@over(DND5E, DND5E_6)
async def test_dnd5e_marks_are_the_count(play, system):
    game = await play("5e", players=1, **system.table)
    (owner,) = game.players
    await bar(game, "Grom", "-15")
    await game.step(dice=(12,))
    await game.step(dice=(3,))
    assert marks(game) == (1, 1)
    await do(game, f"await {GROM}.rollDeathSave()", tab=owner)
    await game.told(owner, "at the start of their turn")
    assert (marks(game), foreign_messages(game)) == ((1, 1), [])

    await bar(game, "Grom", "+4")
    assert (game.standing("Grom"), marks(game)) == ((4, "up"), (0, 0))
    await undo(game)
    assert (game.standing("Grom"), marks(game)) == ((0, "dying"), (1, 1))

    await game.set_rules(secrecy="gm")
    assert marks(game) == (0, 0)
    await game.step(dice=(15,))
    await game.set_rules(secrecy="public")
    assert marks(game) == (2, 1)

    await game.update("Grom", {f"{DEATH}.failure": 3}, tab=owner)
    assert game.standing("Grom") == (0, "dead")
    await undo(game)
    assert (game.standing("Grom"), marks(game)) == ((0, "dying"), (2, 1))
    await card(game, "Grom", "1", critical=True)
    assert game.standing("Grom") == (0, "dead")


async def test_dnd5e_missed_saves_keep_their_marks_through_a_healing(play):
    game = await play("5e", **DND5E.table)
    await bar(game, "Grom", "-15")
    await game.step(dice=(1,))
    await game.stop_daemon()
    await bar(game, "Grom", "+4")
    assert marks(game) == (0, 2)
    await game.restart_daemon()
    assert (game.standing("Grom"), marks(game)) == ((4, "up"), (0, 0))


async def test_dnd5e_button_rolls_the_save_with_the_sheets_bonuses(play):
    game = await play("5e", players=1, rules={"rolls": "owner"}, **DND5E.table)
    (owner,) = game.players
    bonuses = {f"{DEATH}.bonuses.save": "@abilities.con.mod", "system.bonuses.abilities.save": "2"}
    await game.update("Grom", bonuses)
    await bar(game, "Grom", "-15")
    await do(game, f"await {GROM}.rollDeathSave()", tab=owner)
    await game.told(owner, "no death save to roll yet")
    await game.step()
    await game.set_rules(secrecy="gm")
    await do(game, f"await {GROM}.rollDeathSave()", tab=owner)
    await game.told(owner, "makes death saves in secret")
    await game.set_rules(secrecy="public")
    press = f"{GROM}.rollDeathSave({{ event: {{ shiftKey: true }} }})"
    twice = f"await Promise.all([{press}, {press}])"
    await do(game, twice, dice=(7,), tab=owner)
    assert (marks(game), game.dice(), foreign_messages(game)) == ((1, 0), [[7]], [])

    async def save(formula, **more):
        await game.update("Grom", {"system.bonuses.abilities.save": formula, **more})
        sheet = await as_sent(game, "Grom")
        scores = sheet["scores"]
        return scores["save_bonus"], sheet["dice"].get("save_dice"), scores["save_edge"]

    assert await save("1d4 + 2") == (3, "1d4", 0)
    assert await save("2d6 + -1d4") == (1, "2d6 - 1d4", 0)
    more = {EXHAUSTION: 2, f"{DEATH}.roll.mode": 1, "flags.dnd5e.diamondSoul": True}
    assert await save("", **more) == (1 - 4 + 2, None, 1)


async def test_dnd5e_medicine_and_a_kits_uses(play):
    def prepare(table):
        brunka = table.world.actor("Brunka")
        brunka["system"]["skills"] = {"med": {"value": 2}}
        brunka["items"][0] |= table.system.item("Healer's Kit")
        brunka["items"][0]["system"]["uses"]["spent"] = 9

    def kit():
        system = game.item("Brunka", "Healer's Kit")["system"]
        return system["quantity"], system["uses"]["spent"]

    game = await play("5e", players=2, prepare=prepare, **DND5E.table)
    medic = game.players[1]
    await bar(game, "Grom", "-15")
    await game.screenshot(medic, "dnd5e-rescue")
    assert "75%" in await medic.page.locator(WAY, has_text="Brunka").first.inner_text()
    assert "Healer's Kit (1 left)" in await game.chat(medic)
    await game.press(medic, f"{WAY}[data-dose]")
    assert (game.standing("Grom"), kit()) == ((0, "stable"), (0, 0))
    await undo(game)
    assert (game.standing("Grom"), kit()) == ((0, "dying"), (1, 9))
    await game.rescue("Grom", "Brunka", dice=(6,))
    assert game.standing("Grom") == (0, "stable")


async def test_dnd5e_exhaustion_is_the_sheets_own(play):
    game = await play("5e", options={"exhaustion_on_fall": True}, **DND5E.table)
    await game.update("Grom", {EXHAUSTION: 2})
    await bar(game, "Grom", "-15")
    assert await read(game, "Grom", EXHAUSTION) == 3
    assert game.effects("Grom") == ["Dying", "Exhaustion", "Prone"]
    await undo(game)
    assert await read(game, "Grom", EXHAUSTION) == 2

    house = {"house": {"status_on_fall": "Exhaustion", "clock": "3"}}
    await game.set_rules(ruleset="house", options=house)
    for level in (3, 4):
        await bar(game, "Grom", "-15")
        await bar(game, "Grom", "+5")
        assert await read(game, "Grom", EXHAUSTION) == level
    await do(game, f"await {GROM}.longRest()")
    assert await read(game, "Grom", EXHAUSTION) == 3
    assert game.effects("Grom") == ["Exhaustion"]

    house["house"]["status_on_fall"] = "POISONED"
    await game.set_rules(options=house)
    await bar(game, "Grom", "-15")
    assert "poisoned" in await statuses(game, "Grom")


async def test_shadowdark_has_one_timer_and_one_mark(play):
    game = await play("shadowdark", **SHADOWDARK.table)
    await do(game, "await standin.combat(['Brunka', 'Grom'])")
    await strike(game, SHADOWDARK, "Grom", 15)
    assert (game.effects("Grom"), await defeated(game)) == (["Dying"], [])
    # A 1, plus the modifier of CON 12.
    for die in (1, 19, 19):
        assert game.standing("Grom") == (0, "dying")
        await do(game, "await game.combat.nextRound()", dice=(die,))
    assert (game.effects("Grom"), await defeated(game)) == (["Dead"], ["Grom"])


@over(DND5E, OSE, SHADOWDARK)
async def test_negative_hit_points_on_a_sheet_that_stops_at_zero(play, system):
    game = await play("deaths_door", **system.table)
    await strike(game, system, "Grom", 17)
    await game.step()
    await game.step()
    await bar(game, "Grom", "+2")
    assert (game.standing("Grom"), await read(game, "Grom", system.health)) == ((-3, "stable"), 0)
    await game.reload_gm()
    await strike(game, system, "Grom", 7)
    assert game.standing("Grom") == (-10, "dead")
    await undo(game)
    await bar(game, "Grom", "+5")
    assert (game.standing("Grom"), await read(game, "Grom", system.health)) == ((2, "up"), 2)
