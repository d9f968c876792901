"""A turn costs what the dying cost, however big the world."""

import json

from tests.browser.game import API
from tests.standin import party

NOTE_WHOSE_FLAGS_ARE_READ = """() => {
  window.looked = new Set();
  for (const actor of game.actors) {
    let { flags } = actor;
    const get = () => (new Error().stack.includes("/modules/") && looked.add(actor.name), flags);
    Object.defineProperty(actor, "flags", { get, set: (v) => (flags = v), configurable: true });
  }
}"""


async def test_a_turn_among_2000_actors_is_work_for_the_3_dying(play):
    def crowd(table):
        for number in range(1995):
            actor = party.build(table.system, party.Figure(f"Extra {number}x", 8, npc=True))
            table.world.add_actor(actor, owner="Player 1" if number == 1 else None)

    game = await play(prepare=crowd)
    sent = []
    game.gm.page.on(
        "websocket",
        lambda ws: ws.url.startswith(game.daemon.address) and ws.on("framesent", sent.append),
    )
    await game.reload_gm()
    for name, amount in (("Grom", 14), ("Brunka", 15), ("Extra 1x", 9)):
        await game.hit(name, amount, (2, 2, 2))
    await game.step()
    await game.gm.eval(NOTE_WHOSE_FLAGS_ARE_READ)
    sent.clear()
    await game.run(f"{API}.stepTurn()")
    looked = await game.gm.eval("looked")
    await game.update("Extra 0x", {"system.damage": 3})
    events = [message for message in map(json.loads, sent) if message["type"] == "event"]
    assert sorted(event["sheet"]["name"] for event in events) == ["Brunka", "Extra 1x", "Grom"]
    # The other two are read as possible rescuers, for the cards' buttons.
    assert sorted(looked) == ["Brunka", "Extra 1x", "Grom", "Lorens", "Shuren"]
