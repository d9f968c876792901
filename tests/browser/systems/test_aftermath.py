"""What a system adds after a blow goes when the blow is taken back, and nothing else does."""

from dataclasses import replace

from tests.browser.systems.cases import DND5E, FANTASY_TRIP, do, over, statuses, strike, undo


@over(FANTASY_TRIP, replace(FANTASY_TRIP, version="1.2.0", generation=13))
async def test_stun_goes_with_its_blow(play, system):
    game = await play(players=1, **system.table)
    await do(game, "await standin.damage('Grom', 9)", tab=game.players[0])
    assert await statuses(game, "Grom") == {"stun"}
    await undo(game)
    assert (game.standing("Grom"), game.effects("Grom")) == ((13, "up"), [])

    await strike(game, system, "Grom", 9)
    await undo(game, "correct", amount=10)
    assert (game.standing("Grom"), game.effects("Grom")) == ((3, "up"), ["Stun"])
    await undo(game, "correct", amount=4)
    assert (game.standing("Grom"), game.effects("Grom")) == ((9, "up"), [])

    await do(game, "await standin.actor('Grom').toggleStatusEffect('stun', { overlay: true })")
    await strike(game, system, "Grom", 8)
    await undo(game)
    assert (game.standing("Grom"), game.effects("Grom")) == ((9, "up"), ["Stun"])


async def test_stun_goes_when_a_question_is_taken_back(play):
    game = await play("glog", **FANTASY_TRIP.table)
    await game.hit("Grom", 1, type="piercing", critical=True, dice=(4,))
    before = game.effects("Grom")
    await strike(game, FANTASY_TRIP, "Grom", 9)
    assert game.effects("Grom") == sorted([*before, "Stun"])
    await game.press(game.gm, "#chat [data-press=withdraw]")
    assert (game.standing("Grom"), game.effects("Grom")) == ((12, "up"), before)


async def test_dnd5e_bloodied_follows_the_undone_health(play):
    def prepare(table):
        table.world.settings["dnd5e.bloodied"] = "player"

    game = await play(prepare=prepare, **DND5E.table)
    await strike(game, DND5E, "Grom", 9)
    assert game.effects("Grom") == ["Bloodied"]
    await undo(game)
    assert game.effects("Grom") == []
