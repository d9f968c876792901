import json
from pathlib import Path

import pytest

from bleedout import VERSION
from bleedout.bundled import CONFIG, MODULE
from bleedout.cli import COMMANDS
from tests.install.user import User
from tests.install.wheel import ROOT, installed_bleedout
from tests.install.world import open_world


@pytest.fixture
def user(tmp_path, tmp_path_factory):
    return User(tmp_path / "home", installed_bleedout(tmp_path_factory))


def names(folder):
    return {file.relative_to(folder) for file in folder.rglob("*")}


def test_the_module_and_the_package_have_one_version():
    assert json.loads((MODULE / "module.json").read_bytes())["version"] == VERSION


def test_help_and_version(user):
    assert user.run("--version") == f"bleedout, version {VERSION}\n"
    listed = user.run("--help").partition("Commands:\n")[2]
    assert [line.split()[0] for line in listed.splitlines()] == list(COMMANDS)


def test_from_an_empty_home_to_a_connected_world(user):
    assert not Path(user.run("module").strip()).is_relative_to(ROOT)
    user.get_foundry()
    user.run("setup", "--yes", "--no-autostart")
    assert names(user.module) == names(MODULE)
    with user.serving() as daemon, open_world(daemon.address, user.run("token").strip()):
        assert "Rules: New Death and Dying" in user.run("status")
        assert "Worlds connected: 1" in user.run("doctor")


def test_the_examples_and_tables_are_inside(user):
    assert "Grom" in user.run("demo")
    first_row = (CONFIG / "tables/fire.csv").read_text(encoding="utf-8-sig").splitlines()[1]
    assert first_row in user.run("tables", "export", "fire")
