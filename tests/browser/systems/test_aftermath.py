"""What a system adds after a blow goes when the blow is taken back, and nothing else does."""

from dataclasses import replace

from tests.browser.systems.cases import (
    DND5E,
    FANTASY_TRIP,
    answer,
    bar,
    defeated,
    do,
    over,
    read,
    statuses,
    strike,
    undo,
)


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
    await undo(game, "correct", amount=8)
    assert (game.standing("Grom"), game.effects("Grom")) == ((5, "up"), ["Stun"])
    await undo(game, "correct", amount=13)
    assert game.effects("Grom") == ["Unconscious"]
    await undo(game, "correct", amount=8)
    await undo(game)
    assert (game.standing("Grom"), game.effects("Grom")) == ((13, "up"), [])
    await strike(game, system, "Grom", 4)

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


async def test_knaves_wounds_follow_a_corrected_blow(play):
    async def wounds():
        return await read(game, "Grom", "system.wounds.value")

    game = await play("deaths_door", system="knave2e")
    await bar(game, "Grom", "-18")
    assert await wounds() == 5
    for amount, left in ((15, 8), (4, 10)):
        await undo(game, "correct", amount=amount)
        assert await wounds() == left
    await bar(game, "Grom", "-1")
    await undo(game, "correct", amount=12)
    assert (game.standing("Grom"), await wounds()) == ((-3, "dying"), 7)
    await undo(game)
    assert (game.standing("Grom"), await wounds()) == ((9, "up"), 10)


async def test_dragonbane_counts_a_blow_at_0_and_marks_no_death_roll(play):
    game = await play("deaths_door", system="dragonbane")
    await do(game, "await standin.damage('Grom', 15)")
    await do(game, "await standin.damage('Grom', 3)")
    assert game.standing("Grom") == (-5, "dying")
    assert await read(game, "Grom", "system.deathRolls.failures") == 0
    await undo(game)
    assert game.effects("Grom") == ["Dying", "Prone"]
    await undo(game, "correct", amount=5)
    assert (game.standing("Grom"), game.effects("Grom")) == ((8, "up"), [])


async def test_stars_without_number_asks_about_a_blow_at_0_and_defeats_no_one(play):
    game = await play("deaths_door", system="swnr")
    await game.fight("Grom", "Goblin 1")
    await do(game, "await standin.damage('Grom', 15)")
    await answer(game, amount=15)
    await do(game, "await standin.damage('Grom', 3)")
    await answer(game, amount=3)
    await do(game, "await standin.damage('Goblin 1', 30)")
    assert (game.standing("Grom"), game.effects("Grom")) == ((-5, "dying"), ["Dying"])
    assert await defeated(game) == ["Goblin 1"]
    # A sheet sends its whole form, with the 0 that it shows.
    await game.update("Grom", {"system.health.value": 0, "system.level.value": 2})
    assert game.state("Grom")["question"] is None
