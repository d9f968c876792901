"""Several GMs, tabs and players at once make one roll between them."""

import asyncio

from tests.browser.game import API, DYING


async def test_f1_two_gms_make_one_roll_one_card_and_one_effect(play):
    game = await play()
    co_gm = await game.join_gm("Co-GM", "standby")
    await game.hit("Grom", 17, DYING, tab=co_gm)
    assert game.dice() == [list(DYING)]
    assert game.effects("Grom") == ["Dying"]


async def test_f2_a_second_tab_takes_over_the_bleeding(play):
    game = await play()
    second = await game.join_gm("GM", "standby")
    await game.hit("Grom", 17, DYING)
    await game.step()
    await game.step()
    assert game.standing("Grom") == (-5, "dying")
    await game.gm.close()
    await game.until_status(second, "leading")
    await game.step(tab=second)
    assert game.standing("Grom") == (-6, "dying")


async def test_f10_two_allies_click_together(play):
    game = await play(players=2, options={"reach": "remind"})
    await game.hit("Grom", 17, DYING)
    game.daemon.load(*(6,) * 5)
    js = f"h => {API}.rescue(standin.actor('Grom'), standin.actor(h))"
    replies = await asyncio.gather(
        *map(lambda tab, h: tab.eval(js, h), game.players, ("Lorens", "Brunka"))
    )
    await game.settle()
    (refused,) = (reply for reply in replies if not reply["ok"])
    assert "Someone has already tried to save Grom this turn" in refused["message"]
    assert game.dice() == [list(DYING), [6] * 5]
    assert not [write for write in game.table.writes if write.error]
