"""D&D 5e as it is really played: other forms, summons and midi-qol."""

import json

from tests.browser.systems.cases import (
    DND5E,
    DND5E_6,
    answer,
    bar,
    do,
    over,
    read,
    recorded,
    wound,
)
from tests.standin.party import Figure, build

DEATH = "system.attributes.death"
HP = "system.attributes.hp"
FORM = "Grom (Bear)"


def with_bear(table):
    bear = build(table.system, Figure("Bear", 30, npc=True))
    table.world.add_actor(bear, owner="Player 1", linked=False)


async def transform(game, *keep):
    settings = json.dumps({"keep": keep})
    await do(game, f"await standin.actor('Grom').transformInto(standin.actor('Bear'), {settings})")


async def revert(game, tab=None):
    await do(game, f"await standin.actor({FORM!r}).revertOriginalForm()", tab=tab)


async def next_round(game, dice=()):
    await do(game, "await game.combat.nextRound()", dice)


async def test_forms_with_their_own_health_and_summons_are_left_to_the_system(play):
    game = await play("5e", prepare=with_bear, **DND5E.table)
    await bar(game, "Grom", "-3")
    await transform(game, "class")
    await bar(game, FORM, "-70")
    assert (game.state(FORM), game.effects(FORM)) == (None, [])
    await revert(game)
    assert game.standing("Grom") == (10, "up")

    await do(game, "await standin.summon(standin.actor('Bear'), 'Spirit', 'Actor.x.Item.y')")
    await bar(game, "Spirit", "-35")
    assert (game.state("Spirit"), recorded(game), game.cards()) == (None, [wound(3)], [])
    await game.edit_flags("Spirit", {"choices": json.dumps({"format": 1, "covered": True})})
    await bar(game, "Spirit", "+5")
    assert game.standing("Spirit") == (5, "up")


@over(DND5E, DND5E_6)
async def test_shared_health_follows_the_character_and_nothing_rolls_twice(play, system):
    game = await play("5e", prepare=with_bear, players=1, libwrapper=True, **system.table)
    (owner,) = game.players
    await game.fight("Grom", "Brunka")
    await transform(game, "hp")
    await bar(game, FORM, "-15", tab=owner)
    await next_round(game, (3,))
    await revert(game)
    assert (game.standing("Grom"), game.effects("Grom")) == ((0, "dying"), ["Dying"])
    assert await read(game, "Grom", f"{DEATH}.failure") == 1
    await game.screenshot(game.gm, "form-reverted")
    await next_round(game, (12,))

    # Changed while down, by someone else's spell, and changed back by a player.
    await game.set_rules(secrecy="gm" if system is DND5E_6 else "public")
    await transform(game, "hp")
    assert (game.standing(FORM), game.effects("Grom")) == ((0, "dying"), [])
    await next_round(game, (4,))
    await revert(game, owner)
    assert game.effects(FORM) == []
    await next_round(game, (11,))
    await game.set_rules(secrecy="public")
    death = await read(game, "Grom", DEATH)
    assert (death["success"], death["failure"]) == (2, 2)
    assert game.dice() == [[3], [12], [4], [11]]
    assert {change["amount"] for change in recorded(game)} == {15}


async def test_a_blow_that_waits_comes_back_with_a_disguise(play):
    game = await play("5e", prepare=with_bear, **DND5E.table)
    await bar(game, "Grom", "-1")
    await transform(game, "self")
    await game.stop_daemon()
    await bar(game, FORM, "-14")
    await revert(game)
    assert await read(game, "Grom", f"{HP}.value") == 0
    await game.restart_daemon()
    assert game.standing("Grom") == (0, "dying")
    assert (game.state("Grom")["undo"]["amount"], len(game.cards())) == (14, 1)


def with_midi(**settings):
    return lambda table: table.world.settings.update({"midi-qol.ConfigSettings": settings})


async def attack(game, name, formula, faces=(), **details):
    details = json.dumps({"formula": formula, **details})
    await do(game, f"standin.faces(...{list(faces)}); await standin.midi({name!r}, {details})")


async def press(game, button, dice=(), card=-1, clicks=1):
    target = game.gm.page.locator(f"#chat [id^={button}]").nth(card)
    await game.changing(target.click(click_count=clicks), dice)


async def test_midi_qol_buttons(play):
    prepare = with_midi(autoApplyDamage="noCard", enforceDeathSaves=True)
    game = await play("5e", prepare=prepare, **DND5E.table)
    await game.told(game.gm, "switch midi-qol's own off")
    await game.update("Lorens", {f"{HP}.temp": 2})
    await attack(game, "Lorens", "2d6 + 2", (6, 6, 11), type="fire")
    await press(game, "apply-", clicks=2)
    details = {"type": "fire", "critical": False, "maximum": True}
    assert recorded(game) == [wound(12, **details, restore={f"{HP}.temp": 2})]
    assert game.standing("Lorens") == (0, "dead")
    await press(game, "reverse-", clicks=2)
    assert (game.standing("Lorens"), len(recorded(game))) == ((4, "up"), 1)
    assert await read(game, "Lorens", f"{HP}.temp") == 2

    # At 0, its buttons change no hit points, and it would count a failure of its own.
    await bar(game, "Grom", "-14")
    await attack(game, "Grom", "3")
    await press(game, "all-apply")
    assert await read(game, "Grom", f"{DEATH}.failure") == 1
    await press(game, "all-reverse")
    assert await read(game, "Grom", f"{DEATH}.failure") == 0

    # Too late for an undo.
    await attack(game, "Brunka", "5")
    await press(game, "apply-")
    await bar(game, "Brunka", "-1")
    await press(game, "reverse-")
    assert recorded(game)[-1] == {"kind": "other", "amount": 6}
    await game.told(game.gm, "not taken for healing")


async def test_midi_qol_applying_by_itself(play):
    prepare = with_midi(autoApplyDamage="yesCard", from14_7=True)
    game = await play("glog", prepare=prepare, **DND5E.table)
    await attack(game, "Grom", "1d6 + 1", (2, 15), type="cold")
    assert recorded(game) == [wound(3, type="cold", critical=False, maximum=False)]
    await game.gm.page.click("#chat [id^=apply-]")
    await game.settle()
    assert game.standing("Grom") == (10, "up")

    await attack(game, "Lorens", "12", type="psychic")
    assert game.state("Lorens")["question"]["event"]["amount"] == 12
    await press(game, "reverse-")
    assert (game.standing("Lorens"), game.state("Lorens")["question"]) == ((4, "up"), None)
    await press(game, "apply-")
    await answer(game, (1,), "fire")
    assert [change["amount"] for change in recorded(game)] == [3, 12, 12]
