import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from bleedout import VERSION
from bleedout.bundled import CONFIG, MODULE
from bleedout.cli import COMMANDS
from bleedout.cli.module_zip import SMALL
from bleedout.install.module import files_in
from tests.install.user import User
from tests.install.wheel import REPOSITORY, ROOT, built_release, installed_bleedout, wheel_in
from tests.install.world import open_world
from tools import release


def test_the_zip_is_small_and_its_manifest_lets_foundry_install_and_update_it(tmp_path_factory):
    folder = built_release(tmp_path_factory)
    manifest = json.loads((folder / "module.json").read_bytes())
    assert manifest == json.loads((MODULE / "module.json").read_bytes()) | {
        "version": VERSION,
        "url": REPOSITORY,
        "bugs": f"{REPOSITORY}/issues",
        "manifest": f"{REPOSITORY}/releases/latest/download/module.json",
        "download": f"{REPOSITORY}/releases/download/v{VERSION}/bleedout.zip",
    }
    assert wheel_in(folder).name == f"bleedout-{VERSION}-py3-none-any.whl"
    assert (folder / "bleedout.zip").stat().st_size < 500_000
    with ZipFile(folder / "bleedout.zip") as archive:
        assert json.loads(archive.read("module.json")) == manifest
        assert archive.read(manifest["license"]) == (ROOT / "LICENSE").read_bytes()
        assert archive.read(manifest["readme"]).startswith(b"# Bleedout")
    (author,) = manifest["authors"]
    assert author["name"] in (ROOT / "LICENSE").read_text()


def test_with_no_repository_no_url_is_invented():
    assert release.links("", SMALL) == {}
    assert "://" not in (MODULE / "module.json").read_text()


@pytest.mark.parametrize(
    ("options", "package", "said"),
    [
        ("--tag v0.9", VERSION, f"needs the tag v{VERSION}"),
        ("--repository git@example.com:someone/bleedout", VERSION, "must be a URL"),
        ("", "0.9", "but the package is 0.9"),
    ],
)
def test_a_wrong_release_is_refused(tmp_path, monkeypatch, options, package, said):
    monkeypatch.setattr(release, "VERSION", package)
    done = CliRunner().invoke(release.release, [*options.split(), "--output", str(tmp_path)])
    assert (done.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert said in done.stderr


def test_the_wheel_takes_an_empty_home_to_a_connected_world(tmp_path, tmp_path_factory):
    user = User(tmp_path / "home", installed_bleedout(tmp_path_factory))
    assert user.run("--version") == f"bleedout, version {VERSION}\n"
    listed = user.run("--help").partition("Commands:\n")[2]
    assert [line.split()[0] for line in listed.splitlines()] == list(COMMANDS)
    assert not Path(user.run("module").strip()).is_relative_to(ROOT)
    assert "Grom" in user.run("demo")
    first_row = (CONFIG / "tables/fire.csv").read_text(encoding="utf-8-sig").splitlines()[1]
    assert first_row in user.run("tables", "export", "fire")

    user.get_foundry()
    user.run("setup", "--yes", "--no-autostart")
    assert files_in(user.module) == files_in(MODULE)
    with user.serving() as daemon, open_world(daemon.address, user.run("token").strip()):
        assert "Rules: New Death and Dying" in user.run("status")
        assert "Worlds connected: 1" in user.run("doctor")
