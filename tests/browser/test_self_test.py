"""The self-test that users run in real Foundry."""

import pytest

from tests.browser.game import DYING


async def run_self_test(game):
    page = game.gm.page
    await page.click("#open-settings")
    await page.click("[data-key='bleedout.selfTest']")
    report = await page.locator("dialog .report").inner_text(timeout=90_000)
    await game.settle()
    return report


def documents(world):
    return [
        sorted(each)
        for each in (world.actors, world.scenes, world.combats, world.messages, world.tables)
    ]


@pytest.mark.parametrize(
    ("system", "ruleset", "generation"),
    [
        ("fantasy-trip", "tft", 13),
        ("worldbuilding", "glog", 14),
        ("dnd5e", "glog", 14),
        ("ose", "tft", 13),
    ],
)
async def test_it_passes_leaves_nothing_and_makes_no_one_bleed(play, system, ruleset, generation):
    game = await play(ruleset, players=1, system=system, generation=generation)
    if ruleset == "tft":
        await game.hit("Grom", 17, DYING)
    before = documents(game.world), game.state("Grom"), await game.chat(game.players[0])
    report = await run_self_test(game)
    assert "FAIL" not in report
    assert "ok    A blow goes through the daemon and back" in report
    assert "ok    The server names the sender" in report
    assert (documents(game.world), game.state("Grom"), await game.chat(game.players[0])) == before
    await game.screenshot(game.gm, f"self-test-{system}")
    await game.gm.page.click("dialog [data-action=ok]")
    assert await game.gm.until("standin.clipboard") == report
    assert game.daemon.token not in report


@pytest.mark.parametrize(
    ("sabotage", "failure"),
    [
        (
            "Hooks.on('preUpdateActor', (a, c, o) => void delete o.bleedout?.probe)",
            "What a hook adds",
        ),
        ("Hooks.on('preUpdateCombatant', () => false)", "An override brings"),
        (
            "Hooks.on('preUpdateActor', (a, c) => void delete c.flags?.bleedout?.inbox)",
            "A blow goes through",
        ),
    ],
)
async def test_it_fails_when_an_assumption_is_broken(play, sabotage, failure):
    game = await play()
    before = documents(game.world)
    await game.gm.eval(sabotage)
    assert f"FAIL  {failure}" in await run_self_test(game)
    assert documents(game.world) == before


async def test_with_the_rules_off_it_says_what_was_left_unchecked(play):
    game = await play(None)
    report = await run_self_test(game)
    assert "FAIL" not in report and "n/a   A blow goes through" in report
    assert "choose a ruleset" in await game.gm.page.inner_text("dialog")
