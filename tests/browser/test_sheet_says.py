"""Bleedout follows or asks when a sheet says that a figure is stable, healed, down or stunned."""

import pytest

from tests.browser.game import WAY
from tests.browser.test_own_turns import UNDO, fell, is_asked, marks, tracker
from tests.browser.test_turns import OWNERS


async def give(game, name, status, tab=None):
    js = "([name, id]) => standin.actor(name).toggleStatusEffect(id).then(() => null)"
    await game.run(js, [name, status], tab)


def down_with_two_failures(table):
    attributes = table.world.actor("Grom")["system"]["attributes"]
    attributes["hp"]["value"], attributes["death"]["failure"] = 0, 2


async def test_the_systems_stable_status_is_a_ruling(play):
    game = await play("5e", system="dnd5e", players=1, rules=OWNERS)
    await game.fight("Brunka", "Grom")
    await fell(game)
    await game.hit("Grom", 1, critical=True)
    await tracker(game, "nextTurn()")
    await game.stop_daemon()
    await give(game, "Grom", "stable", game.players[0])
    await game.restart_daemon()
    assert (game.standing("Grom"), game.effects("Grom")) == ((0, "stable"), ["Prone", "Stable"])
    await game.press(game.gm, UNDO)
    assert (game.effects("Grom"), marks(game), is_asked(game)) == (["Dying", "Prone"], (0, 2), True)


async def test_three_successes_on_the_sheet_drop_a_waiting_save(play):
    game = await play("5e", system="dnd5e", rules=OWNERS)
    await fell(game)
    await game.step()
    await game.update("Grom", {"system.attributes.death.success": 3})
    assert (game.standing("Grom"), is_asked(game)) == ((0, "stable"), False)


@pytest.mark.parametrize(
    ("answer", "condition", "kept"), [("dying", "dying", (0, 2)), ("stable", "stable", (0, 0))]
)
async def test_the_gm_is_asked_about_one_who_is_down_already(play, answer, condition, kept):
    game = await play("5e", system="dnd5e", prepare=down_with_two_failures)
    await game.reload_gm()
    assert (marks(game), is_asked(game)) == ((0, 2), True)
    await game.screenshot(game.gm, "found-down")
    await game.press(game.gm, f"#chat [data-value={answer}]")
    assert (game.standing("Grom"), marks(game)) == ((0, condition), kept)
    await game.step((12,) if answer == "dying" else ())
    assert game.standing("Grom") == (0, condition)


@pytest.mark.parametrize("status", ["stable", "dead"])
async def test_one_who_is_down_already_is_what_its_status_says(play, status):
    game = await play(None, system="dnd5e", prepare=down_with_two_failures)
    await give(game, "Grom", status)
    await game.set_rules(ruleset="5e")
    await game.gm.until("standin.actor('Grom').flags.bleedout?.state")
    await game.settle()
    assert (game.standing("Grom"), game.cards()) == ((0, status), [])
    await game.act("Grom", "revive")
    assert game.effects("Grom") == []


async def test_health_that_is_lost_unseen_is_asked_about_until_it_is_healed(play):
    game = await play("5e", system="dnd5e")
    await game.hit("Grom", 1)
    js = "standin.actor('Grom').update({ 'system.attributes.hp.value': 0 }, { noHook: true })"
    await game.run(f"{js}.then(() => null)")
    assert is_asked(game)
    await game.heal("Grom", 3)
    assert (game.standing("Grom"), is_asked(game)) == ((3, "up"), False)


async def test_healing_a_corpse_offers_the_gm_to_revive_it(play):
    game = await play("5e", system="dnd5e", players=1)
    await game.hit("Grom", 30)
    await game.heal("Grom", 1, magical=True)
    revive = "#chat [data-name=revive]"
    assert await game.players[0].page.locator(revive).count() == 0
    await game.screenshot(game.gm, "corpse-healed")
    await game.press(game.gm, revive)
    assert game.standing("Grom") == (1, "up")


async def test_an_ally_who_cannot_act_is_refused_with_the_reason(play):
    game = await play("5e", system="dnd5e", players=2)
    await fell(game)
    await give(game, "Brunka", "stunned")
    await game.press(game.players[1], f"{WAY}[data-helper*=Brunka]")
    await game.told(game.players[1], "Brunka is Stunned and can't act")
    assert game.standing("Grom") == (0, "dying")
