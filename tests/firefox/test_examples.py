"""The two worked examples, played by mouse and keyboard in Firefox, over plain http."""

from contextlib import asynccontextmanager
from urllib.parse import quote

import pytest

from tests.browser.game import API, IDLE, SCREENSHOTS, rules_setting
from tests.daemon_process import DaemonProcess
from tests.firefox.bidi import CONTROL, ENTER, HOST, launch
from tests.standalone.module import unzipped_module
from tests.standin import Server

PROMPT = "#bleedout-prompt"
OK = "dialog [data-action=ok]"


@pytest.fixture
async def firefox(tmp_path_factory):
    async with launch(tmp_path_factory.mktemp("profile")) as browser:
        yield browser
    assert browser.errors == []


@pytest.fixture
async def daemon(tmp_path):
    process = await DaemonProcess(tmp_path).start()
    yield process
    await process.kill()
    assert process.unthrown == []


@asynccontextmanager
async def table(firefox, ruleset=None, **options):
    server = Server(**options)
    if ruleset:
        server.world.settings["bleedout.rules"] = rules_setting(ruleset)
    url = (await server.start()).replace("127.0.0.1", HOST)
    try:
        yield lambda user: firefox.open(f"{url}/game?user={quote(user)}")
    finally:
        await server.stop()


async def ready_to_fight(gm):
    await gm.until(f"() => {API}.status() === 'leading'")
    await gm.until("() => game.settings.get('bleedout', 'rules').ruleset")
    await gm.click("#combat [data-action=startCombat]")
    await gm.sees("#combat h2", "Round 1")


async def next_round(gm, times=1):
    for _ in range(times):
        now = await gm.eval("() => game.combat.round")
        await gm.click("#combat [data-action=nextRound]")
        await gm.sees("#combat h2", f"Round {now + 1}")
        await gm.until(IDLE)


async def damage(gm, name, amount):
    await gm.fill(f"[data-name={name}] [name=amount]", f"{amount}{ENTER}")


async def test_grom_from_first_run_to_rescue_and_the_self_test(firefox, daemon):
    async with table(firefox, generation=14) as join:
        gm = await join("GM")
        await gm.fill("dialog [name=address]", daemon.address)
        await gm.fill("dialog [name=token]", daemon.token + ENTER)
        await ready_to_fight(gm)
        ally = await join("Player 2")
        await ally.click("#sidebar [data-action=toggleState]")

        daemon.load(1, 1, 2)
        await damage(gm, "Grom", 17)
        await gm.sees("#chat .chat-message", "ST -4 of 13")
        daemon.load(3, 3, 4)
        await damage(gm, "Grom", 2)
        await ally.sees(PROMPT, "5 turns left")
        await ally.sees("[data-name=Grom] .sprite", "5 turns left")
        await gm.sees(".combatant img", "5 turns left")
        await next_round(gm, times=6)
        await ally.sees(PROMPT, "ST -8 of 13")
        await ally.sees(PROMPT, "4 dice against IQ 8 5.4%")
        await ally.screenshot(SCREENSHOTS / "firefox-grom-player.png")

        daemon.load(3, 3, 4, 4)
        await ally.click(f"{PROMPT} .way", "Deathbane")
        await gm.sees("#chat .chat-message", "Brunka fails to save Grom")
        await next_round(gm, times=2)
        await ally.sees(PROMPT, "ST -9 of 13")
        daemon.load(1, 1, 2, 2, 2)
        await ally.click(f"{PROMPT} .way", "Brunka")
        await gm.sees("#chat .chat-message", "Brunka saves Grom")
        await ally.sees("[data-name=Grom] .effect", "Stable")
        await gm.screenshot(SCREENSHOTS / "firefox-grom-gm.png")

        await gm.click("#open-settings")
        await gm.click("[data-key='bleedout.selfTest']")
        await gm.sees("dialog .report")
        assert await gm.eval("() => 'clipboard' in navigator") is False
        await gm.click(OK)
        await gm.sees(".notification", "on the clipboard")
        await gm.eval("() => document.body.appendChild(document.createElement('textarea')).focus()")
        await gm.keys("v", holding=CONTROL)
        report = await gm.until("() => document.activeElement.value")
        assert "Firefox" in report and "ok    A blow goes" in report and "FAIL" not in report


async def test_lorens_from_the_tusk_to_waking(firefox, daemon):
    options = {"system": "worldbuilding", "client_settings": {"GM": daemon.storage}}
    async with table(firefox, "glog", **options) as join:
        gm, owner, ally = [await join(user) for user in ("GM", "Player 1", "Player 2")]
        await ready_to_fight(gm)
        await gm.eval("async () => (standin.faces(6, 6), new Roll('2d6').toMessage())")
        await gm.click("[data-name=Lorens] h3")
        await gm.click("#chat .dice-total", "12", button=2)
        await gm.click(".context-item", "Apply Hit")
        await gm.sees("dialog [name=type]")
        await gm.eval("() => document.querySelector('dialog [name=type]').focus()")
        await gm.keys("Pierc")
        daemon.load(1, 2, 2, 3)
        await gm.click(OK)
        await ally.sees("#chat .chat-message", "lost nose")
        await ally.sees("#chat .chat-message", "lost finger")
        await owner.sees("[data-name=Lorens] .effect", "4 Death Dice")

        daemon.load(13)
        await owner.sees(PROMPT, "65% to pass")
        await owner.click(f"{PROMPT} [data-name=exert]")
        await gm.until("() => game.messages.contents.at(-1).rolls[0]?.total === 13")
        await next_round(gm)
        daemon.load(19, 1)
        await owner.click(f"{PROMPT} [data-name=exert]")
        await ally.sees("#chat .chat-message", "Lorens is dying")
        await next_round(gm)
        await ally.screenshot(SCREENSHOTS / "firefox-lorens-player.png")
        daemon.load(1)
        await ally.click("#chat .way", "Shuren")
        await owner.sees("[data-name=Lorens] .effect", "Stable")

        await gm.click("[data-tool=bleedoutTriage]")
        await gm.click("[data-press=party]")
        await gm.fill("dialog [name=hours]", "6")
        await gm.screenshot(SCREENSHOTS / "firefox-lorens-rest.png")
        await gm.click(OK)
        await owner.sees("[data-name=Lorens] .health", "1 / 4")
        await owner.until("() => standin.actor('Lorens').effects.map((e) => e.name) == '-1 DEX'")


async def test_the_standalone_module_needs_no_daemon(firefox, tmp_path):
    async with table(firefox, "tft", module_dir=unzipped_module(tmp_path)) as join:
        gm = await join("GM")
        await ready_to_fight(gm)
        await damage(gm, "Grom", 17)
        await gm.sees("[data-name=Grom] .health", "-4 / 13")
        # Its dice can't be loaded, and may have killed him.
        await gm.until("() => game.messages.some(({ rolls }) => rolls[0]?.formula === '3d6')")
        await gm.click("#chat button", "Undo")
        await gm.sees("[data-name=Grom] .health", "13 / 13")
