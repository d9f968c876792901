"""Who stands beside whom, and which picture stands for a figure."""

import pytest

from tests.browser.game import SCRIPTS

TOKENS = f"await import('{SCRIPTS}/actors/tokens.js')"
# The places, as [column, row], from which Brunka can reach Grom.
REACH = f"""async () => {{
  const {{ adjacent }} = {TOKENS};
  const [brunka, found] = [standin.token("Brunka"), []];
  for (let n = 0; n < 49; n++) {{
    const [j, i] = [Math.floor(n / 7), n % 7];
    brunka.updateSource(brunka._positionAt({{ i, j }}));
    if (adjacent(brunka.actor, standin.actor("Grom"))) found.push([j, i]);
  }}
  return found;
}}"""
BESIDE = f"async () => ({TOKENS}).adjacent(standin.actor('Brunka'), standin.actor('Grom'))"
PICTURE = f"async (name) => ({TOKENS}).appearance(standin.actor(name)).img"
BLOCK = {(column, row) for column in (1, 2, 3) for row in (1, 2, 3)}
STRANGER = "icons/svg/mystery-man.svg"


@pytest.mark.parametrize("generation", [13, 14])
async def test_reach_on_each_grid_and_level_and_art_that_is_no_picture(play, generation):
    game = await play(generation=generation)
    gm = game.gm

    async def reach():
        return {tuple(place) for place in await gm.eval(REACH)}

    assert await reach() == BLOCK
    await gm.page.click("#open-map")
    await game.changing(gm.page.select_option("#map [name=grid]", "HEXODDQ"))
    assert await reach() == BLOCK - {(1, 3), (3, 3)}
    await game.changing(gm.page.select_option("#map [name=grid]", "HEXODDR"))
    assert await reach() == BLOCK - {(3, 1), (3, 3)}
    await game.run("standin.token('Grom').update({width: 3, height: 3})")
    await game.run("standin.move('Grom', [3, 3])")
    assert len(await reach()) == 19
    await game.run("standin.token('Grom').update({width: 1, height: 1})")
    await game.run("standin.move('Grom', [2, 2])")
    await game.run("standin.move('Brunka', [9, 5])")

    assert not await gm.eval(BESIDE)
    brunka, board = gm.page.locator("#map .piece:has-text('Brunka')"), gm.page.locator(".board")
    await game.changing(brunka.drag_to(board, target_position={"x": 150, "y": 115}))
    assert await gm.eval(BESIDE)
    if generation == 14:
        await game.changing(gm.page.select_option("#map [name=level]", "upperLevel000000"))
        assert not await gm.eval(BESIDE)
        await game.screenshot(gm, "map")
        await game.changing(gm.page.select_option("#map [name=level]", "defaultLevel0000"))
    for feet, beside in ((5, True), (10, generation == 13), (-10, generation == 13)):
        await game.run("(elevation) => standin.token('Brunka').update({elevation})", feet)
        assert await gm.eval(BESIDE) == beside

    for name, changes, picture in (
        ("Goblin 1", {"texture.src": "goblin.WEBM?v=2"}, "portraits/Goblin.svg"),
        ("Grom", {"name": "Beggar", "texture.src": "portraits/Shuren.svg"}, "portraits/Shuren.svg"),
        ("Lorens", {"name": "Crone", "texture.src": "crone.mp4"}, STRANGER),
    ):
        await game.run("([name, changes]) => standin.token(name).update(changes)", [name, changes])
        assert await gm.eval(PICTURE, name) == picture
    await game.run("standin.token('Shuren').delete()")
    await game.update("Shuren", {"prototypeToken": {"name": "Monk", "texture.src": "monks/*.png"}})
    assert await gm.eval(PICTURE, "Shuren") == STRANGER
