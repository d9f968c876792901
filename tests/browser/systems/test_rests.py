"""A system's own rest is not for the dying or the dead."""

import pytest

from tests.browser.game import DYING
from tests.browser.systems.cases import DND5E, GLOG2D6, SURVIVES, do, read, recorded

GROM = "standin.actor('Grom')"


@pytest.mark.parametrize(
    ("system", "rests"),
    [(GLOG2D6, ["rest"]), (DND5E, ["longRest", "shortRest", "rollHitDie"])],
    ids=["glog2d6", "dnd5e"],
)
async def test_only_those_out_of_danger_rest(play, system, rests):
    game = await play(players=1, **system.table)
    (owner,) = game.players

    async def refused(words):
        changes = recorded(game)
        for rest in rests:
            await do(game, f"standin.notifications.length = 0; await {GROM}.{rest}()", tab=owner)
            await game.told(owner, words)
        assert (await read(game, "Grom", system.health), recorded(game)) == (0, changes)

    await game.stop_daemon()
    await game.hit("Grom", 15)
    await refused("Grom can't rest until the blow")
    await game.restart_daemon(DYING)
    await refused("Grom is dying and can't rest")
    await game.act("Grom", "kill")
    await refused("Grom is dead")
    await game.set_rules(secrecy="gm")
    await refused("Grom is down")

    await game.hit("Brunka", 15, SURVIVES)
    await do(game, f"await standin.actor('Brunka').{rests[0]}()")
    assert game.standing("Brunka") == (14, "up")


async def test_glog2d6_sheet_does_not_call_the_dying_recovered(play):
    game = await play(**GLOG2D6.table)
    await game.hit("Grom", 15, DYING)
    await do(game, f"standin.notifications.length = 0; {GROM}.sheet.render()")
    await game.press(game.gm, ".rest-btn")
    told = await game.gm.eval("standin.notifications.map(({ text }) => text)")
    assert told == ["Grom is dying and can't rest. Stabilise or heal them first."]
    await game.act("Grom", "stabilise")
    await game.press(game.gm, ".rest-btn")
    assert game.standing("Grom") == (13, "up")
