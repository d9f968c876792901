"""The standalone module, in a few long stories. `make test-standalone` has the rest."""

import shutil
from urllib.parse import urlsplit

import pytest
from aiohttp import web
from playwright.async_api import async_playwright

from tests.browser.chromium import launch
from tests.browser.game import API, DYING, WAY, Game, eventually, is_commit, rules_setting
from tests.daemon_process import DaemonProcess
from tests.standalone.clicks import LEADER, undo
from tests.standalone.rig import ANY_ORIGIN, CHEAP_START, serving
from tests.standin import Table

DEAFEN = """() => {
  const { postMessage } = BroadcastChannel.prototype;
  BroadcastChannel.prototype.postMessage = function (news) {
    if (!window.muted) postMessage.call(this, news);
  };
  window.muted = true;
}"""
# As if this many events had gone by for a figure that has since been deleted.
AGE_JOURNAL = """async (events) => {
  const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
  const { key } = game.settings.get("bleedout", "world");
  const database = await result(indexedDB.open(`bleedout/${game.world.id}/${key}`));
  const journal = database.transaction("journal", "readwrite").objectStore("journal");
  for (let n = 0; n < 2 * events; n++) journal.add('{"format":1,"stage":4,"revision":"gone"}');
  const count = await result(journal.count());
  database.close();
  return count;
}"""
FILL_STORAGE = """async () => {
  const request = indexedDB.open("filler");
  request.onupgradeneeded = () => request.result.createObjectStore("all", { autoIncrement: true });
  await new Promise((done) => (request.onsuccess = done));
  for (let size = 65536; size > 256; ) {
    const writing = request.result.transaction("all", "readwrite");
    writing.objectStore("all").add(crypto.getRandomValues(new Uint8Array(size)));
    const { type } = await new Promise((end) => (writing.oncomplete = writing.onabort = end));
    if (type === "abort") size /= 4;
  }
  request.result.close();
}"""


@pytest.fixture
def module_to_rig(standalone_module):
    return standalone_module


async def test_a_fresh_browser_plays_a_fall_a_rescue_a_reload_and_an_undo(
    standalone_module, tmp_path
):
    """Over plain http, with the scripts on another origin, under a prefix, with no wasm type."""

    async def serve_asset(request):
        kind = "text/javascript" if request.path.endswith("js") else "application/octet-stream"
        body = (standalone_module / request.match_info["name"]).read_bytes()
        return web.Response(body=body, content_type=kind, headers=ANY_ORIGIN)

    async with (
        serving(web.get("/our/game/modules/bleedout/{name:.+}", serve_asset)) as port,
        async_playwright() as playwright,
    ):
        # The world's own server has no script but this one, and no engine.
        module = tmp_path / "on-the-server"
        shutil.copytree(standalone_module, module, ignore=shutil.ignore_patterns("standalone"))
        main = f"http://assets.test:{port}/our/game/modules/bleedout/scripts/main.js"
        (module / "scripts" / "main.js").write_text(f"import '{main}';")
        browser = await launch(
            playwright, ["--host-resolver-rules=MAP *.test 127.0.0.1", *CHEAP_START]
        )
        table = await Table.open(browser, module_dir=module)
        table.server.url = table.url.replace("127.0.0.1", "table.test")
        try:
            await play_with_real_dice(Game(table, None))
        finally:
            await table.close()


async def play_with_real_dice(game):
    game.world.actor("Grom")["system"]["st"]["max"] = 18
    game.world.actor("Brunka")["system"]["iq"]["max"] = 30
    gm, ally = await game.table.join("GM"), await game.table.join("Player 2")
    await game.until_status(gm, "leading")
    await gm.until(f"{API}.read(standin.actor('Grom'))")
    assert await gm.eval("[isSecureContext, document.querySelector('dialog')]") == [False, None]
    # A roll of 3 to 5 needs no rescue, so the blow is struck again.
    for amount in (19, *[1] * 8):
        await gm.eval(f"{API}.hit(standin.actor('Grom'), {amount})")
        await gm.until(f"!{API}.read(standin.actor('Grom')).waiting")
        if game.standing("Grom")[1] == "dying":
            break
    await ally.page.locator(f"{WAY}[data-helper*=Brunka]:enabled").first.click()
    await eventually(lambda: game.effects("Grom") == ["Stable"])

    fetched = []
    gm.page.context.on("request", lambda request: fetched.append(urlsplit(request.url)))
    await gm.reload()
    await game.until_status(gm, "leading")
    await gm.page.locator("#chat [data-press=undo]:enabled").last.dispatch_event("click")
    await eventually(lambda: game.effects("Grom") == ["Dying"])
    await game.screenshot(gm, "standalone")
    assert {url.hostname for url in fetched if url.scheme == "http"} == {
        "table.test",
        "assets.test",
    }
    assert any(url.path.endswith("engine.zip") for url in fetched)
    seen = await ally.eval("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert [url for url in seen if "/standalone/" in url or "/browser/" in url] == []
    assert ally.page.workers == []


async def test_a_second_tab_and_storage_that_is_full_or_cleared(play):
    game = await play()
    first, second = game.gm, await game.join_gm("Co-GM", "standby")
    await game.hit("Grom", 17, DYING)

    # Neither tab hears the other, so both think that they lead, and only the lease says which does.
    for tab in (second, first):
        await tab.eval(DEAFEN)
    await game.until_status(second, "leading")
    assert await first.eval(f"{API}.status()") == "leading"
    held = game.hold(is_commit)
    await first.eval(f"{API}.hit(standin.actor('Brunka'), 14)")
    await first.until(f"{API}.status() !== 'leading'")
    for tab in (second, first):
        await tab.eval("window.muted = false")
    held.released.set()
    await game.until_status(first, "standby")
    await game.settle()
    assert [write.user for write in game.table.writes if is_commit(write)] == ["GM", "Co-GM"]

    # The tab that takes over reads what the other stored.
    await second.close()
    await game.until_status(first, "leading")
    assert (await undo(game, "Brunka"))["ok"]
    assert game.standing("Brunka") == (14, "up")

    devtools = await first.page.context.new_cdp_session(first.page.real)
    site = {"origin": game.table.url}
    await devtools.send("Storage.overrideQuotaForOrigin", site | {"quotaSize": 500_000})
    await first.eval(f"{LEADER}.then((leader) => void (window.oldLeader = leader))")
    await devtools.send("Storage.clearDataForOrigin", site | {"storageTypes": "indexeddb"})
    await first.until(f"{LEADER}.then((leader) => Boolean(leader) && leader !== oldLeader)")
    assert "Use an override" in (await undo(game, "Grom"))["message"]

    await first.eval(FILL_STORAGE)
    await first.eval(f"{API}.hit(standin.actor('Brunka'), 14)")
    await game.told(first, "storage is full")
    assert (game.standing("Brunka"), len(game.flags("Brunka")["inbox"])) == ((14, "up"), 1)
    await devtools.send("Storage.overrideQuotaForOrigin", site)
    await game.settle()
    assert (game.standing("Brunka"), game.standing("Grom")) == ((0, "unconscious"), (-4, "dying"))


async def test_a_fight_moves_to_a_daemon_and_back_and_to_another_browser(play, tmp_path):
    game = await play()
    gm = game.gm
    await game.hit("Grom", 17, DYING)
    await game.step()

    def host():
        return game.world.settings["bleedout.world"]["daemon"]

    async def still_bleeds_to(health):
        await game.step()
        assert (game.standing("Grom"), game.effects("Grom")) == ((health, "dying"), ["Dying"])

    daemon = await DaemonProcess(tmp_path / "daemon").start()
    try:
        await gm.page.click(".bleedout-light")
        await gm.page.wait_for_selector("dialog [name=token]", state="hidden")
        await gm.page.select_option("dialog [name=host]", "daemon")
        await gm.page.fill("dialog [name=address]", daemon.address)
        await gm.page.fill("dialog [name=token]", "wrong")
        await gm.page.click("dialog [data-action=ok]")
        await gm.page.wait_for_selector("dialog :text('refused the token')")
        await game.screenshot(gm, "standalone-moving")
        await game.until_status(gm, "leading")
        assert host() == "browser:rigged"
        await game.submit(token=daemon.token)
        await game.until_status(gm, "leading")
        assert host() == daemon.folder.daemon_id()
        await still_bleeds_to(-5)
    finally:
        await daemon.kill()

    # It has a daemon now, so it waits for that one, whoever comes.
    await game.until_status(gm, "offline")
    co_gm = await game.table.join("Co-GM", storage={"bleedout.greeted": True})
    assert (await co_gm.eval(f"{API}.status()"), co_gm.page.workers) == ("unset", [])
    await gm.page.click(".bleedout-light")
    await game.submit(host="browser")
    await game.until_status(gm, "leading")
    await still_bleeds_to(-6)

    await game.until_status(co_gm, "otherDaemon")
    await game.told(co_gm, "while that one is closed. To run it from here instead, click the")
    await co_gm.page.click(".bleedout-light")
    await co_gm.page.wait_for_selector("dialog :text('overridden, but not undone')")
    await game.screenshot(co_gm, "standalone-take-over")
    await game.changing(co_gm.page.click("dialog button:has-text('Take over')"))
    await game.until_status(co_gm, "leading")
    await game.until_status(gm, "otherDaemon")
    assert "Use an override" in (await undo(game, "Grom"))["message"]
    await still_bleeds_to(-7)
    assert host().startswith("browser:") and host() != "browser:rigged"


async def test_undo_outlasts_a_long_journal_and_waiting_dice_outlast_a_move(
    open_table, rig, tmp_path
):
    table = await open_table(system="dnd5e")
    table.world.settings["bleedout.rules"] = rules_setting("5e")
    game = Game(table, rig)
    daemon = await DaemonProcess(tmp_path / "daemon").start()

    async def move_to(host):
        await game.gm.page.click(".bleedout-light")
        token = {"token": daemon.token} if host is daemon else {}
        game.daemon = host
        await game.submit(host="daemon" if token else "browser", **token)
        await game.until_status(game.gm, "leading")
        await game.settle()

    try:
        # The world is new, and a token that is refused doesn't keep it from running.
        rig.storage |= daemon.storage | {"bleedout.token": "wrong"}
        await game.start(players=1)
        assert table.world.settings["bleedout.world"]["daemon"] == "browser:rigged"

        await game.hit("Brunka", 1)
        await game.hit("Grom", 13)
        await game.hit("Grom", 1)
        await game.gm.eval(AGE_JOURNAL, 997)
        for _ in range(3):
            await game.hit("Lorens", 1)
        assert await game.gm.eval(AGE_JOURNAL, 50) == 2104
        await game.reload_gm()
        assert await game.gm.eval(AGE_JOURNAL, 0) == 2004
        assert [(await undo(game, "Grom"))["ok"] for _ in range(2)] == [True, True]
        assert game.standing("Grom") == (13, "up")

        await game.set_rules(rolls="owner")
        await game.hit("Grom", 13)
        await game.step()
        assert game.state("Grom")["question"]
        await move_to(daemon)
        await game.press(game.players[0], "#chat [data-value=roll]", (1,))
        assert game.notes("Grom")["counters"]["failures"] == 2

        await game.set_rules(rolls="daemon")
        await game.stop_daemon()
        await game.step()
        await game.restart_daemon((2,))
        assert game.messages("catchUp") and game.standing("Grom") == (0, "dying")
        await move_to(rig)
        await game.press(game.gm, "#chat [data-press=resolve]")
        assert (game.standing("Grom"), game.dice()[-1]) == ((0, "dead"), [2])
        assert table.world.settings["bleedout.pending"]["figures"] == []
    finally:
        await daemon.kill()
