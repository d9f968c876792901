"""An ally's buttons follow their features: one attempt each, and no spell that they lack."""

from tests.browser.game import SCRIPTS, WAY

ODDS = """async ([scripts, helpers]) => {
  const { stateOf } = await import(`${scripts}/actors/state.js`);
  const { attemptsFor } = await import(`${scripts}/cards/ways.js`);
  const [rescue] = stateOf(standin.actor("Grom")).view.offers;
  return helpers.map((each) => attemptsFor(rescue.help, each).map(({ odds }) => odds));
}"""
HELPERS = [
    {"scores": {"medicine": 0}, "talents": []},
    {"scores": {"medicine": 0, "lucky": 1, "medicine_edge": -1}, "talents": []},
    {"scores": {"medicine": 0}, "talents": [], "dice": {"medicine_dice": "1d4"}},
]


async def test_each_ally_gets_the_odds_of_their_own_kind(play):
    game = await play(ruleset="5e")
    await game.hit("Grom", 15)
    assert await game.gm.eval(ODDS, [SCRIPTS, HELPERS]) == [["55%"], ["33.3%"], [""]]
    assert await game.gm.page.locator(f"{WAY}[data-helper*=Brunka]").count()
    chat = await game.chat(game.gm)
    assert "Knock out" in chat and "Spare the Dying" not in chat
