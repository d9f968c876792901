"""What a released version stored must open whole. The files in `released/` are never remade."""

import json
from pathlib import Path

from tests.browser.game import API, SCRIPTS, WAY, Game

RELEASED = Path(__file__).parent / "released"


async def open_world(name, open_table, daemon):
    table = await open_table(system="worldbuilding")
    table.world.restore(json.loads((RELEASED / name).read_text(encoding="utf-8")))
    table.world.settings["bleedout.world"]["daemon"] = daemon.folder.daemon_id()
    game = Game(table, daemon)
    await game.start(players=2)
    chat = await game.chat()
    assert await game.gm.page.locator("#chat .bleedout-card").count() == len(game.messages())
    assert "BLEEDOUT" not in chat
    return game


async def test_a_format_1_world_plays_on_with_a_new_daemon(open_table, daemon):
    game = await open_world("world-1.json", open_table, daemon)

    # An entry that was waiting, on a token that the GM had opted in.
    assert game.standing("Goblin 1") == (4, "up")
    lorens = await game.gm.eval(f"{API}.read(standin.actor('Lorens'))")
    assert (lorens["condition"], lorens["injuries"]) == ("dying", ["lost nose", "lost finger"])
    assert (lorens["notes"]["death_dice"], lorens["notes"]["rounds_left"]) == (4, 4)
    assert "-1 DEX" in game.effects("Lorens")
    assert "4 rounds left" not in await game.chat(game.players[1])
    await game.press(game.players[1], f"{WAY}[data-helper*=Brunka]", (20,))

    # A question that was open, answered from the GM's own table.
    await game.press(game.gm, "#chat [data-value=slashing]", (1,))
    assert "Ouch" in await game.chat()
    # The option that forbids stabilising unaided, and the encounter's place in the turn counter.
    await game.run("game.combats.contents[0].nextRound().then(() => null)")
    assert game.notes("Lorens")["rounds_left"] == 3


async def test_the_cards_of_1_1_0_fold_and_the_newest_is_live(open_table, daemon):
    game = await open_world("world-1.1.0.json", open_table, daemon)
    ally = game.players[1]
    in_sight = await game.chat(ally, unfolded=False)
    assert "Only a cut to the thigh" not in in_sight
    assert "Only a cut to the thigh" in await game.chat(ally)
    assert "Shuren fails to save Lorens" in in_sight and "4 rounds left" in in_sight
    assert "Does Grom press on?" in await game.chat(game.players[0])
    # Its stored view had no countdown, and is drawn again with no card.
    assert game.state("Lorens")["view"]["countdown"]["turns"] == 4
    assert len(game.messages()) == 6
    await game.press(game.gm, "#chat [data-value=slashing]", (1,))
    await game.press(ally, f"{WAY}[data-helper*=Brunka]", (1,))
    assert game.standing("Lorens")[1] == "stable"


async def test_a_live_card_of_1_2_0_keeps_its_notes_and_takes_more(open_table, daemon):
    game = await open_world("world-1.2.0.json", open_table, daemon)
    posted = len(game.messages())
    await game.step()
    chat = await game.chat(game.players[1])
    assert (chat.count("Grom bleeds"), chat.count("Lorens bleeds")) == (2, 2)
    assert "ST -4 of 4 6 turns left" in chat
    assert len(game.messages()) == posted


async def test_an_encounter_a_roll_table_and_a_held_figure_gain_what_they_lacked(play):
    game = await play(system="fantasy-trip")

    async def migrated(kind, **stored):
        js = f"async (it) => (await import('{SCRIPTS}/core/migrations.js')).migrated(...it)"
        return await game.gm.eval(js, [kind, {"format": 1} | stored])

    # Two turns have been ended by hand since its third turn began.
    for two_rounds, round in ((True, 6), (False, 3)):
        await game.gm.eval(
            "(on) => game.settings.set('fantasy-trip', 'useFTInitiative', on)", two_rounds
        )
        clock = await migrated("clock", turn=7, encounters={"a": {"high": 3, "since": 5}})
        known = clock["encounters"]["a"]
        assert (known["round"], known["last"], known["steps"]) == (round, round, -2)

    tables = {"old": {"rollTable": "a"}, "new": {"rollTable": "b", "edits": {}}}
    own = (await migrated("rules", tables={"glog": tables}))["tables"]["glog"]
    assert (own["old"]["gifts"], own["new"]) == (False, tables["new"])
    (held,) = (await migrated("catchUp", figures=[{"blows": [3]}]))["figures"]
    assert (held["blows"], held["healings"], held["warnings"]) == ([3], [], [])
    assert await migrated("rulebooks", format=3, books=[]) == {"format": 3, "books": []}
