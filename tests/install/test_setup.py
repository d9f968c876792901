import json
import os
import zipfile
from pathlib import Path
from unittest.mock import patch

import pytest

from bleedout import VERSION
from bleedout.bundled import MODULE
from tests.platforms import WINDOWS, not_in_wine, not_on_windows

SETUP = ("setup", "--yes", "--no-autostart")


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_setup_says_what_it_will_touch_and_touches_nothing_if_refused(user):
    user.get_foundry()
    said = user.run("setup", typing="y\nn\n", code=1)
    for place in (user.module, user.data, user.config, "at login, with"):
        assert str(place) in said
    assert contents(user.home) == {}


@not_on_windows("Python has no pseudo-terminals on Windows")
def test_setup_ends_with_the_token_only_on_a_terminal(user):
    user.get_foundry()
    shown = user.run_in_terminal(*SETUP)
    assert user.token in shown
    assert "ws://127.0.0.1:30013" in shown
    assert user.token not in user.run(*SETUP)


def test_only_the_data_folder_is_private_and_on_windows_nothing_is_its_owners_alone(user):
    """From an Administrator's shell the owner is Administrators, which would shut the user out."""
    user.get_foundry()
    with patch("os.mkdir", wraps=os.mkdir) as mkdir:
        user.run(*SETUP)
    private = {Path(call.args[0]) for call in mkdir.call_args_list if 0o700 in call.args}
    assert private == (set() if WINDOWS else {user.data})
    assert mkdir.called


def test_setup_again_upgrades_the_module_and_keeps_the_rest(user):
    user.get_foundry()
    user.run(*SETUP)
    token = user.token
    user.configure("port = 4000")
    (user.module / "module.json").write_text('{"id": "bleedout", "version": "0.9"}')
    (user.module / "obsolete.js").touch()
    said = user.run(*SETUP)
    assert f"replace module 0.9 with {VERSION}" in said
    assert "ws://127.0.0.1:4000" in said
    assert contents(user.module) == contents(MODULE)
    assert list(user.module.parent.iterdir()) == [user.module]
    assert user.token == token


@pytest.mark.parametrize("tail", ["", "Data", "Data/modules"])
def test_a_named_folder_is_remembered(user, tail):
    modules = user.home / "My Games/Data/modules"
    modules.mkdir(parents=True)
    user.run(*SETUP, "--foundry-data", user.home / "My Games" / tail)
    assert (modules / "bleedout/module.json").exists()
    user.run("uninstall", "--yes")
    assert list(modules.iterdir()) == []


def test_data_that_foundry_has_moved_is_followed(user):
    user.get_foundry()
    (user.home / "moved/Data").mkdir(parents=True)
    (user.foundry / "Config").mkdir()
    options = {"port": 30000, "dataPath": str(user.home / "moved")}
    (user.foundry / "Config/options.json").write_text(json.dumps(options))
    user.run(*SETUP)
    assert (user.home / "moved/Data/modules/bleedout/module.json").exists()
    assert not user.module.exists()


@pytest.mark.skipif(Path("/local/FoundryVTT").exists(), reason="setup would find a real Foundry")
def test_with_no_foundry_a_script_is_told_and_a_person_is_asked(user):
    assert "--foundry-data" in user.run(*SETUP, code=1)
    assert "module --zip" in user.run(*SETUP, "--no-module")
    (user.home / "games/Data").mkdir(parents=True)
    said = user.run("setup", "--no-autostart", typing='bin\n"~/games" \ny\n')
    assert "has no Data in it" in said
    assert (user.home / "games/Data/modules/bleedout/module.json").exists()


@pytest.mark.parametrize(
    ("name", "text"), [("notes.txt", "mine"), ("module.json", '{"id": "other", "version": "1"}')]
)
def test_a_folder_that_is_not_our_module_is_never_touched(user, name, text):
    user.module.mkdir(parents=True)
    (user.module / name).write_text(text)
    before = contents(user.module)
    assert "isn't Bleedout's module" in user.run(*SETUP, code=1)
    user.run("uninstall", "--yes", "--delete-data")
    assert contents(user.module) == before


@pytest.mark.parametrize("version", [VERSION, "0.9"])
def test_a_standalone_module_is_never_replaced_or_removed(user, version):
    user.module.mkdir(parents=True)
    manifest = {"id": "bleedout", "version": version, "flags": {"bleedout": {"standalone": True}}}
    (user.module / "module.json").write_text(json.dumps(manifest))
    (user.module / "engine.wasm").touch()
    before = contents(user.module)
    setup, doctor = user.run(*SETUP), user.run("doctor", code=1)
    assert "keep the standalone module" in setup
    assert ("Upgrade the older one" in setup) == ("MEND  Module" in doctor) == (version != VERSION)
    assert user.token
    user.run("uninstall", "--yes", "--delete-data")
    assert contents(user.module) == before


@not_in_wine("Wine makes no symbolic links")
@pytest.mark.parametrize("command", [SETUP, ("uninstall", "--yes")])
def test_a_linked_module_loses_only_the_link(user, command):
    user.get_foundry()
    (source := user.home / "source").mkdir()
    (source / "module.json").write_text('{"id": "bleedout", "version": "0.9"}')
    user.module.symlink_to(source, target_is_directory=True)
    user.run(*command)
    assert not user.module.is_symlink()
    assert "0.9" in (source / "module.json").read_text()


def test_uninstall_keeps_the_journal_and_token_unless_asked(user):
    user.get_foundry()
    user.run(*SETUP)
    user.run("uninstall", typing="\n", code=1)
    assert user.module.exists()
    with user.serving():
        assert "already in use" in user.run("uninstall", "--yes", "--delete-data", code=1)
    user.run("uninstall", "--yes")
    assert not user.module.exists()
    assert (user.data / "token").exists()
    assert (user.data / "journal.sqlite3").exists()
    (user.data / "mine.txt").touch()
    user.run("uninstall", "--yes", "--delete-data")
    assert [file.name for file in contents(user.home)] == ["mine.txt"]


def test_uninstall_keeps_settings_that_were_changed(user):
    user.get_foundry()
    user.configure("port = 4000")
    user.run("uninstall", "--yes", "--delete-data")
    assert user.config.exists()


def test_the_zip_is_the_module_with_its_links(user):
    user.run("module", "--zip", "--output", "out", "--url", "https://example.com/files/")
    manifest = (user.home / "out/module.json").read_bytes()
    assert json.loads(manifest) == json.loads((MODULE / "module.json").read_bytes()) | {
        "manifest": "https://example.com/files/module.json",
        "download": "https://example.com/files/bleedout.zip",
    }
    with zipfile.ZipFile(user.home / "out/bleedout.zip") as archive:
        archive.extractall(user.module)
    assert contents(user.module).keys() == contents(MODULE).keys()
    assert (user.module / "module.json").read_bytes() == manifest


def test_the_zip_refuses_a_bad_url_and_spares_another_manifest(user):
    assert "must be a web folder" in user.run("module", "--zip", "--url", "example.com", code=1)
    (user.home / "module.json").write_text('{"id": "other", "version": "1"}')
    assert "--output" in user.run("module", "--zip", code=1)
    assert "other" in (user.home / "module.json").read_text()
