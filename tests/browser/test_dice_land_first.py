"""With Dice So Nice, what shows a figure's fate waits for its dice, and nothing else does."""

from tests.browser.game import DYING

DEADLY = (6, 6, 6)
BADGE = "#party [data-name=Grom] img.sprite"
# So that a slow machine can't end a wait, and the test needn't sit one out.
KEEP_TIMEOUTS = """() => {
  const [real, kept] = [setTimeout, []];
  window.setTimeout = (then, ms) => (ms === 6000 ? kept.push(then) : real(then, ms));
  window.timeOut = () => kept.splice(0).forEach((then) => then());
}"""


async def test_the_skull_waits_for_the_dice_and_holds_nothing_up(play):
    game = await play(players=1, dice_so_nice=True)
    gm, player = game.gm, game.players[0]
    for tab in (gm, player):
        await tab.eval(KEEP_TIMEOUTS)
    await game.fight("Grom", "Brunka", "Lorens", "Shuren")

    def marks(name):
        return game.effects(name), name in game.defeated()

    async def land():
        await gm.land_dice()
        await player.land_dice()
        await game.settle()

    await game.hit("Shuren", 6, DEADLY)
    await game.hit("Lorens", 4)
    assert (game.standing("Shuren"), marks("Shuren")) == ((-1, "dead"), ([], False))
    assert marks("Lorens") == (["Unconscious"], False)
    assert "Shuren" not in await game.chat(player)
    await land()
    assert marks("Shuren") == (["Dead"], True)
    assert "Shuren" in await game.chat(player)

    # Each viewer's countdown and prompt follow their own dice.
    await game.hit("Grom", 14, DYING)
    await gm.land_dice()
    await gm.page.wait_for_selector(BADGE)
    await gm.page.wait_for_selector("#bleedout-prompt:has-text('Grom')")
    await game.settle()
    assert await player.page.locator(BADGE).count() == 0
    await player.land_dice()
    await player.page.wait_for_selector(BADGE)

    # The figure's own next event doesn't wait, and an icon that is waiting doesn't stop it helping.
    await game.hit("Brunka", 15, DYING)
    await land()
    await game.hit("Brunka", 1, DYING)
    await game.heal("Brunka", 10)
    assert (game.standing("Brunka"), marks("Brunka")) == ((8, "up"), (["Dying"], False))
    assert (await game.rescue("Grom", "Brunka", (1,) * 4, dose=True))["ok"]
    assert (game.standing("Grom"), marks("Grom")) == ((-1, "stable"), (["Dying"], False))
    await game.run("timeOut()")
    assert marks("Grom") == (["Stable"], False)

    await game.hit("Lorens", 1, DEADLY)
    assert marks("Lorens") == (["Unconscious"], False)
    await game.reload_gm()
    assert marks("Lorens") == (["Dead"], True)

    await gm.eval(KEEP_TIMEOUTS)
    await gm.eval("void (standin.dice.enabled = false)")
    await game.hit("Grom", 1, DEADLY)
    assert marks("Grom") == (["Dead"], True)
