"""A replaced leader's write to a track lands after people have moved on, with no leader running."""

import json
from contextlib import asynccontextmanager
from functools import partial

from tests.browser.game import API, DYING, SCRIPTS
from tests.browser.systems.cases import read
from tests.soak.points import kind_of

BRUNKA = "standin.actor('Brunka')"
RESCUE = f"{API}.rescue(standin.actor('Grom'), {BRUNKA}, {{ dose: true }})"


@asynccontextmanager
async def landing_late(game, kind, gesture, dice=()):
    """The next leader finishes the event. The body runs, and the write lands, with no daemon."""
    late = game.hold(lambda write: kind_of(write) == kind)
    game.table.settled = partial(game.table.settled, ignore_held=True)
    game.daemon.load(*dice)
    await game.gm.eval(f"void {gesture}")
    await late.reached.wait()
    await game.reload_gm()
    await game.stop_daemon()
    yield
    before = game.table.snapshot()
    late.released.set()
    del game.table.settled
    await game.settle()
    assert game.table.snapshot() != before
    await game.restart_daemon()


async def test_a_late_dose_leaves_a_quantity_that_was_changed_by_hand(play):
    game = await play()
    await game.hit("Grom", 17, DYING)
    async with landing_late(game, "dose", RESCUE, (1, 1, 1, 1)):
        await game.run(f"void {BRUNKA}.items.getName('Deathbane').update({{ 'system.qty': 5 }})")
    assert game.item("Brunka", "Deathbane")["system"]["qty"] == 5


async def test_a_late_prone_does_not_outlast_standing_up(play):
    game = await play()
    await game.hit("Grom", 17, DYING)
    async with landing_late(game, "prone", RESCUE, (1, 1, 1, 1)):
        assert game.effects("Brunka") == ["Prone"]
        await game.run(f"void {BRUNKA}.toggleStatusEffect('prone', {{ active: false }})")
    assert game.effects("Brunka") == []


async def test_a_late_undo_leaves_temporary_hp_that_were_gained_since(play):
    temp = "system.attributes.hp.temp"
    game = await play("5e", system="dnd5e")
    await game.update("Grom", {temp: 3})
    await game.hit("Grom", 5)
    state = game.state("Grom")
    click = json.dumps(
        {"kind": "undo", "uuid": state["uuid"], "revision": state["undo"]["revision"]}
    )
    undo = f"import('{SCRIPTS}/link/clicks.js').then(({{ send }}) => send({click}))"
    async with landing_late(game, "commit", undo):
        assert await read(game, "Grom", temp) == 3
        await game.update("Grom", {temp: 9})
    assert (await read(game, "Grom", temp), game.standing("Grom")) == (9, (13, "up"))
