"""Both worked examples, on every system."""

from tests.browser.systems.cases import (
    SYSTEMS,
    answer,
    card,
    defeated,
    do,
    over,
    read,
    statuses,
    strike,
)


@over(*SYSTEMS)
async def test_grom(play, system):
    def prepare(table):
        # The name that D&D 5e and Shadowdark ship it under.
        table.world.actor("Brunka")["items"][0]["name"] = "Potion of Healing"

    game = await play("tft", prepare=prepare, **system.table)
    await do(game, "await standin.combat(['Grom', 'Brunka'])")

    async def end_turn():
        for _ in range(2 if system.id == "fantasy-trip" else 1):
            await do(game, "await game.combat.nextRound()")

    await strike(game, system, "Grom", 17, dice=(1, 1, 2))
    assert game.standing("Grom") == (-4, "stable")
    await strike(game, system, "Grom", 2, dice=(3, 3, 4))
    assert game.standing("Grom") == (-6, "dying")
    assert {"dying", "unconscious"} <= await statuses(game, "Grom")
    for st in (-6, -7, -8):
        await end_turn()
        assert game.standing("Grom") == (st, "dying")
    assert await read(game, "Grom", system.health) == (0 if system.stops_at_zero else -8)
    assert await defeated(game) == []

    await game.rescue("Grom", "Brunka", dose=True, dice=(3, 3, 4, 4))
    assert game.standing("Grom") == (-8, "dying")
    assert await read(game, "Brunka", f"items.getName('Potion of Healing').{system.quantity}") == 0
    assert await statuses(game, "Brunka") == {"prone"}
    await end_turn()
    await game.rescue("Grom", "Brunka", dice=(1, 1, 2, 2, 2))
    await end_turn()
    assert game.standing("Grom") == (-9, "stable")
    assert {"stable", "unconscious"} <= await statuses(game, "Grom")
    await game.screenshot(game.gm, f"grom-{system.id}")

    await game.heal("Grom", 11)
    assert game.standing("Grom") == (2, "up")
    assert await read(game, "Grom", system.health) == 2
    assert game.effects("Grom") == []

    await strike(game, system, "Grom", 12)
    assert game.standing("Grom") == (-10, "dead")
    assert await statuses(game, "Grom") == {"dead"}
    assert await defeated(game) == ["Grom"]


@over(*SYSTEMS)
async def test_lorens(play, system):
    game = await play("glog", **system.table)
    await do(game, "await standin.combat(['Lorens', 'Shuren'])")
    dexterity = await read(game, "Lorens", system.dexterity)
    injuries = (1, 2, 2, 3)

    if "type" in system.tells:
        await card(game, "Lorens", "2d6", faces=(6, 6), type="piercing", dice=injuries)
    elif "maximum" in system.tells:
        await card(game, "Lorens", "2d6", faces=(6, 6))
        await answer(game, choice="piercing", dice=injuries)
    else:
        await strike(game, system, "Lorens", 12)
        await answer(game, maximum=True, choice="piercing", dice=injuries)
    assert game.standing("Lorens") == (0, "up")
    assert game.notes("Lorens")["death_dice"] == 4
    assert await read(game, "Lorens", system.health) == 0
    assert await read(game, "Lorens", system.dexterity) == dexterity - 1
    assert await defeated(game) == []

    exert = "#chat [data-name=exert]"
    if system.id == "fantasy-trip":
        await game.press(game.gm, exert)
        await answer(game, score_con=13, dice=(13,))
    else:
        await game.press(game.gm, exert, dice=(13,))
    assert game.standing("Lorens") == (0, "up")
    await game.step()
    # A 1, plus the modifier of CON 13.
    await game.press(game.gm, exert, dice=(14, 1))
    assert game.standing("Lorens") == (0, "dying")
    assert game.notes("Lorens")["rounds_left"] == 2
    await game.screenshot(game.gm, f"lorens-{system.id}")

    await game.rescue("Lorens", "Shuren", dice=(5,))
    assert game.standing("Lorens") == (0, "stable")
    assert "unconscious" in await statuses(game, "Lorens")
