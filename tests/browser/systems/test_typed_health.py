"""A number typed on a sheet that stops at 0, and hides a true health below it."""

from tests.browser.layout import LAPTOP
from tests.browser.systems.cases import OSE, bar, read, strike, type_health, undo

OFFER = "#chat [data-press=asTyped]"


async def test_the_maximum_is_the_maximum_and_any_other_number_is_offered(play):
    game = await play("deaths_door", **OSE.table)
    await game.gm.page.set_viewport_size(LAPTOP)
    await strike(game, OSE, "Grom", 19)
    await type_health(game, OSE, "Grom", 13)
    assert (game.standing("Grom"), await read(game, "Grom", OSE.health)) == ((13, "up"), 13)
    assert await game.gm.page.locator(OFFER).count() == 0
    await undo(game)
    await bar(game, "Grom", "13")
    assert game.standing("Grom") == (13, "up")
    await undo(game, "correct", amount=13)
    assert game.standing("Grom") == (7, "up")
    await undo(game)
    await bar(game, "Grom", "+13")
    assert game.standing("Grom") == (7, "up")
    await undo(game)

    for typed, at_first, offered in (
        (4, (-2, "stable"), (4, "up")),
        (-8, (-14, "dead"), (-8, "dying")),
        (-3, (-9, "dying"), (-3, "stable")),
    ):
        await type_health(game, OSE, "Grom", typed)
        assert game.standing("Grom") == at_first
        await game.gm.page.wait_for_selector(f"{OFFER}:has-text('{typed}')")
        await game.screenshot(game.gm, f"typed{typed}")
        await game.press(game.gm, OFFER)
        assert game.standing("Grom") == offered
        await undo(game)
        assert game.standing("Grom") == (-6, "dying")

    await game.stop_daemon()
    await type_health(game, OSE, "Grom", 4)
    await type_health(game, OSE, "Grom", 13)
    await game.restart_daemon()
    assert game.standing("Grom") == (13, "up")
