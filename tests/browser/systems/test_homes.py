"""A new world in each ruleset's own game system, played through that system's damage button."""

import pytest

from tests.browser.game import DYING, SCRIPTS, WAY, eventually, is_commit
from tests.browser.systems.cases import (
    as_sent,
    bar,
    card,
    defeated,
    do,
    read,
    recorded,
    statuses,
    undo,
    wound,
)

STR = "system.abilities.STR.value"
# A d20 that passes and one that fails a STR save.
PASSES, FAILS = (2,), (19,)


@pytest.fixture
def new_world(play):
    """No one has chosen its rules. Brunka is opted out, and so is left to the system."""

    async def new_world(system, ruleset=None, settings=None, items=(), **options):
        def prepare(table):
            world = table.world
            del world.settings["bleedout.rules"]
            world.settings.update(settings or {})
            world.actor("Brunka")["flags"]["bleedout"] = {"choices": '{"covered": false}'}
            for number, (name, item) in enumerate(items(table.system) if items else ()):
                world.actor(name)["items"].append({**item, "_id": f"item{number:012}"})

        game = await play(system=system, prepare=prepare, **options)
        await game.changing(game.gm.page.click(".bleedout-rules .offer [data-id]"))
        await game.gm.page.click("#bleedout-rules [data-action=close]")
        chosen = await game.gm.eval("game.settings.get('bleedout', 'rules').ruleset")
        assert chosen == (ruleset or system)
        await game.set_rules(rolls="daemon")
        return game

    return new_world


async def strike(game, name, amount):
    await do(game, f"await standin.damage({name!r}, {amount})")


async def strength(game, name="Grom"):
    return await read(game, name, f"_source.{STR}")


async def test_cairn(new_world):
    def items(system):
        mail = {"name": "Mail", "type": "armor", "system": {"quantity": 1, "armor": 1}}
        mail["system"]["equipped"] = True
        salve = system.item("Deathbane", 2, uses=2)
        return [("Grom", mail), ("Lorens", system.item("Torch", 10)), ("Shuren", salve)]

    game = await new_world("cairn", players=1, items=items)
    await card(game, "Grom", 16, dice=PASSES, others=["Brunka", "Goblin 1"])
    assert (game.standing("Grom"), await strength(game)) == ((0, "up"), 11)
    assert (await strength(game, "Brunka"), await strength(game, "Goblin 1")) == (12, 0)
    said = await game.chat()
    assert "15 (16 rolled, less 1 for armour)" in said
    assert (said.count("Roll a STR save"), said.count("Dead")) == (1, 1)
    assert game.effects("Grom") == []

    await card(game, "Grom", 4, dice=FAILS)
    assert (game.standing("Grom"), await strength(game)) == ((0, "dying"), 8)
    await game.screenshot(game.gm, "home-cairn")
    await undo(game, "correct", amount=5)
    assert await strength(game) == 6
    await game.reload_gm()
    await undo(game)
    assert (game.standing("Grom"), await strength(game)) == ((0, "up"), 11)

    # What is restored or lost by hand counts, and an undo gives back no more than the full score.
    await game.update("Grom", {STR: 13}, tab=game.players[0])
    await undo(game)
    assert (game.standing("Grom"), await strength(game)) == ((13, "up"), 13)
    await game.update("Grom", {STR: 3}, tab=game.players[0])
    await card(game, "Grom", 30)
    assert (game.standing("Grom"), await strength(game)) == ((0, "dead"), 0)
    await undo(game)
    assert (game.standing("Grom"), await strength(game)) == ((13, "up"), 3)

    # Exactly 0 is a scar, which is ours to give. A double click is one blow.
    await card(game, "Shuren", 2)
    await game.changing(game.gm.page.locator("#chat .apply-dmg").last.dblclick())
    assert game.standing("Shuren") == (1, "up")
    await card(game, "Shuren", 1)
    assert (game.standing("Shuren"), await strength(game, "Shuren")) == ((0, "up"), 10)
    assert "Scars table, row" not in await game.chat()

    # With a full pack the sheet shows 0 HP, and sends that 0 with any edit.
    for blow in (
        lambda: card(game, "Lorens", 3, dice=PASSES),
        lambda: game.hit("Lorens", 3, PASSES),
    ):
        await blow()
        assert (game.standing("Lorens"), await strength(game, "Lorens")) == ((0, "up"), 7)
        assert await read(game, "Lorens", "_source.system.hp.value") == 0
        await undo(game, name="Lorens")
        assert await strength(game, "Lorens") == 10
        assert await read(game, "Lorens", "_source.system.hp.value") == 4
    blows = len(recorded(game))
    await game.update("Lorens", {"system.hp.value": 0, STR: 10})
    assert len(recorded(game)) == blows

    # For other rules, a feature is a talent and each use of an item is a dose.
    await game.update("Lorens", {"system.features": [{"name": "Physicker"}]})
    await game.heal("Shuren", 5)
    await game.edit_flags("Shuren", {"learned.int": 9})
    await game.set_rules(ruleset="tft")
    assert (await as_sent(game, "Lorens", "helper"))["talents"] == ["physicker"]
    await game.update("Grom", {STR: 13})
    await card(game, "Grom", 16, dice=DYING)
    assert (game.standing("Grom"), await strength(game)) == ((-2, "dying"), 13)
    for quantity, uses in ((2, 1), (1, 2)):
        await game.rescue("Grom", "Shuren", dose=True, dice=(3, 3, 4, 4))
        left = game.item("Shuren", "Deathbane")["system"]
        assert (left["quantity"], left["uses"]["value"]) == (quantity, uses)
        await game.step()


async def test_str_is_lost_once_whatever_crashes(new_world):
    game = await new_world("mausritter", "cairn")

    def stands():
        return game.standing("Grom")[1], game.world.actor("Grom")["system"]["stats"]["strength"]

    await game.stop_daemon()
    await do(game, "await Promise.all(['-14', '-1'].map((typed) => standin.bar('Grom', typed)))")
    await game.restart_daemon(PASSES * 2)
    assert stands() == ("up", {"value": 11, "max": 13})

    # The leader dies with its commit on the way, which lands after the next leader has gone on.
    second = await game.join_gm("Co-GM", "standby")
    late = game.hold(is_commit)
    game.daemon.load(*PASSES, *FAILS)
    await game.gm.eval("void standin.bar('Grom', '-1')")
    await late.reached.wait()
    await game.gm.close()
    game.gm = second
    await eventually(lambda: stands()[1]["value"] == 10)
    await second.eval("void standin.bar('Grom', '-3')")
    await eventually(lambda: stands()[0] == "dying")
    late.released.set()
    await game.settle()
    assert stands() == ("dying", {"value": 7, "max": 13})
    assert "Injured" in game.effects("Grom")

    # So does the daemon, after an undo has been committed and before it is told so.
    late = game.hold(is_commit)
    await second.page.locator("#chat [data-press=undo]").last.click()
    await late.reached.wait()
    await game.daemon.kill()
    late.released.set()
    await game.restart_daemon()
    await game.reload_gm()
    assert stands() == ("up", {"value": 10, "max": 13})


async def test_morkborg(new_world):
    def items(system):
        return [("Shuren", system.item("Deathbane", carried=False))]

    game = await new_world("morkborg", players=2, items=items)
    owner, ally = game.players
    # Players take damage off by hand, and a 0 is Broken with no question.
    await game.update("Grom", {"system.hp.value": 0}, dice=(3, 2), tab=owner)
    assert game.effects("Grom") == ["Haemorrhage"]
    await game.screenshot(ally, "home-morkborg")
    await game.press(ally, f"{WAY}[data-name=treat][data-helper*=Shuren]")
    assert game.effects("Grom") == []
    await bar(game, "Grom", "-2", tab=owner)
    assert game.standing("Grom") == (-2, "dead")
    assert await read(game, "Grom", "system.hp.value") == -2

    await game.set_rules(ruleset="tft")
    assert (await as_sent(game, "Shuren", "helper"))["dose"] is None


async def test_dcc(new_world):
    settings = {"dcc.enableDeathClock": True, "dcc.autoApplyDeadStatus": True}
    game = await new_world("dcc", settings=settings, generation=14)
    await game.fight("Grom", "Brunka", "Goblin 1")
    # The GM is told to switch those off only by an adapter that couldn't hold them back.
    assert not [each for each in await game.gm.notifications() if "death clock" in each["text"]]
    js = f"import('{SCRIPTS}/systems/known.js').then((m) => new m.ADAPTERS.dcc().advice())"
    assert await game.gm.eval(js) == ["dcc"]

    async def rounds(count):
        for _ in range(count):
            await do(game, "await game.combat.nextRound()")

    for name, amount in (("Grom", 13), ("Brunka", 17), ("Goblin 1", 9)):
        await card(game, name, amount)
    assert recorded(game) == [wound(13)]
    assert (game.standing("Grom"), game.effects("Grom")) == ((0, "dying"), ["Dying"])
    assert (await statuses(game, "Brunka"), await defeated(game)) == ({"dying"}, ["Goblin 1"])
    await rounds(2)
    assert "dcc" not in game.world.actor("Grom")["effects"][0]["flags"]
    await game.screenshot(game.gm, "home-dcc")

    await card(game, "Grom", 3, healing=True)
    assert game.standing("Grom") == (3, "up")
    assert await read(game, "Grom", "system.abilities.sta.value") == 11
    await card(game, "Grom", 8)
    await rounds(2)
    assert (game.standing("Grom")[1], await defeated(game)) == ("dying", ["Brunka", "Goblin 1"])
    await rounds(1)
    assert game.standing("Grom")[1] == "dead"

    # Its Luck is 11, and a 2 costs Agility.
    await game.act("Grom", "recover", dice=(11, 2))
    assert game.standing("Grom") == (1, "up")
    assert await read(game, "Grom", "system.abilities.agl.value") == 9


@pytest.mark.parametrize(("version", "generation"), [("1.6.1", 13), ("2.0.0-alpha2", 14)])
async def test_wwn(new_world, version, generation):
    def items(system):
        return [("Shuren", system.skill("Heal", 1)), ("Shuren", system.item("Healer's Pouch"))]

    early = generation == 13
    game = await new_world(
        "wwn",
        settings={"wwn.replaceStrainWithWounds": True},
        items=items,
        system_version=version,
        generation=generation,
    )
    await game.fight("Grom", "Brunka", "Shuren")
    if not early:
        await game.update("Grom", {"system.combat": {"soak": 2, "autoStabilize": "false"}})
        await do(game, "Hooks.once('wwn.preApplyDamage', (_, blow) => void (blow.amount += 1))")
    await strike(game, "Grom", 16)
    await strike(game, "Brunka", 16)
    assert recorded(game) == [wound(16 if early else 15)]
    assert (game.standing("Grom"), await defeated(game)) == ((0, "dying"), ["Brunka"])
    said = await game.chat()
    assert ("Grom rolls a wound" in said, "Brunka rolls a wound" in said) == (False, early)
    await game.screenshot(game.gm, "home-wwn")

    # 7 makes the 8 only with Heal-1 and the pouch.
    await game.rescue("Grom", "Shuren", dice=(3, 4))
    assert game.standing("Grom") == (0, "stable")
    await strike(game, "Grom", 3)
    assert (game.standing("Grom"), await defeated(game)) == ((0, "dead"), ["Brunka", "Grom"])

    if early:
        focus = "[{ name: 'Die Hard', type: 'focus' }]"
        await do(game, f"await standin.actor('Shuren').createEmbeddedDocuments('Item', {focus})")
    else:
        await game.update("Shuren", {"system.combat": {"soak": 1, "autoStabilize": "true"}})
    await strike(game, "Shuren", 9)
    assert game.standing("Shuren") == (0, "stable")
