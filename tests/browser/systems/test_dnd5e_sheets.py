"""D&D 5e's bonuses and exhaustion, which versions 5 and 6 keep in different ways."""

import json

from tests.browser.game import eventually, is_commit
from tests.browser.systems.cases import DND5E, DND5E_6, as_sent, bar, do, over, read, statuses, undo

GROM = "standin.actor('Grom')"
DEATH = "system.attributes.death"
EXHAUSTION = "system.attributes.exhaustion"
# The keys of the system's own spells and items, which version 6 still takes.
ALL_SAVES = "system.bonuses.abilities.save"
ALL_CHECKS = "system.bonuses.abilities.check"
FALLS_EXHAUST = {"exhaustion_on_fall": True}


async def rolls(game):
    """A death save's bonus and edge, and Medicine's, and then whatever else either has."""
    sheet = await as_sent(game, "Grom")
    scores = sheet["scores"]
    usual = [scores[name] for name in ("save_bonus", "save_edge", "medicine", "medicine_edge")]
    limits = {name: value for name, value in scores.items() if name.endswith(("_min", "_max"))}
    dice = {name: each for name, each in sheet["dice"].items() if name != "con_save_dice"}
    return (*usual, *(limits | dice).values())


async def add_effect(game, system, *changes):
    listed = [each if isinstance(each, dict) else add(*each) for each in changes]
    data = {"system": {"changes": listed}} if system.generation >= 14 else {"changes": listed}
    effect = json.dumps({"name": "Spell", **data})
    await do(game, f"await {GROM}.createEmbeddedDocuments('ActiveEffect', [{effect}])")


async def rolls_with(game, system, *changes):
    await add_effect(game, system, *changes)
    found = await rolls(game)
    await do(game, f"await {GROM}.effects.getName('Spell').delete()")
    return found


def add(key, value):
    return {"key": key, "value": value}


def rule(key, kind, value, roll=None):
    only = {"conditions": json.dumps({"k": "roll.type", "v": roll})} if roll else {}
    return {"key": key, "type": f"dnd5e.{kind}", "value": value, **only}


@over(DND5E, DND5E_6)
async def test_spells_and_items_count_as_the_system_counts_them(play, system):
    game = await play("5e", **system.table)
    cases = [
        ([(ALL_SAVES, "+1"), (ALL_SAVES, "1d4")], (1, 0, 0, 0, "1d4")),
        (
            [(ALL_SAVES, "-(1d4[bane])"), (f"{DEATH}.bonuses.save", "@abilities.con.mod")],
            (1, 0, 0, 0, "-1d4"),
        ),
        ([(ALL_SAVES, "d4 - 1d4 + (1 + 1)d8")], (0, 0, 0, 0, "1d4 - 1d4 + 2d8")),
        ([(ALL_SAVES, "2 * 1d4 + 2d6kh + floor(1d6 / 2)")], (-1, 0, 0, 0, "3d4 + 1d6")),
        ([(ALL_SAVES, "2 + @scale.die"), ("system.scale.die", "1d4")], (2, 0, 0, 0, "1d4")),
        ([(f"{DEATH}.roll.mode", "1"), ("system.skills.med.roll.mode", "-1")], (0, 1, 0, -1)),
        ([(f"{DEATH}.roll.min", "5"), (f"{DEATH}.roll.max", "19")], (0, 0, 0, 0, 5, 19)),
        (
            [("system.skills.med.value", "1"), ("flags.dnd5e.reliableTalent", "true")],
            (0, 0, 2, 0, 10),
        ),
        (
            [(ALL_CHECKS, "+1"), (ALL_CHECKS, "1d4"), ("system.skills.med.bonuses.check", "2")],
            (0, 0, 3, 0, "1d4"),
        ),
    ]
    if system is DND5E_6:
        cases += [
            ([("system.rolls.ability.save.mode", "-1")], (0, -1, 0, 0)),
            ([rule("save", "advantage", "-1"), (f"{DEATH}.roll.mode", "1")], (0, 0, 0, 0)),
            ([rule("d20", "bonus", "2"), rule("save", "advantage", "1", "death")], (2, 1, 2, 0)),
            ([rule("save", "minimum", "8", "death")], (0, 0, 0, 0, 8)),
            (
                [rule("save", "bonus", "3", "death"), rule("save", "bonus", "5", "ability")],
                (3, 0, 0, 0),
            ),
        ]
    assert [await rolls_with(game, system, *each) for each, _ in cases] == [r for _, r in cases]

    await add_effect(game, system, (ALL_SAVES, "1d4"), (ALL_SAVES, "+1"))
    await bar(game, "Grom", "-15")
    await game.step((6, 3))
    assert await read(game, "Grom", f"{DEATH}.success") == 1


async def level(game):
    """On the sheet, and as the rules have it."""
    counted = game.state("Grom")["view"]["counters"]["exhaustion"]
    assert await read(game, "Grom", EXHAUSTION) == counted
    return counted


async def exhaust(game, system, levels):
    """As a click on the token's HUD would."""
    if system is DND5E:
        await game.update("Grom", {EXHAUSTION: levels})
        return
    for _ in range(levels):
        await do(game, f"await {GROM}.toggleStatusEffect('exhaustion')")


@over(DND5E, DND5E_6)
async def test_exhaustion_counts_once_and_a_fall_adds_one_level(play, system):
    game = await play("5e", options=FALLS_EXHAUST, players=1, **system.table)
    await exhaust(game, system, 3)
    assert await rolls(game) == (-6, 0, -6, 0)
    await bar(game, "Grom", "-15")
    assert await level(game) == 4
    await undo(game)
    assert (await level(game), game.standing("Grom")) == (3, (13, "up"))

    # The rest reaches the rules before the system has moved the effect.
    await bar(game, "Grom", "-1")
    moving = game.hold(lambda write: write.type == "ActiveEffect")
    await game.players[0].eval(f"void {GROM}.longRest()")
    await moving.reached.wait()
    await eventually(lambda: game.standing("Grom") == (13, "up"))
    assert game.state("Grom")["view"]["counters"]["exhaustion"] == 2
    moving.released.set()
    await game.settle()
    assert await level(game) == 2

    await game.stop_daemon()
    for amount in ("-15", "+5", "-5", "+5", "-5", "+13"):
        await bar(game, "Grom", amount)
    await game.restart_daemon()
    assert await level(game) == 5
    await bar(game, "Grom", "-13")
    assert (await level(game), game.standing("Grom")) == (6, (0, "dead"))
    await undo(game)
    assert (await level(game), await statuses(game, "Grom")) == (5, {"exhaustion", "prone"})
    await game.update("Grom", {"system.traits.ci.value": ["exhaustion"]})
    assert await rolls(game) == (0, 0, 0, 0)


@over(DND5E, DND5E_6)
async def test_exhaustion_under_the_2014_rules_halves_the_maximum_and_lowers_no_save(play, system):
    def legacy(table):
        table.world.settings["dnd5e.rulesVersion"] = "legacy"

    game = await play("5e", options=FALLS_EXHAUST, prepare=legacy, **system.table)
    await exhaust(game, system, 3)
    await bar(game, "Grom", "-20")
    assert (await level(game), await rolls(game)) == (4, (0, 0, 0, -1))
    assert ((await as_sent(game, "Grom"))["max_hp"], game.standing("Grom")) == (6, (0, "dying"))
    await undo(game)
    assert (await level(game), game.standing("Grom")) == (3, (13, "up"))
    assert await read(game, "Grom", "system.attributes.hp.value") == 13


async def test_a_fall_that_is_written_twice_adds_one_level(play):
    game = await play("5e", options=FALLS_EXHAUST, **DND5E_6.table)
    await exhaust(game, DND5E_6, 1)
    late = game.hold(is_commit)
    await game.gm.eval("void standin.bar('Grom', '-15')")
    await late.reached.wait()
    # What the next leader would have done meanwhile.
    other = await game.join_gm("Co-GM", "standby")
    await other.eval(f"{GROM}.toggleStatusEffect('exhaustion').then(() => null)")
    late.released.set()
    await game.settle()
    assert await level(game) == 2


async def test_an_effect_can_be_added_to_any_sheet_in_the_first_releases_of_version_6(play):
    game = await play("5e", **DND5E_6.table)
    await add_effect(game, DND5E_6)
    assert game.effects("Grom") == ["Spell"]


async def test_version_6_adds_one_prone_and_lifts_its_own_unconscious(play):
    def downs_by_itself(table):
        table.world.settings["dnd5e.autoApplyDowned"] = "all"

    game = await play("5e", prepare=downs_by_itself, **DND5E_6.table)
    await game.fight("Lorens", "Grom", "Brunka")
    await bar(game, "Grom", "-15")
    assert game.effects("Grom") == ["Dying", "Prone"]
    await game.set_rules(ruleset=None)
    await bar(game, "Brunka", "-15")
    await game.set_rules(ruleset="5e")
    await bar(game, "Brunka", "+5")
    assert game.effects("Brunka") == ["Prone"]
