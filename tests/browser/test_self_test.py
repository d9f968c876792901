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
    dice = system == "dnd5e" and 0.1
    game = await play(ruleset, players=1, system=system, generation=generation, dice_so_nice=dice)
    if ruleset == "tft":
        await game.fight("Grom", "Brunka")
        await game.hit("Grom", 17, DYING)
    before = documents(game.world), game.state("Grom"), await game.chat(game.players[0])
    report = await run_self_test(game)
    assert "FAIL" not in report
    assert "ok    A blow goes through the daemon and back" in report
    assert "ok    The server names the sender" in report
    assert (documents(game.world), game.state("Grom"), await game.chat(game.players[0])) == before
    await game.screenshot(game.gm, f"self-test-{system}")
    assert ("ok    Dice So Nice" in report) == bool(dice)
    assert ("ok    Tokens have a level" in report) == (generation == 14)
    assert f"Foundry {generation}." in report and f"{system} {game.table.system.VERSION}" in report
    assert ("dice-so-nice 6" in report) == bool(dice)

    # As over plain http.
    await game.gm.eval("delete Navigator.prototype.clipboard")
    await game.gm.page.click("dialog [data-action=ok]")
    await game.told(game.gm, "on the clipboard")
    await game.gm.eval("document.body.appendChild(document.createElement('textarea')).focus()")
    await game.gm.page.keyboard.press("ControlOrMeta+v")
    assert await game.gm.page.input_value("body > textarea") == report


SABOTAGE = """() => {
  Hooks.on("preUpdateActor", (actor, changes, options) => void delete options.bleedout?.probe);
  Hooks.on("preUpdateCombatant", () => false);
  Hooks.on("preUpdateToken", () => false);
  Hooks.on("preUpdateChatMessage", (message, { flags }) => !!flags?.bleedout?.notes?.first);
  Hooks.on("preCreateChatMessage", (message) => message.updateSource({
    content: message.content.replace(/<.?span>/g, ""), speaker: {actor: standin.actor("Grom").id},
  }));
  Hooks.on("renderCombatTracker", (app, html) => html.querySelector(".token-name")?.remove());
  ui.notifications.has = () => false;
  RollTable.create = () => {
    const token = game.settings.get("bleedout", "token");
    throw new Error(`Player 1 (Goblin 2, Gromwell) sent ${token} to ${location.href} in The Ford`);
  };
}"""


async def test_it_fails_for_each_broken_assumption_and_names_no_one(play):
    game = await play(generation=14)
    before = documents(game.world)
    await game.gm.eval(SABOTAGE)
    report = await run_self_test(game)
    failed = [line.removeprefix("FAIL  ") for line in report.splitlines() if "FAIL" in line]
    assert [" ".join(line.split()[:3]) for line in failed] == [
        "What a hook",
        "A whispered card",
        "Tokens have a",
        "Tokens on neighbouring",
        "A RollTable keeps",
        "A card is",
        "Text on a",
        "A whisper with",
        "The combat tracker",
        "A notice keeps",
        "An override brings",
    ], report
    assert "and text: … (…, Gromwell) sent … to … in …\n" in report
    assert documents(game.world) == before


async def test_it_fails_when_a_blow_does_not_reach_the_daemon(play):
    game = await play()
    await game.gm.eval("Hooks.on('preUpdateActor', (a, c) => void delete c.flags?.bleedout?.inbox)")
    # So that it soon tires of waiting.
    await game.gm.eval("void (performance.now = () => Date.now() * 8)")
    report = await run_self_test(game)
    assert report.index("FAIL  A blow goes through") < report.index("ok    Health")


@pytest.mark.parametrize(("ruleset", "system"), [(None, "fantasy-trip"), ("glog", "worldbuilding")])
async def test_with_no_rules_or_no_paths_it_says_what_was_left_unchecked(play, ruleset, system):
    def forget_paths(table):
        table.world.settings.pop("bleedout.sheet", None)

    game = await play(ruleset, system=system, prepare=forget_paths)
    await game.gm.eval("foundry.applications.instances.forEach((window) => window.close())")
    report = await run_self_test(game)
    assert "FAIL" not in report and "n/a   A blow goes through" in report
    assert "choose a ruleset" in await game.gm.page.inner_text("dialog")
