"""A player's client draws each helper's attempts from the stored view alone."""

import json

from tests.browser.game import SCRIPTS, WAY, Game
from tests.browser.test_released_fights import RELEASED

ATTEMPTS = """async ([scripts, helpers]) => {
  const { stateOf } = await import(`${scripts}/actors/state.js`);
  const { attemptsFor } = await import(`${scripts}/cards/ways.js`);
  const { help } = stateOf(standin.actor("Grom")).view.offers[0];
  return helpers.map((each) => attemptsFor(help, each).map(({ how, odds }) => `${how}: ${odds}`));
}"""
HELPERS = [
    {"scores": {"int": 8}, "talents": [], "dose": {"carried": 1}},
    {"scores": {"int": 10}, "talents": ["physicker", "master"]},
    {"scores": {"int": 99}, "talents": ["physicker"]},
    {"scores": {"int": -1}, "talents": ["cook"]},
    {"scores": {}, "talents": []},
]
SHOWN = [
    ["5 dice against IQ 8: 0.72%", "4 dice against IQ 8: 5.4%"],
    ["3 dice against IQ 10: 50%"],
    ["4 dice against IQ 99: 100%"],
    ["5 dice against IQ -1: 0%"],
    ["5 dice against IQ ?: "],
]


async def test_talents_and_doses_read_the_same_in_a_released_view_and_a_new_one(open_table, daemon):
    game = Game(await open_table(system="fantasy-trip"), daemon)
    world = json.loads((RELEASED / "fights-1.2.0" / "tft-daemon.json").read_bytes())
    world["settings"]["bleedout.world"]["daemon"] = daemon.folder.daemon_id()
    game.world.restore(world)
    # With no GM, nothing can draw the view again.
    player = await game.table.join("Player 1")
    assert await player.eval(ATTEMPTS, [SCRIPTS, HELPERS]) == SHOWN

    await game.start(players=0)
    await game.heal("Grom", 1)
    assert await game.gm.eval(ATTEMPTS, [SCRIPTS, HELPERS]) == SHOWN
    assert await game.gm.page.locator(f"{WAY}[data-helper*=Brunka]").count()
