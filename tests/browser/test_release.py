"""What `make release` builds, in play."""

import json
import shutil
import subprocess
from operator import itemgetter

from bleedout import VERSION
from tests.browser.game import API, DYING, Game, rules_setting
from tests.install.systemctl import mock_systemctl
from tests.install.user import THREES, User, spare_port
from tests.install.wheel import REPOSITORY, ROOT, build_release, built_release, install, wheel_in
from tests.platforms import only_on

FIRST_RELEASE = "c6302af"
GROM = "standin.actor('Grom')"


async def test_the_small_zip_plays_and_a_standalone_one_stays_standalone(play, tmp_path):
    build_release(dist := tmp_path / "dist")
    user = User(tmp_path / "home")
    shutil.unpack_archive(dist / "bleedout-standalone.zip", user.module)
    assert "keep the standalone module" in user.run("setup", "--yes", "--no-autostart")
    manifest = (user.module / "module.json").read_bytes()
    updates, download = itemgetter("manifest", "download")(json.loads(manifest))
    assert (dist / updates.rpartition("/")[2]).read_bytes() == manifest
    assert download == f"{REPOSITORY}/releases/download/v{VERSION}/bleedout-standalone.zip"

    shutil.unpack_archive(dist / "bleedout.zip", tmp_path / "module")
    game = await play(module_dir=tmp_path / "module")
    await game.hit("Grom", 19, DYING)
    assert game.effects("Grom") == ["Dying"]
    assert "Grom is dying" in await game.chat()


def source_of(commit, folder):
    archive = folder.with_suffix(".zip")
    done = subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT, check=False)
    assert done.returncode == 0, f"This needs commit {commit}: run `git fetch --unshallow`."
    shutil.unpack_archive(archive, folder)
    return folder


async def until_grom_is(gm, hp, condition):
    js = f"([hp, condition]) => {API}.read({GROM})?.hp === hp"
    await gm.until(f"{js} && {API}.read({GROM}).condition === condition", [hp, condition])


@only_on("linux", "the mock service manager is systemd")
async def test_a_fight_goes_on_through_an_upgrade_from_1_0_0(
    open_table, tmp_path, tmp_path_factory
):
    user = User(tmp_path / "home", install(source_of(FIRST_RELEASE, tmp_path / "old"), tmp_path))
    user.env["PYTHONPATH"] = str(THREES)
    user.get_foundry()
    port = spare_port()
    user.configure(f"port = {port}")
    with mock_systemctl(user):
        assert "Bleedout 1.0.0 is running" in user.run("setup", "--yes")
        browser = {"bleedout.address": f"ws://127.0.0.1:{port}", "bleedout.token": user.token}
        old = await open_table(module_dir=user.module)
        old.world.settings["bleedout.rules"] = rules_setting("tft")
        gm = await old.join("GM", storage=browser)
        await until_grom_is(gm, 13, "up")
        for amount, hp in ((17, -4), (2, -6)):
            await gm.eval(f"{API}.hit({GROM}, {amount})")
            await until_grom_is(gm, hp, "dying")
        await gm.until("game.messages.size === 2")
        await old.close()
        history = user.run("history", "--json").splitlines()

        install(wheel_in(built_release(tmp_path_factory)), tmp_path)
        said = user.run("setup", "--yes")
        assert f"replace module 1.0.0 with {VERSION}" in said
        assert f"Bleedout {VERSION} is running" in said

        table = await open_table(module_dir=user.module)
        table.world.restore(old.snapshot())
        game = Game(table, None)
        gm = game.gm = await table.join("GM", storage=browser)
        await game.until_status(gm, "leading")
        await game.settle()
        assert (game.standing("Grom"), game.effects("Grom")) == ((-6, "dying"), ["Dying"])
        # Only the old journal knows how he stood before that blow.
        await gm.page.locator("#chat [data-press=undo]:enabled").last.click()
        await until_grom_is(gm, -4, "dying")
        await gm.eval(f"{API}.heal({GROM}, 10)")
        await until_grom_is(gm, 6, "up")
        assert "Worlds connected: 1" in user.run("doctor")

    before = list(map(json.loads, history))
    after = list(map(json.loads, user.run("history", "--json").splitlines()))
    assert [each["event"] for each in after] == ["wound", "wound", "undo", "healing"]
    assert [
        {key: new[key] for key in was} for was, new in zip(before, after, strict=False)
    ] == before
    assert after[0]["dice"][0]["faces"] == [3, 3, 3]
