import json
import re
import shutil
import signal
import socket
import sqlite3
import ssl
import struct
from contextlib import ExitStack, closing, contextmanager

import pytest
import structlog
import trustme
from websockets.exceptions import ConnectionClosed

from bleedout import VERSION
from bleedout.engine.protocol import AskStatus, Down, Problem
from bleedout.server import logs
from bleedout.server.client import Client
from tests.install.world import open_world
from tests.platforms import WINDOWS, changes_open_files, not_in_wine, only_on

GROM = Down(name="Grom", condition="dying", hp=-4)
with_dev_full = only_on("linux", "only Linux has /dev/full")


def test_it_needs_no_setup_and_its_token_can_be_replaced_and_is_never_shown(user):
    with user.serving() as daemon, open_world(daemon.address, old := user.token) as tab:
        assert user.run("token", "--replace").split()[0] == user.token != old
        with pytest.raises(ConnectionClosed):
            tab.ask(AskStatus(ref=3))
        with pytest.raises(Problem, match="token"), open_world(daemon.address, old):
            pass
        with open_world(daemon.address, user.token) as tab:
            assert tab.welcome.version == VERSION
        output, errors = daemon.stop()
    assert daemon.address.startswith("ws://127.0.0.1:")
    assert "Manage Modules" in output
    log = (user.data / "bleedout.log").read_text(encoding="utf-8")
    assert "listening" in log
    assert [token for token in (old, user.token) if token in output + errors + log] == []
    assert WINDOWS or (user.data / "token").stat().st_mode & 0o077 == 0


@not_in_wine("Wine has no console here to send Ctrl-Break through")
@pytest.mark.parametrize(
    "number", [signal.CTRL_BREAK_EVENT] if WINDOWS else [signal.SIGTERM, signal.SIGINT]
)
def test_it_stops_cleanly_with_a_world_connected(user, number):
    with user.serving("--log-format", "json") as daemon, open_world(daemon.address, user.token):
        daemon.process.send_signal(number)
        assert daemon.process.wait() == 0
        events = [json.loads(line)["event"] for line in daemon.errors.splitlines()]
    assert (events[0], events[-1]) == ("listening", "stopped")
    assert not (user.data / "journal.sqlite3-wal").exists()


def test_status_finds_the_daemon_by_its_folder_and_shows_who_is_down(user):
    with user.serving("--data-dir", "other") as daemon:
        token = user.run("token", "--data-dir", "other").strip()
        assert "No world is connected" in user.run("status", "--data-dir", "other")
        with open_world(daemon.address, token, [GROM]):
            said = user.run("status", "--data-dir", "other")
            facts = json.loads(user.run("status", "--data-dir", "other", "--json"))
        assert "isn't running" in user.run("status", code=1)
        assert f'token --data-dir "{user.home / "other"}"' in daemon.stop()[0]
    for words in (daemon.address, "The Long Ride", "Death and Dying", "Grom: dying, health -4"):
        assert words in said
    assert facts["worlds"][0]["down"] == [GROM.model_dump()]


@only_on("win32", "only Windows' event loop has this fault")
def test_clients_that_reset_as_they_connect_do_not_stop_it_listening(user):
    at_once = struct.pack("HH", 1, 0)
    with user.serving() as daemon:
        for _ in range(50):
            with socket.create_connection(("127.0.0.1", daemon.port)) as client:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
        assert daemon.address in user.run("status")


def test_a_second_daemon_names_the_first_and_a_killed_one_is_not_in_the_way(user):
    with user.serving() as daemon:
        same_folder = user.run("serve", "--port", 0, code=1)
        same_port = user.run("serve", "--port", daemon.port, "--data-dir", "other", code=1)
        assert daemon.address in user.run("status")
    assert f"{daemon.address} (process {daemon.process.pid})" in same_folder
    assert f"Bleedout {VERSION} is already running on port {daemon.port}" in same_port
    assert "isn't running" in user.run("status", code=1)
    with user.serving() as daemon:
        assert daemon.address in user.run("status")


def test_a_port_that_another_program_holds(user):
    with socket.create_server(("127.0.0.1", 0)) as other:
        said = user.run("serve", "--port", other.getsockname()[1], code=1)
    assert said.count("in use by another program") == 1
    assert "in use by another program" in (user.data / "bleedout.log").read_text()


def test_a_folder_that_cannot_be_made(user):
    (user.home / "file").touch()
    said = user.run("serve", "--port", 0, "--data-dir", "file", code=1)
    assert re.search(r"file: .*exists\. A file is in the way", said)


@with_dev_full
def test_a_full_disk(user):
    user.data.mkdir(parents=True)
    (user.data / "token.new").symlink_to("/dev/full")
    assert "Free some space" in user.run("serve", "--port", 0, code=1)


@with_dev_full
def test_a_log_that_cannot_be_written_stops_nothing(user):
    with user.serving("--log-file", "/dev/full") as daemon:
        assert daemon.address in user.run("status")
        assert "Traceback" not in daemon.stop()[1]


def test_a_newer_journal_is_left_alone(user):
    user.data.mkdir(parents=True)
    journal = user.data / "journal.sqlite3"
    with closing(sqlite3.connect(journal)) as db:
        db.execute("PRAGMA user_version = 99")
    before = journal.read_bytes()
    assert "Upgrade Bleedout" in user.run("serve", "--port", 0, code=1)
    assert journal.read_bytes() == before


def test_listening_beyond_loopback_warns_without_tls(user):
    with user.serving("--host", "0.0.0.0") as daemon:
        assert daemon.address in user.run("status")
        assert "without TLS" in daemon.stop()[1]


def test_the_log_rotates_with_no_window(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 500)
    monkeypatch.setattr("sys.stderr", None)
    logs.start_logging(file=tmp_path / "log")
    for number in range(100):
        structlog.get_logger().info("wound", figure="Grom\nforged", number=number)
    structlog.reset_defaults()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["log", "log.1", "log.2", "log.3"]
    assert (tmp_path / "log").read_text().endswith("figure='Grom\\nforged' number=99\n")


def certify(user, authority, name="daemon"):
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(user.home / f"{name}.crt")
    issued.private_key_pem.write_to_path(user.home / f"{name}.key")


def test_wss_with_the_daemons_own_certificate(user):
    certify(user, authority := trustme.CA())
    authority.configure_trust(trusting := ssl.create_default_context())
    with user.serving("--certificate", "daemon.crt", "--key", "daemon.key") as daemon:
        assert daemon.address.startswith("wss://")
        with open_world(daemon.address, user.token, [GROM], trusting):
            assert "Grom" in user.run("status")
        with pytest.raises(ssl.SSLCertVerificationError), open_world(daemon.address, user.token):
            pass
        certify(user, authority)
        assert "its certificate is refused" in user.run("status", code=1)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--certificate daemon.crt", "the key isn't set"),
        ("--certificate daemon.crt --key other.key", "other.key isn't the key"),
        ("--certificate daemon.key --key daemon.crt", "must be a PEM certificate"),
        ("--certificate daemon.crt --key lost.key", "lost.key: No such file"),
    ],
)
def test_a_wrong_certificate_is_named(user, options, said):
    certify(user, trustme.CA())
    certify(user, trustme.CA(), "other")
    assert said in user.run("serve", "--port", 0, *options.split(), code=1)


def delete(folder):
    shutil.rmtree(folder)


def put_back_a_copy(folder):
    shutil.copytree(folder, folder.with_name("copy"))
    folder.rename(folder.with_name("old"))
    folder.with_name("copy").rename(folder)


@contextmanager
def paused(daemon):
    daemon.process.send_signal(signal.SIGSTOP)
    yield
    daemon.process.send_signal(signal.SIGCONT)


@changes_open_files
@pytest.mark.parametrize("change", [delete, put_back_a_copy])
def test_a_folder_deleted_or_replaced_is_taken_back_and_play_goes_on(user, change):
    with user.serving() as daemon, open_world(daemon.address, token := user.token) as tab:
        with paused(daemon):
            change(user.data)
        tab.ask(AskStatus(ref=3))
        assert "The Long Ride" in user.run("status")
        assert f"(process {daemon.process.pid})" in user.run("serve", "--port", 0, code=1)
        with Client.connect(daemon.address, token) as second:
            assert second.welcome.daemon == tab.welcome.daemon
    assert "data folder deleted or replaced" in (user.data / "bleedout.log").read_text()


@changes_open_files
def test_an_idle_daemon_stops_if_another_has_its_folder_first(user):
    with user.serving() as first, ExitStack() as stack:
        with paused(first):
            delete(user.data)
            second = stack.enter_context(user.serving())
        assert first.process.wait() == 1
        assert "was deleted or replaced, and is now in use" in first.errors
        assert second.address in user.run("status")
