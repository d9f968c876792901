"""Clicks that need no card."""

from tests.browser.game import SCRIPTS

LEADER = f"import('{SCRIPTS}/link/connection.js').then(({{ connection }}) => connection.leader)"
SEND = f"async (click) => (await import('{SCRIPTS}/link/clicks.js')).send(click)"


async def undo(game, name):
    """The leader's reply."""
    state = game.state(name)
    click = {"kind": "undo", "uuid": state["uuid"], "revision": state["undo"]["revision"]}
    return await game.run(SEND, click)
