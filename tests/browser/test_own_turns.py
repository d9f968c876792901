"""A figure's own turn comes once in each round of its fight, whatever is done to a tracker."""

import pytest

from tests.browser.test_turns import OWNERS, ROLL

UNDO = "#chat [data-press=undo]"
YES = "dialog [data-action=yes]"


async def tracker(game, method, dice=(), number=0):
    await game.run(f"game.combats.contents[{number}].{method}.then(() => null)", dice=dice)


async def fell(game, name="Grom"):
    await game.hit(name, 13, critical=False)


def marks(game, name="Grom"):
    death = game.world.actor(name)["system"]["attributes"]["death"]
    return death["success"], death["failure"]


def is_asked(game, name="Grom"):
    return game.state(name)["question"] is not None


@pytest.fixture
def fight(play):
    """Under 5e, with Grom between two others."""

    async def fight(*order, **given):
        game = await play("5e", system="dnd5e", **given)
        await game.fight(*order or ("Lorens", "Grom", "Brunka"))
        return game

    return fight


async def type_die(game, tab, face):
    await tab.page.locator("#chat [data-blank=dice]").last.fill(str(face))
    await game.press(tab, "#chat .bleedout-question [data-default]")


async def test_a_turn_that_is_passed_over_is_owed_until_the_round_ends(fight):
    game = await fight()
    await fell(game)
    await tracker(game, "update({ turn: 2 })")
    await game.reload_gm()
    assert marks(game) == (0, 0)
    await tracker(game, "nextTurn()", (12,))
    # Put first, he is under the tracker's pointer, but it has not come to him.
    await tracker(game, "combatants.find(c => c.name === 'Grom').update({ initiative: 30 })")
    await game.reload_gm()
    await tracker(game, "nextTurn()")
    assert marks(game) == (1, 0)
    await tracker(game, "update({ turn: 0 })", (3,))
    await tracker(game, "update({ turn: 2 })")
    await tracker(game, "update({ turn: 0 })")
    assert marks(game) == (1, 1)


async def test_deleting_the_one_whose_turn_it_is_brings_the_next(fight):
    game = await fight()
    await fell(game)
    await tracker(game, "combatant.delete()", (12,))
    assert marks(game) == (1, 0)


async def test_an_overshoot_that_is_stepped_back_loses_no_save(fight):
    game = await fight()
    await tracker(game, "nextRound()")
    await tracker(game, "nextTurn()")
    await game.hit("Grom", 1)
    for _ in range(4):
        await tracker(game, "previousTurn()")
    await game.hit("Grom", 12, critical=False)
    await tracker(game, "nextTurn()", (12,))
    await tracker(game, "nextTurn()")
    await tracker(game, "nextTurn()")
    await tracker(game, "nextTurn()", (3,))
    assert marks(game) == (1, 1)


async def test_a_fall_after_next_turn_came_too_early_still_has_its_save(fight):
    game = await fight()
    await tracker(game, "nextTurn()")
    await fell(game)
    await tracker(game, "previousTurn()")
    await tracker(game, "nextTurn()", (20,))
    # He has had this round's save, though he is up and falls again before it.
    await tracker(game, "previousTurn()")
    await game.hit("Grom", 1, critical=False)
    await tracker(game, "nextTurn()")
    assert (game.standing("Grom"), game.dice()) == ((0, "dying"), [[20]])


async def test_stepping_back_takes_back_a_waiting_save_and_offers_to_undo_a_death(fight):
    game = await fight(players=1, rules=OWNERS)
    (owner,) = game.players
    await fell(game)
    await game.hit("Grom", 1, critical=True)
    await tracker(game, "nextTurn()")
    assert is_asked(game)
    await tracker(game, "previousTurn()")
    assert not is_asked(game)
    await tracker(game, "nextTurn()")
    await game.press(owner, ROLL, (3,))
    assert game.standing("Grom") == (0, "dead")
    await tracker(game, "previousTurn()")
    await game.screenshot(game.gm, "too-early")
    await game.changing(game.gm.page.click(YES))
    assert (game.standing("Grom"), marks(game), is_asked(game)) == ((0, "dying"), (0, 2), False)
    await tracker(game, "nextTurn()")
    await game.press(owner, ROLL, (12,))
    assert marks(game) == (1, 2)


@pytest.mark.parametrize("rolls", ["owner", "daemon"])
async def test_a_save_that_is_undone_or_taken_back_is_asked_for_again(fight, rolls):
    game = await fight(players=1, rules={"rolls": rolls})
    (owner,) = game.players
    await fell(game)
    await tracker(game, "nextTurn()", () if rolls == "owner" else (1,))
    if rolls == "owner":
        await type_die(game, owner, 1)
    await game.press(game.gm, UNDO)
    await game.press(game.gm, "#chat [data-press=withdraw]")
    await game.reload_gm()
    assert (marks(game), is_asked(game)) == ((0, 0), True)
    await type_die(game, owner, 11)
    await tracker(game, "nextRound()")
    await tracker(game, "nextTurn()", () if rolls == "owner" else (12,))
    assert (marks(game), is_asked(game)) == {"owner": ((1, 0), True), "daemon": ((2, 0), False)}[
        rolls
    ]


async def test_a_healing_goes_ahead_of_a_waiting_save_and_an_undo_brings_it_back(fight):
    game = await fight(players=1, rules=OWNERS)
    await fell(game)
    await tracker(game, "nextTurn()")
    await game.heal("Grom", 7)
    assert (game.standing("Grom"), is_asked(game)) == ((7, "up"), False)
    await game.press(game.gm, UNDO)
    assert (game.standing("Grom"), is_asked(game)) == ((0, "dying"), True)
    # A blow that leaves the save still owed waits for it, but holds up no healing.
    await game.hit("Grom", 1, critical=False)
    assert (marks(game), is_asked(game)) == ((0, 0), True)
    await game.stop_daemon()
    await game.heal("Grom", 4)
    await game.restart_daemon()
    assert (game.standing("Grom"), is_asked(game), game.dice()) == ((4, "up"), False, [])


async def test_another_encounter_neither_gives_nor_takes_a_turn(fight):
    game = await fight("Lorens", "Grom")
    await game.fight("Brunka", "Shuren")
    await fell(game)
    for _ in range(3):
        await tracker(game, "nextRound()", number=1)
    await game.reload_gm()
    await tracker(game, "nextTurn()", (12,))
    await tracker(game, "nextTurn()")
    await tracker(game, "endCombat()", number=1)
    assert (marks(game), game.messages("catchUp")) == ((1, 0), [])
    await tracker(game, "nextTurn()", (3,))
    assert await game.rescue("Grom", "Lorens", (2,)) == {"ok": True}
    await tracker(game, "endCombat()")
    await game.step((4,))
    assert marks(game) == (1, 2)


async def test_an_old_encounter_that_was_never_ended_gives_no_turn(fight):
    game = await fight("Grom", "Brunka")
    await game.fight("Lorens", "Grom")
    await fell(game)
    await tracker(game, "nextRound()", number=1)
    await tracker(game, "nextTurn()", (12,), number=1)
    await tracker(game, "nextRound()", number=1)
    await tracker(game, "endCombat()")
    assert marks(game) == (1, 0)


@pytest.mark.parametrize("slip", [False, True])
async def test_the_end_of_an_encounter_is_no_turn(fight, slip):
    game = await fight("Lorens", "Brunka", "Grom")
    if slip:
        for method in ("nextRound()", "previousRound()", "update({ turn: 0 })"):
            await tracker(game, method)
    await fell(game)
    await game.hit("Grom", 1, critical=True)
    await tracker(game, "endCombat()")
    await game.reload_gm()
    assert (game.standing("Grom"), game.dice()) == ((0, "dying"), [])
    await game.step((12,))
    assert marks(game) == (1, 2)


@pytest.mark.parametrize(
    ("choice", "outcome"), [("spared", (-9, "dying")), ("dies", (-10, "dead"))]
)
async def test_the_gm_is_asked_before_the_end_of_an_encounter_kills(play, choice, outcome):
    game = await play("deaths_door", system="dnd5e", players=1)
    await game.fight("Grom", "Brunka")
    await game.hit("Grom", 22)
    await tracker(game, "nextRound()")
    await tracker(game, "endCombat()")
    assert game.standing("Grom") == (-9, "dying")
    await game.screenshot(game.gm, "encounter-ended")
    await game.press(game.gm, f"#chat [data-value={choice}]")
    assert (game.standing("Grom"), is_asked(game)) == (outcome, False)
