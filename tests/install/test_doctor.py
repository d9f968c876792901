import socket

import pytest

from tests.install.user import spare_port
from tests.install.world import open_world


@pytest.fixture
def gm(user):
    user.get_foundry()
    user.configure(f"port = {spare_port()}")
    user.run("setup", "--yes", "--no-autostart")
    return user


def to_mend(user):
    lines = user.run("doctor", code=1).splitlines()
    return "\n".join(line for line in lines if line.startswith("MEND"))


def test_all_is_well_until_a_world_has_another_version(gm):
    with gm.serving() as daemon:
        assert daemon.address in gm.run("doctor")
        with open_world(daemon.address, gm.token, version="0.9"):
            assert "The Long Ride has module 0.9" in to_mend(gm)


def test_a_mistyped_key(user):
    user.configure("prot = 1")
    assert f"{user.config}: prot: unknown key. Did you mean port?" in to_mend(user)


def test_a_stopped_daemon_and_a_taken_port(gm):
    assert "`bleedout serve` starts it" in to_mend(gm)
    with socket.create_server(("127.0.0.1", 0)) as other:
        gm.configure(f"port = {other.getsockname()[1]}")
        assert "in use by another program" in to_mend(gm)


def test_a_damaged_journal_is_reported_and_left_alone(gm):
    journal = gm.data / "journal.sqlite3"
    journal.write_text("not a database" * 100)
    assert "is damaged" in to_mend(gm)
    assert journal.read_text() == "not a database" * 100


def test_a_module_that_is_incomplete_or_old(gm):
    (gm.module / "lang/en.json").unlink()
    assert "missing or differ" in to_mend(gm)
    (gm.module / "module.json").write_text('{"id": "bleedout", "version": "0.9"}')
    assert "is version 0.9" in to_mend(gm)
