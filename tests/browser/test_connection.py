"""Connecting from every kind of page, and saying why when that fails."""

import json
import shutil
import ssl
from contextlib import closing

import pytest
import trustme
from playwright.async_api import async_playwright

from bleedout.bundled import MODULE
from bleedout.engine.protocol import PROTOCOL
from bleedout.server.app import Daemon
from bleedout.storage.data_folder import DataFolder
from tests.browser.chromium import launch
from tests.browser.game import API, DYING, SCRIPTS, WAY, Game, eventually
from tests.install.user import User
from tests.install.wheel import installed_bleedout
from tests.standalone.clicks import LEADER

TOKEN = "game.settings.get('bleedout', 'token')"


@pytest.fixture
def https():
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    return context


async def explanation(tab, standing):
    light = tab.page.locator(f".bleedout-light[data-standing={standing}]")
    return await light.get_attribute("title")


async def test_an_https_world_uses_the_address_as_typed(play, https):
    game = await play(ssl=https)
    assert game.gm.page.url.startswith("https:")
    await game.hit("Grom", 17, DYING)
    assert game.standing("Grom") == (-4, "dying")
    # The module refuses this address itself, so nothing is dialled.
    storage = game.daemon.storage | {"bleedout.address": "ws://daemon.invalid:30013"}
    other = await game.table.join("Co-GM", storage=storage)
    assert "wss://" in await explanation(other, "refused")
    assert "Grom is dying" in await game.chat(other)


async def test_an_https_world_reaches_a_daemon_over_wss(open_table, tmp_path, https):
    folder = DataFolder(tmp_path)
    with closing(Daemon(folder)) as daemon:
        async with daemon.listen("127.0.0.1", 0, https) as server:
            address = f"wss://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            game = Game(await open_table(ssl=https), None)
            storage = {"bleedout.address": address, "bleedout.token": folder.token()}
            gm = await game.table.join("GM", storage=storage)
            await gm.until(f"{API}.read(standin.actor('Grom'))")
            await gm.eval(f"{API}.hit(standin.actor('Grom'), 13)")
            await eventually(lambda: game.effects("Grom") == ["Unconscious"])
            await game.settle()


async def test_a_hosted_page_names_the_permission_beside_not_running(play):
    game = await play()
    causes = f"""async ([address, page]) => {{
      const {{ likelyCauses, hopeless }} = await import("{SCRIPTS}/link/diagnosis.js");
      return hopeless(address, new URL(page)) ?? likelyCauses(address, new URL(page));
    }}"""
    here = "ws://127.0.0.1:30013"
    for address, page, expected in [
        (here, "https://table.example.com", ["notRunning", "permission"]),
        (here, "http://table.example.com", ["publicHttp", "notRunning"]),
        (here, "http://192.168.1.5:30000", ["notRunning"]),
        (here, "http://localhost:30000", ["notRunning"]),
        ("wss://example.com/bleedout", "https://example.com", ["unreachable", "certificate"]),
        ("127.0.0.1:30013", "http://localhost:30000", "badAddress"),
    ]:  # fmt: skip
        assert await game.gm.eval(causes, [address, page]) == expected


async def test_the_status_on_a_hosted_page(open_table, daemon, https):
    table = await open_table(ssl=https)
    port = table.url.rpartition(":")[2]
    # The browser is told that this name is loopback, and that the page's server is public.
    flags = [
        "--host-resolver-rules=MAP table.test 127.0.0.1",
        f"--ip-address-space-overrides=127.0.0.1:{port}=public",
    ]
    async with async_playwright() as playwright:
        table.pages.browser = await launch(playwright, flags)
        table.server.url = f"https://table.test:{port}"
        gm = await table.join("GM", storage=daemon.storage)
        why = await explanation(gm, "offline")
        assert "may not be running" in why and "Apps on device" in why
        await gm.close()


async def test_the_gm_sees_the_daemon_go_and_come_back(play):
    game = await play(players=1)
    await game.stop_daemon()
    assert "may not be running" in await explanation(game.gm, "offline")
    await game.gm.page.click(".bleedout-light")
    await game.gm.page.wait_for_selector("dialog :text('not connected')")
    await game.screenshot(game.gm, "offline")
    await game.gm.page.fill("dialog [name=token]", "half typed")
    await game.restart_daemon()
    assert await game.gm.page.inner_text(".bleedout-light") == "Bleedout: connected"
    await game.gm.page.wait_for_selector("dialog :text-is('Bleedout: connected')")
    assert await game.gm.page.input_value("dialog [name=token]") == "half typed"
    assert await game.players[0].page.locator(".bleedout-light").count() == 0
    assert game.daemon.token not in json.dumps(game.table.snapshot())


async def test_only_a_token_that_works_replaces_the_saved_one(play):
    game = await play()
    page = game.gm.page
    await game.gm.eval(f"{LEADER}.then((leader) => void (window.oldLeader = leader))")
    await page.click(".bleedout-light")
    await page.fill("dialog [name=token]", "wrong")
    await page.click("dialog [data-action=ok]")
    await page.wait_for_selector("dialog .bleedout-problem:text('refused the token')")
    await game.screenshot(game.gm, "wrong-token")
    assert await game.gm.eval(f"{LEADER}.then((leader) => leader === oldLeader)")
    await game.stop_daemon()
    await page.click("dialog [data-action=ok]")
    await page.wait_for_selector("dialog .bleedout-problem:text('may not be running')")
    assert await game.gm.eval(TOKEN) == game.daemon.token

    # What was entered while the daemon was away is tried when it is back.
    await game.gm.eval("void game.settings.set('bleedout', 'token', 'out of date')")
    await page.fill("dialog [name=token]", game.daemon.token)
    await page.click("dialog [data-action=ok]")
    await page.wait_for_selector("dialog .bleedout-problem:text('may not be running')")
    await game.restart_daemon()
    await page.wait_for_selector("dialog", state="detached")
    assert await game.gm.eval(TOKEN) == game.daemon.token


async def test_a_wrong_token_is_named(open_table, daemon):
    table = await open_table()
    gm = await table.join("GM", storage=daemon.storage | {"bleedout.token": "wrong"})
    assert "refused the token" in await explanation(gm, "refused")


@pytest.mark.parametrize(
    ("step", "advice"), [(-1, "Upgrade the module"), (1, "Upgrade the daemon")]
)
async def test_a_version_mismatch_says_which_side_to_upgrade_while_blows_wait(
    open_table, daemon, tmp_path, step, advice
):
    module = shutil.copytree(MODULE, tmp_path / "bleedout")
    file = module / "scripts" / "link" / "connection.js"
    file.write_text(
        file.read_text().replace(f"PROTOCOL = {PROTOCOL}", f"PROTOCOL = {PROTOCOL + step}")
    )
    matched = Game(await open_table(), daemon)
    await matched.start(players=0)
    await matched.gm.close()
    table = await open_table(module_dir=module)
    table.world.restore(matched.table.snapshot())
    gm = await table.join("GM", storage=daemon.storage)
    assert advice in await explanation(gm, "refused")
    await gm.eval(f"{API}.hit(standin.actor('Grom'), 3)")
    await table.settled()
    await gm.close()

    matched.world.restore(table.snapshot())
    await matched.start(players=0)
    assert matched.standing("Grom") == (10, "up")


async def test_a_new_user_installs_sets_up_and_saves_a_life(open_table, tmp_path, tmp_path_factory):
    user = User(tmp_path / "home", installed_bleedout(tmp_path_factory))
    user.get_foundry()
    user.run("setup", "--yes", "--no-autostart")
    with user.serving() as daemon:
        table = await open_table(module_dir=user.module)
        # This daemon's dice are real, so neither roll is left to chance.
        table.world.actor("Grom")["system"]["st"]["max"] = 18
        table.world.actor("Brunka")["system"]["iq"]["max"] = 30
        game = Game(table, None)
        gm = await table.join("GM")
        await gm.page.fill("dialog [name=address]", daemon.address)
        await gm.page.fill("dialog [name=token]", user.token)
        await gm.page.click("dialog [data-action=ok]")
        await gm.until(f"{API}.read(standin.actor('Grom'))")
        ally = await table.join("Player 2")
        # A roll of 3 to 5 needs no rescue, so the blow is struck again.
        for amount in (19, *[1] * 8):
            await gm.eval(f"{API}.hit(standin.actor('Grom'), {amount})")
            await game.settle()
            if game.standing("Grom")[1] == "dying":
                break
        await ally.page.locator(f"{WAY}[data-helper*=Brunka]:enabled").first.click()
        await eventually(lambda: game.effects("Grom") == ["Stable"])
        await game.settle()
        assert "Grom" in user.run("status")
