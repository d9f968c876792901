"""What a GM does without reading the manual."""

import pytest

from tests.browser.game import DYING, WAY

SKULL = ".combatant [data-action=toggleDefeated]"


@pytest.mark.parametrize(
    ("system", "path", "typed"),
    [("fantasy-trip", "system.damage", (40, 4)), ("dnd5e", "system.attributes.hp.value", (-27, 9))],
)
async def test_a_number_typed_again_is_one_click_from_correcting_the_blow(
    play, system, path, typed
):
    game = await play(system=system)
    for number in typed:
        await game.update("Grom", {path: number})
    assert game.standing("Grom")[1] == "dead"
    undos = await game.gm.page.locator("#chat [data-press=undo]").all()
    assert [await each.get_attribute("data-revision") for each in undos] == [
        game.state("Grom")["undo"]["revision"]
    ]
    await game.screenshot(game.gm, "retyped")
    await game.press(game.gm, "#chat [data-press=retype]")
    assert (game.standing("Grom"), game.effects("Grom")) == ((9, "up"), [])


async def test_the_skull_kills_as_the_override_does_and_offers_to_revive(play):
    game = await play(players=1)
    await game.fight("Grom")
    await game.hit("Grom", 17, DYING)
    toggle = "standin.actor('Grom').toggleStatusEffect('dead').then(() => null)"
    await game.run(toggle, tab=game.players[0])
    await game.told(game.players[0], "Only the GM can rule")
    assert game.effects("Grom") == ["Dying"]

    await game.changing(game.gm.page.locator(SKULL).dispatch_event("click"))
    assert (game.effects("Grom"), game.defeated(), len(game.cards())) == (["Dead"], ["Grom"], 2)
    await game.press(game.gm, "#chat [data-press=undo]")
    assert (game.effects("Grom"), game.defeated()) == (["Dying"], [])

    await game.changing(game.gm.eval(toggle))
    assert (game.standing("Grom"), game.effects("Grom")) == ((-4, "dead"), ["Dead"])
    await game.changing(game.gm.page.locator(SKULL).dispatch_event("click"))
    await game.changing(game.gm.page.click("dialog [data-action=yes]"))
    assert (game.standing("Grom"), game.effects("Grom"), game.defeated()) == ((1, "up"), [], [])


async def test_another_module_that_marks_the_fallen_dead_kills_no_one(play):
    game = await play()
    await game.gm.eval(
        """Hooks.on("updateActor", (actor) => {
          if (actor.system.damage >= 13) actor.toggleStatusEffect("dead", { active: true });
        })"""
    )
    await game.hit("Grom", 17, DYING)
    await game.step()
    await game.step()
    assert (game.standing("Grom"), game.effects("Grom")) == ((-5, "dying"), ["Dying"])


async def test_the_gm_is_told_when_an_undone_dose_has_no_item_to_go_back_to(play):
    game = await play(players=2)
    await game.hit("Grom", 17, DYING)
    await game.press(game.players[1], f"{WAY}[data-dose]", (6,) * 4)
    await game.run("standin.actor('Brunka').items.getName('Deathbane').delete().then(() => null)")
    assert "Save a Life" in await game.gm.page.locator("#chat [data-press=undo]").inner_text()
    await game.press(game.gm, "#chat [data-press=undo]")
    await game.told(game.gm, "Brunka's dose can't be given back")


async def test_foes_left_from_the_last_fight_are_not_prompted_about(play):
    game = await play("glog", system="dnd5e", rules={"covers": "everyone"})
    await game.fight("Goblin 1")
    await game.act("Goblin 1", "set_death_dice", death_dice=2)
    await game.step()
    await game.gm.page.wait_for_selector("#bleedout-prompt:has-text('Goblin 1')")
    await game.run("game.combats.contents[0].endCombat().then(() => null)")
    await game.fight("Grom")
    cards = len(game.cards())
    await game.run("game.combats.contents[0].nextRound().then(() => null)")
    assert len(game.cards()) == cards
    await game.gm.page.wait_for_selector("#bleedout-prompt", state="hidden")


async def test_a_secret_death_can_be_shown_and_its_undo_takes_the_status_off(play):
    game = await play(rules={"secrecy": "gm"})
    await game.hit("Grom", 17, DYING)
    await game.act("Grom", "kill")
    await game.run("standin.actor('Grom').toggleStatusEffect('dead').then(() => null)")
    assert game.effects("Grom") == ["Dead", "Down"]
    await game.press(game.gm, "#chat [data-press=undo]")
    assert game.effects("Grom") == ["Down"]
