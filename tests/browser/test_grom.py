"""The worked example of New Death and Dying, as a GM and two players would play it."""

import pytest

from tests.browser.game import WAY, Game


@pytest.mark.parametrize(("generation", "version"), [(13, "1.2.0"), (14, "1.3.0")])
async def test_grom_from_first_run_to_rescue(open_table, daemon, rig, generation, version):
    table = await open_table(generation=generation, system_version=version)
    game = Game(table, daemon)
    gm = game.gm = await table.join("GM")
    if not rig:  # The standalone module asks for nothing.
        await gm.page.fill("dialog [name=address]", daemon.address)
        await gm.page.fill("dialog [name=token]", f" {daemon.token} ")
        await game.screenshot(gm, "first-run")
        await gm.page.click("dialog [data-action=ok]")
    await gm.page.wait_for_selector(".bleedout-light[data-standing=leading]")
    await gm.until("game.settings.get('bleedout', 'rules').ruleset === 'tft'")
    owner, ally = await table.join("Player 1"), await table.join("Player 2")
    await game.fight("Grom", "Brunka")

    async def end_turn():
        for _ in ("movement", "combat"):
            await gm.page.click("#combat [data-action=nextRound]")
            await game.settle()

    await game.run("standin.damage('Grom', 17)")
    await game.press(owner, "#chat [data-value=roll]", dice=(1, 1, 2))
    assert game.standing("Grom") == (-4, "stable")
    await game.run("standin.damage('Grom', 2)")
    await game.press(owner, "#chat [data-value=roll]", dice=(3, 3, 4))
    assert game.standing("Grom") == (-6, "dying")
    assert game.effects("Grom") == ["Dying"]
    await owner.page.wait_for_selector("[data-name=Grom] .effect[src*=dying]")
    assert "5 turns left" in await game.chat(ally)

    for st in (-6, -7, -8):
        await end_turn()
        assert game.standing("Grom") == (st, "dying")
    assert game.world.actor("Grom")["system"]["damage"] == 21
    offered = await ally.page.locator(f"{WAY}:enabled").all_inner_texts()
    assert [" ".join(each.split()) for each in offered] == [
        "Brunka 5 dice against IQ 8 0.72%",
        "Brunka, with Deathbane (1 left) 4 dice against IQ 8 5.4%",
        "Shuren 5 dice against IQ 10 3.2%",
    ]
    await game.screenshot(ally, "grom-player")

    await game.press(ally, f"{WAY}[data-dose]", dice=(3, 3, 4, 4))
    assert game.standing("Grom") == (-8, "dying")
    assert game.item("Brunka", "Deathbane")["system"]["qty"] == 0
    assert game.effects("Brunka") == ["Prone"]
    await ally.until(f"!document.querySelector('{WAY}:enabled')")

    await end_turn()
    daemon.load(1, 1, 2, 2, 2)
    await ally.page.locator(f"{WAY}[data-helper*=Brunka]:enabled").focus()
    await ally.page.keyboard.press("Enter")
    await owner.page.wait_for_selector("#chat :text('Brunka saves Grom')")
    await end_turn()
    assert game.standing("Grom") == (-9, "stable")
    assert game.effects("Grom") == ["Stable"]
    assert game.dice() == [[1, 1, 2], [3, 3, 4], [3, 3, 4, 4], [1, 1, 2, 2, 2]]
    assert sum(len(message["rolls"]) for message in game.messages()) == 4
    (combat,) = game.world.combats.values()
    assert not any(combatant["defeated"] for combatant in combat["combatants"])
    await game.screenshot(gm, "grom-gm")
