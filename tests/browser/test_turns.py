"""No turn is lost or invented, whatever holds a figure up and whatever happens to the encounter."""

import pytest

from tests.browser.game import API, DYING, WAY

ENCOUNTER = "game.combats.contents[0]"
RESOLVE, WAIVE = (f"#chat .all [data-press={choice}]" for choice in ("resolve", "waive"))
ROLL = "#chat [data-value=roll]"
OWNERS = {"rolls": "owner"}


async def steps(game, count):
    for _ in range(count):
        await game.step()


async def tracker(game, method, dice=()):
    await game.run(f"{ENCOUNTER}.{method}.then(() => null)", dice=dice)


async def set_round(game, number):
    await tracker(game, f"update({{ round: {number} }})")


async def test_missed_turns_are_played_after_the_players_roll_and_a_reload(play):
    game = await play(players=1, rules=OWNERS)
    await game.stop_daemon()
    await game.hit("Grom", 21)
    await steps(game, 3)
    await game.restart_daemon()
    assert "Resolving this kills, unless the dice are kind: 95.4% to die" in await game.chat()
    await game.screenshot(game.gm, "catching-up-odds")
    await game.press(game.gm, RESOLVE)
    await game.reload_gm()
    await game.press(game.players[0], ROLL, DYING)
    assert (game.standing("Grom"), game.messages("catchUp")) == ((-10, "dead"), [])
    assert game.world.settings["bleedout.verdicts"]["given"] == []


async def test_missed_turns_are_played_after_the_gm_gives_the_damage_type(play):
    game = await play("glog", system="dnd5e", options={"self_stabilise": "never"})
    await game.stop_daemon()
    await game.hit("Lorens", 20)
    await steps(game, 3)
    await game.restart_daemon()
    await game.press(game.gm, RESOLVE)
    await game.press(game.gm, "#chat [data-value=slashing]", (4, 4))
    assert (game.standing("Lorens"), game.notes("Lorens")["rounds_left"]) == ((0, "dying"), 3)


async def test_an_attempt_that_is_never_rolled_lapses_with_its_turn(play):
    game = await play(players=2, rules=OWNERS)
    await game.hit("Grom", 17)
    await game.press(game.players[0], ROLL, DYING)
    await game.use_real_dice(game.players[1])
    await game.press(game.players[1], f"{WAY}[data-dose]")
    await steps(game, 4)
    assert "lapsed with its turn" in await game.chat(game.players[1])
    assert (game.standing("Grom"), game.effects("Brunka")) == ((-7, "dying"), [])
    assert game.item("Brunka", "Deathbane")["system"]["qty"] == 1


@pytest.mark.parametrize(
    ("choice", "dice", "outcome"),
    [(RESOLVE, DYING, (-6, "dying")), (WAIVE, (), (-4, "unconscious"))],
)
async def test_a_player_who_never_rolls_does_not_stop_the_clock(play, choice, dice, outcome):
    game = await play(rules=OWNERS)
    await game.hit("Grom", 17)
    await steps(game, 3)
    assert "3 turns have ended A roll hasn't been made" in await game.chat()
    await game.press(game.gm, choice, dice)
    assert (game.standing("Grom"), game.state("Grom")["question"]) == (outcome, None)


async def test_an_override_neither_plays_a_held_blow_nor_drops_its_turns(play):
    game = await play()
    await game.stop_daemon()
    await game.hit("Grom", 17)
    await steps(game, 3)
    await game.restart_daemon()
    await game.act("Grom", "set_health", health=12)
    await game.reload_gm()
    assert (game.standing("Grom"), game.dice()) == ((12, "up"), [])
    await game.press(game.gm, RESOLVE, DYING)
    assert game.standing("Grom") == (-7, "dying")


async def test_the_card_lists_the_whole_backlog_and_warns_of_each_death(play):
    game = await play()
    await game.hit("Grom", 19, DYING)
    await game.stop_daemon()
    await game.heal("Grom", 1)
    await game.hit("Grom", 7)
    await game.heal("Grom", 2)
    await game.hit("Grom", 2)
    await game.step()
    await game.restart_daemon()
    assert (
        "Grom 2 blows: 7, 2 A healing of 2 1 turn has ended Resolving this kills"
    ) in await game.chat()
    await game.press(game.gm, WAIVE)
    assert game.standing("Grom") == (-8, "dying")


async def test_changing_how_many_rounds_make_a_turn_invents_none(play):
    async def two_rounds(on):
        await game.run("on => game.settings.set('fantasy-trip', 'useFTInitiative', on)", on)

    game = await play()
    await two_rounds(True)
    await game.fight("Grom")
    await set_round(game, 7)
    await game.hit("Grom", 14, DYING)
    await two_rounds(False)
    await tracker(game, "nextRound()")
    await two_rounds(True)
    assert (game.standing("Grom"), game.messages("catchUp")) == ((-1, "dying"), [])
    for hp in (-2, -2, -3):
        await tracker(game, "nextRound()")
        assert game.standing("Grom") == (hp, "dying")


async def test_a_huge_round_counts_once_and_a_reset_counts_afresh(play):
    game = await play(system="dnd5e")
    await game.fight("Grom")
    await game.hit("Grom", 14, DYING)
    for number, hp in [(9_999_999_999, -1), (5, -1), (6, -2), (1, -2), (2, -3), (1, -3), (2, -3)]:
        await set_round(game, number)
        assert (number, game.standing("Grom")) == (number, (hp, "dying"))


async def test_a_counter_that_is_past_the_limit_recovers(play):
    game = await play(system="dnd5e")
    await game.fight("Grom")
    await game.hit("Grom", 14, DYING)
    await game.step()
    huge = 9_999_999_999
    encounters = {key: {"high": huge, "since": huge} for key in game.world.combats}
    game.world.settings["bleedout.clock"] = {"format": 1, "turn": huge, "encounters": encounters}
    await game.reload_gm()
    await tracker(game, "nextRound()")
    assert game.standing("Grom") == (-2, "dying")


async def test_an_own_turn_comes_once_a_round_through_rewinds_skips_and_new_initiative(play):
    def failures():
        return [faces for faces in game.dice() if faces == [5]]

    game = await play("shadowdark", system="shadowdark")
    await game.fight("Brunka", "Grom", "Shuren")
    await game.hit("Grom", 13)
    await tracker(game, "nextTurn()", (4,))
    await tracker(game, "previousTurn()")
    await tracker(game, "nextTurn()")
    await tracker(game, "combatants.find(c => c.name === 'Grom').update({ initiative: -5 })")
    await tracker(game, "nextTurn()")
    await tracker(game, "nextRound()")
    assert game.dice() == [[4]]
    await tracker(game, "nextRound()", (5,))
    await game.stop_daemon()
    await tracker(game, "nextRound()")
    await tracker(game, "update({ turn: 2 })")
    await game.restart_daemon((5, 5))
    assert (game.standing("Grom"), len(failures())) == ((0, "dying"), 3)


async def test_a_figure_that_falls_after_its_turn_waits_for_the_next_round(play):
    game = await play("5e", system="dnd5e")
    await game.fight("Grom", "Brunka")
    await tracker(game, "nextTurn()")
    await game.hit("Grom", 13, critical=False)
    await game.hit("Lorens", 4, critical=False)
    # Lorens is in no encounter, so his turn comes as the round ends.
    await tracker(game, "nextTurn()", (12, 12))
    assert game.dice() == [[12], [12]]
    assert [game.state(name)["had_turn"] for name in ("Grom", "Lorens")] == [True, False]


async def test_a_rewind_gives_no_second_tick_or_attempt(play):
    game = await play()
    await game.fight("Grom", "Brunka")
    await game.hit("Grom", 17, DYING)
    for _ in range(4):
        await tracker(game, "nextRound()")
    await game.rescue("Grom", "Brunka", (6,) * 5)
    await game.run("game.combats.contents[0].previousRound().then(() => null)")
    assert "already tried" in (await game.rescue("Grom", "Brunka"))["message"]
    await tracker(game, "nextRound()")
    assert "already tried" in (await game.rescue("Grom", "Brunka"))["message"]
    assert game.standing("Grom") == (-5, "dying")


async def test_a_player_ends_the_round_and_it_ticks_once(play):
    game = await play(players=2)
    await game.join_gm("Co-GM", "standby")
    await game.fight("Brunka")
    await game.hit("Grom", 17, DYING)
    for _ in range(4):
        await game.run("game.combats.contents[0].nextTurn().then(() => null)", tab=game.players[1])
    assert game.standing("Grom") == (-5, "dying")
    assert len(game.cards()) == 3


async def test_combat_ends_and_the_gm_steps_turns(play):
    game = await play()
    await game.fight("Grom")
    await game.hit("Grom", 20, DYING)
    await game.run("game.combats.contents[0].delete().then(() => null)")
    assert game.standing("Grom") == (-7, "dying")
    await game.gm.page.click("[data-tool=bleedoutStep]")
    await game.gm.until(f"{API}.read(standin.actor('Grom')).hp === -8")
