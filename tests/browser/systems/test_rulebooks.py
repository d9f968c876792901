"""The module draws a ruleset that it has never heard of."""

import json

from bleedout.bundled import MODULE
from tests.browser.game import DYING, SCRIPTS, WAY
from tests.browser.systems.cases import OSE, do

# Its id is that of a group of the module's own words.
RULE = """
format = 1
id = "card"
name = "<b>Grit</b>"

[scores]
grit = { name = "Grit", low = -3, high = 3 }

[[on.fall]]
say = "{name} <img src=x> goes down hard."
become = "dying"
set.rounds_left = 3

[[on.round_end]]
add.rounds_left = -1

[actions.rescue]
name = "Slap awake"
test = "1d6 + ally_grit >= 4"
pass = { become = "stable" }
"""


async def words(tab, key, **values):
    js = f"async ([key, values]) => (await import('{SCRIPTS}/core/i18n.js')).t(key, values)"
    return await tab.eval(js, [key, values])


async def buttons(tab):
    return [" ".join(each.split()) for each in await tab.page.locator(WAY).all_text_contents()]


async def test_an_uploaded_file_has_words_scores_and_buttons(play):
    def prepare(table):
        table.world.actor("Brunka")["flags"]["bleedout"] = {"learned": {"grit": -1}}

    game = await play("card", players=2, rules={"files": {"card": RULE}}, prepare=prepare)
    player = game.players[1]
    await game.hit("Grom", 15)
    assert "Grom <img src=x> goes down hard." in await game.chat(player)
    brunka, shuren = await buttons(player)
    assert brunka.endswith("33.3%")
    assert "%" not in shuren
    await game.screenshot(player, "rule-file-card")

    await game.rescue("Grom", "Brunka", dice=(4,))
    assert "Undo “Slap awake”" in await game.chat()
    await game.step()
    await game.set_rules(files={"card": RULE.replace(">= 4", ">= 2").replace("hard", "softly")})
    assert (await buttons(player))[-2].endswith("66.7%")

    await game.set_rules(ruleset="tft", files={})
    await game.stop_daemon()
    await player.reload()
    await player.until("document.querySelector('#chat .bleedout-controls')")
    assert "Grom <img src=x> goes down hard." in await game.chat(player)


async def test_the_language_comes_before_a_rulebooks_words(play):
    game = await play()
    await game.stop_daemon()
    own = {"withdraw": "Delete all", "withdrawOne": "Delete one", "n": "{count} {x}", "nOne": "1!"}
    setting = json.dumps({"format": 1, "books": [{"id": "card", "words": own}]})
    await do(game, f"await game.settings.set('bleedout', 'rulebooks', {setting})")
    english = json.loads((MODULE / "lang" / "en.json").read_text(encoding="utf-8"))["BLEEDOUT"]
    assert await words(game.gm, "card.withdraw", count=1) == english["card"]["withdraw"]
    assert await words(game.gm, "card.n", count=1) == "1!"
    assert await words(game.gm, "card.n", count=2) == "2 {x}"
    assert await words(game.gm, "card.constructor") == "BLEEDOUT.card.constructor"


async def test_a_file_that_is_not_chosen_leaves_the_stamp_alone(play):
    game = await play()
    await game.hit("Grom", 15, DYING)
    before = game.state("Grom")
    await game.set_rules(files={"card": RULE})
    await game.hit("Lorens", 1)
    assert (game.state("Grom"), game.state("Lorens")["stamp"]) == (before, before["stamp"])


async def test_any_helpers_action_is_drawn(play):
    house = {"rescue_item": "Bandage", "clock": "3"}

    def prepare(table):
        table.world.actor("Brunka")["items"][0]["name"] = "Bandages"

    game = await play("house", players=2, options=house, prepare=prepare, **OSE.table)
    player = game.players[1]
    await game.hit("Grom", 15)
    (brunka,) = await buttons(player)
    assert "Bandages (1 left)" in brunka
    assert "Shuren has no Bandage." in await game.chat(player)
    await game.screenshot(player, "house-rescue")

    await game.set_rules(ruleset="morkborg")
    await game.hit("Lorens", 4, dice=(3, 2))
    assert game.effects("Lorens") == ["Haemorrhage"]
    await game.press(player, f"{WAY}[data-name=treat]")
    assert game.effects("Lorens") == []
