"""Scores, items and statuses, and sheets that aren't as an adapter expects."""

import pytest

from tests.browser.game import SCRIPTS
from tests.browser.systems.cases import (
    DND5E,
    FANTASY_TRIP,
    GLOG2D6,
    OSE,
    SHADOWDARK,
    SURVIVES,
    WORLDBUILDING,
    as_sent,
    bar,
    either_wrapping,
    over,
    read,
    statuses,
)
from tests.standin.party import Figure, build

MEDIC = Figure(
    "Medic",
    9,
    strength=9,
    dexterity=12,
    constitution=18,
    intelligence=15,
    items={"Potion of Greater Healing": 1, "Potion of Healing": 2, "Rope": 1},
    talents=("Physicker",),
)
SCORES = {"str": 9, "dex": 12, "con": 18, "int": 15, "wis": 10, "cha": 10}
MODIFIERS = {f"{name}_mod": (value - 10) // 2 for name, value in SCORES.items()}
WHOLE = SCORES | MODIFIERS | {"level": 1}
SAVES = {"save_bonus": 0, "save_edge": 0, "medicine": 0, "medicine_edge": 0}
SAVES |= {"con_save": 4, "con_save_edge": 0, "edition_2014": 0}
# The medic's scores, and those that a goblin has.
READ = {
    FANTASY_TRIP: ({"str": 9, "dex": 12, "int": 15}, {"str", "dex", "int"}),
    WORLDBUILDING: ({"str": 9, "dex": 12, "con": 18, "int": 15}, {"str", "dex", "con", "int"}),
    DND5E: (WHOLE | SAVES, {*SCORES, *MODIFIERS, *SAVES}),
    OSE: (WHOLE | {"str_mod": 0, "dex_mod": 0, "con_mod": 3, "int_mod": 1}, set()),
    SHADOWDARK: (WHOLE, {*MODIFIERS, "level"}),
    GLOG2D6: (WHOLE | {"con_mod": 3}, set(WHOLE)),
}


async def adapter_id(tab):
    return await tab.eval(f"import('{SCRIPTS}/sheets/current.js').then((m) => m.adapter().id)")


@over(*READ)
async def test_scores_talents_doses_and_statuses(play, system):
    def prepare(table):
        medic = build(table.system, MEDIC)
        if system is SHADOWDARK:
            medic["items"].append(table.system.item("Potion of Healing", 5, stashed=True))
        table.world.add_actor(medic, owner="Player 1")

    game = await play(prepare=prepare, **system.table)
    medic = await as_sent(game, "Medic", "helper")
    scores, goblin_has = READ[system]
    assert medic["scores"] == scores
    assert medic["talents"] == ["physicker"]
    assert (medic["dose"]["name"], medic["dose"]["carried"]) == ("Potion of Healing", 3)
    assert set((await as_sent(game, "Goblin 1", "helper"))["scores"]) == goblin_has

    await game.set_rules(ruleset="glog")
    await game.hit("Grom", 6, type="piercing", critical=True, dice=(3,))
    await game.hit("Brunka", 6, type="piercing", critical=True, dice=(1,))
    assert ("stunned" if system is DND5E else "stun") in await statuses(game, "Grom")
    assert ("silenced" if system is DND5E else "silence") in await statuses(game, "Brunka")


@over(DND5E, OSE, SHADOWDARK)
async def test_a_blank_sheet_is_left_alone(play, system):
    def prepare(table):
        kind = table.world.actor("Grom")["type"]
        table.world.add_actor({"name": "New", "type": kind, "system": {}}, owner="Player 1")

    game = await play(prepare=prepare, **system.table)
    await game.update("New", {"name": "New", "img": "icons/svg/skull.svg"})
    assert await adapter_id(game.gm) == system.id
    assert (game.state("New"), game.effects("New")) == (None, [])
    if system is OSE:
        assert (await as_sent(game, "New", "helper"))["scores"] == {}


async def test_health_that_has_moved_gets_the_generic_adapter(play):
    def prepare(table):
        for actor in table.world.actors.values():
            actor["system"]["life"] = actor["system"].pop("hp")
        paths = {"hp": "system.life.value", "max": "system.life.max", "belowZero": True}
        scores = {"str": "system.attributes.str.value"}
        paths |= {"quantity": "system.quantity", "scores": scores}
        table.world.settings["bleedout.sheet"] = {"format": 1, "paths": paths}

    game = await play(prepare=prepare, **GLOG2D6.table)
    await game.told(game.gm, "Grom's health isn't where it should be")
    assert await adapter_id(game.gm) == "generic"
    await game.update("Grom", {"system.life.value": -2}, SURVIVES)
    assert game.standing("Grom") == (-2, "stable")


@pytest.mark.parametrize(
    ("system", "method"),
    [(FANTASY_TRIP, "isDown"), (SHADOWDARK, "_setDefeated"), (OSE, "applyDamage")],
    ids=["fantasy-trip", "shadowdark", "ose"],
)
@either_wrapping
async def test_a_method_that_is_gone_gets_the_generic_adapter(play, system, method, libwrapper):
    game = await play(libwrapper=libwrapper, **system.table)

    async def renamed(route):
        source = await (await route.fetch()).text()
        await route.fulfill(body=source.replace(method, "renamed"), content_type="text/javascript")

    await game.gm.page.route(f"**/client/systems/{system.id}.js", renamed)
    await game.gm.reload()
    await game.told(game.gm, f"{method}. Until Bleedout is upgraded it uses its generic adapter")
    assert await adapter_id(game.gm) == "generic"
    if system is not FANTASY_TRIP:
        await game.until_status(game.gm, "leading")
        await game.gm.page.uncheck("[name=belowZero]")
        await game.changing(game.gm.page.press("[name=hp]", "Enter"))
        await bar(game, "Grom", "-15", SURVIVES)
        assert game.standing("Grom") == (-2, "stable")
        assert await read(game, "Grom", system.health) == 0
