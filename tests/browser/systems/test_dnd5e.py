"""D&D 5e as it is really played: other forms, summons and midi-qol."""

import json

from tests.browser.game import IDLE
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
DOWN = f"{FORM} is down and can't help."


def with_bear(table):
    bear = build(table.system, Figure("Bear", 30, npc=True))
    table.world.add_actor(bear, owner="Player 1", linked=False)


async def transform(game, *keep, who="Grom"):
    settings = json.dumps({"keep": keep})
    await do(game, f"await standin.actor({who!r}).transformInto(standin.actor('Bear'), {settings})")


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


async def test_a_character_is_one_figure_in_any_form(play):
    game = await play("5e", prepare=with_bear, players=1, **DND5E.table)
    await game.fight("Brunka", "Grom")
    await bar(game, "Grom", "-13")
    await game.heal("Grom", 5)
    await transform(game, "hp")
    await game.press(game.gm, "#chat [data-press=undo]")
    assert game.standing(FORM) == (0, "dying")
    helpers = await game.players[0].eval(
        "[...document.querySelectorAll('#chat [data-helper]')].map((each) => each.dataset.helper)"
    )
    assert [each for each in helpers if "Grom" in each] == []
    assert await game.rescue(FORM, "Grom") == {"ok": False, "message": DOWN}
    await game.hit("Grom", 13)
    assert game.standing(FORM) == (0, "dead")
    await revert(game)
    await game.reload_gm()
    await game.press(game.gm, "#chat [data-press=undo]")
    assert (game.standing("Grom"), game.effects("Grom")) == ((0, "dying"), ["Dying", "Prone"])
    await game.press(game.gm, "#chat [data-press=undo]")
    assert game.effects("Grom") == []
    assert (game.standing("Grom"), await read(game, "Grom", f"{HP}.value")) == ((13, "up"), 13)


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


async def test_an_unlinked_token_changes_form_and_comes_back_as_a_new_token(play):
    def unlinked(table):
        with_bear(table)
        table.world.token("Grom").update(actorLink=False, name="Druid")

    form = "Grom (Bear)"
    game = await play("5e", prepare=unlinked, **DND5E.table)
    await game.fight("Druid", "Brunka")
    await bar(game, "Druid", "-3")
    await transform(game, "class", who="Druid")
    await bar(game, form, "-70")
    assert game.effects(form) == []
    await revert(game)
    assert (game.standing("Druid"), game.cards()) == ((10, "up"), [])

    await transform(game, "hp", who="Druid")
    await bar(game, form, "-12")
    await next_round(game, (3,))
    await revert(game)
    assert (game.standing("Druid"), game.effects("Druid")) == ((0, "dying"), ["Dying"])
    await next_round(game, (12,))
    death = await read(game, "Druid", DEATH)
    assert (death["success"], death["failure"], game.dice()) == (1, 1, [[3], [12]])

    # The copy that it comes back from is dying, and it no longer is.
    await transform(game, "hp", who="Druid")
    await bar(game, form, "+5")
    await revert(game)
    await next_round(game)
    assert (game.standing("Druid"), game.effects("Druid")) == ((5, "up"), [])


async def test_a_save_that_its_owner_has_yet_to_roll_follows_a_change_of_form(play):
    game = await play("5e", prepare=with_bear, players=1, rules={"rolls": "owner"}, **DND5E.table)
    (owner,) = game.players
    await game.fight("Grom", "Brunka")
    await transform(game, "hp")
    await bar(game, FORM, "-15")
    await next_round(game)
    # The leader has time to see the form cast off before the figure is handed back.
    unmarking = game.hold(lambda write: "-=previousActorIds" in str(write.data))
    await owner.eval(f"void (window.reverting = standin.actor({FORM!r}).revertOriginalForm())")
    await unmarking.reached.wait()
    await game.gm.until(f"!standin.actor({FORM!r}).flags.dnd5e.isPolymorphed")
    await game.gm.until(IDLE)
    unmarking.released.set()
    await do(game, "await window.reverting", tab=owner)
    await game.screenshot(owner, "form-reverted-owner")
    await game.press(owner, "#chat [data-value=roll]", (3,))
    assert await read(game, "Grom", f"{DEATH}.failure") == 1
    await do(game, f"await standin.actor({FORM!r}).delete()")
    # One that is already rolled isn't asked for again.
    await transform(game, "hp")
    await revert(game)
    assert (game.state("Grom")["question"], game.dice()) == (None, [[3]])


async def test_an_injury_that_its_owner_has_yet_to_roll_follows_a_change_of_form(play):
    game = await play("glog", prepare=with_bear, players=1, rules={"rolls": "owner"}, **DND5E.table)
    (owner,) = game.players
    await transform(game, "hp")
    await game.hit(FORM, 15, type="slashing", critical=False, maximum=False)
    asked = game.state(FORM)["question"]
    await revert(game, owner)
    assert game.state("Grom")["question"] == asked
    assert asked["event"]["amount"] == 15


async def test_a_turn_that_waits_for_the_daemon_follows_a_change_of_form(play):
    game = await play("5e", prepare=with_bear, **DND5E.table)
    await game.fight("Grom", "Brunka")
    await transform(game, "hp")
    await bar(game, FORM, "-15")
    await game.stop_daemon()
    await next_round(game)
    await revert(game)
    await game.restart_daemon((3,))
    assert await read(game, "Grom", f"{DEATH}.failure") == 1


async def test_a_double_click_changes_form_once(play):
    game = await play("5e", prepare=with_bear, players=1, **DND5E.table)
    await game.fight("Grom", "Brunka")

    async def twice(name, call, tab=None):
        press = f"standin.actor({name!r}).{call}"
        await do(game, f"await Promise.all([{press}, {press}])", tab=tab)

    await twice("Grom", "transformInto(standin.actor('Bear'), { keep: ['hp'] })")
    assert [each["name"] for each in game.world.actors.values()].count(FORM) == 1
    await bar(game, FORM, "-15")
    await twice(FORM, "revertOriginalForm()", *game.players)
    await next_round(game, (3,))
    assert (recorded(game), await read(game, "Grom", f"{DEATH}.failure")) == ([wound(15)], 1)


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


async def test_a_reverse_that_the_daemon_missed_can_be_pressed_again(play):
    game = await play("5e", prepare=with_midi(autoApplyDamage="noCard"), **DND5E.table)
    await attack(game, "Lorens", "12")
    await press(game, "apply-")
    await game.stop_daemon()
    await game.gm.page.click("#chat [id^=reverse-]")
    await game.told(game.gm, "No GM has Bleedout running")
    await game.restart_daemon()
    assert game.standing("Lorens") == (0, "dead")
    await press(game, "reverse-")
    assert game.standing("Lorens") == (4, "up")
