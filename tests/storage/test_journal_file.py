"""Whatever happens to the journal's file, play goes on and nothing is overwritten."""

import sqlite3
from contextlib import closing

import pytest

from bleedout.storage.database import JournalFault
from tests.platforms import changes_open_files
from tests.server.wire import Host, blow, event, undo


def edit(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


@pytest.fixture
def used(tmp_path):
    """The journal of a daemon that stopped with one result unfinished."""
    with Host(tmp_path) as host:
        host.leader().ask(blow())
    return host.folder.journal


def test_dice_and_undo_survive_a_restart(used):
    with Host(used.parent) as host:
        tab = host.leader()
        state = tab.state_after(blow())
        assert (state, host.thrown) == (tab.unfinished["result"]["state"], 0)
        assert tab.state_after(undo(state))["figure"]["hp"] == 13


def test_a_result_is_committed_and_synced_before_it_is_sent(host):
    tab = host.leader()
    tab.tell({"type": "done", "revision": tab.state_after(blow())["revision"]})
    tab.worlds()
    host.leader("other")
    tab.ask(blow(id="second"))
    assert edit(host.folder.journal, "SELECT event FROM events ORDER BY seq") == [
        ("blow",),
        ("second",),
    ]
    connection = host.inside(lambda daemon: daemon.journal.database._connection)
    assert connection.execute("PRAGMA synchronous").fetchone() == (2,)


@changes_open_files
@pytest.mark.parametrize("pattern", ["journal.sqlite3", "journal.*"])
def test_a_journal_deleted_in_play_is_started_again_on_disk(tmp_path, pattern):
    with Host(tmp_path) as host:
        tab = host.leader()
        before = tab.state_after(blow())
        for file in tmp_path.glob(pattern):
            file.unlink()
        assert tab.ask(undo(before))["reason"]["key"] == "refused.notInJournal"
        tab.ask(blow(id="after"))
    assert edit(host.folder.journal, "SELECT event FROM events") == [("after",)]


@changes_open_files
def test_a_backup_that_is_put_back_in_play_is_used_whole(used):
    backup = used.with_name("backup")
    backup.write_bytes(used.read_bytes())
    with Host(used.parent) as host:
        tab = host.leader()
        tab.ask(blow(uuid="Actor.hob", id="lost"))
        backup.replace(used)
        tab.ask(blow(uuid="Actor.shuren", id="after"))
    assert edit(used, "SELECT event FROM events ORDER BY seq") == [("blow",), ("after",)]


@changes_open_files
def test_a_journal_that_cannot_be_opened_in_play_stops_events_but_no_connection(host):
    host.folder.journal.unlink()
    host.folder.journal.mkdir()
    tab = host.leader()
    error = tab.ask(blow())
    assert (error["code"], error["ref"], len(tab.worlds())) == ("journal", 2, 1)
    host.folder.journal.rmdir()
    assert tab.ask(blow())["type"] == "result"


DAMAGE = {
    "not a database": lambda path: path.write_bytes(b"holiday photos" * 999),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "zeroed pages": lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(40960, b"\0")),
    "no table": lambda path: edit(path, "ALTER TABLE events RENAME TO other"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_journal_damaged_at_start_is_set_aside_and_never_overwritten(used, damage):
    earlier = used.with_name("journal.damaged-1.sqlite3")
    earlier.write_text("earlier")
    damage(used)
    damaged = used.read_bytes()
    with Host(used.parent) as host:
        tab = host.leader()
        assert tab.ask(blow())["type"] == "result"
    aside = used.with_name(tab.welcome["notices"][0]["values"]["file"])
    assert (aside.read_bytes(), earlier.read_text()) == (damaged, "earlier")


@pytest.mark.parametrize(
    "damage",
    ["record = '{'", "record = '{}'", "record = CAST(x'ff' AS TEXT)", "record = 7", "stage = 'x'"],
)
def test_a_damaged_record_loses_only_its_own_undo(host, damage):
    tab = host.leader()
    grom, hob = tab.state_after(blow()), tab.state_after(blow(uuid="Actor.hob"))
    edit(host.folder.journal, f"UPDATE events SET {damage} WHERE uuid = 'Actor.grom'")
    assert tab.ask(undo(grom))["reason"]["key"] == "refused.notInJournal"
    mend = event(kind="mend", id="mend") | {"count": 1}
    assert tab.ask(mend)["reason"]["key"] == "refused.cannotMend"
    assert tab.state_after(undo(hob) | {"uuid": "Actor.hob"})["figure"]["hp"] == 13
    assert tab.ask(blow())["type"] == "result"
    assert list(host.folder.path.glob("*damaged*")) == []


def test_a_damaged_file_found_in_play_costs_one_retry(host):
    tab = host.leader()
    tab.ask(blow())
    edit(host.folder.journal, "ALTER TABLE events RENAME TO other")
    error = tab.ask(blow())
    assert (error["code"], error["ref"]) == ("journal", 2)
    assert tab.ask(blow())["type"] == "result"
    aside = host.folder.path / "journal.damaged-1.sqlite3"
    assert aside.name in error["message"]
    assert edit(aside, "SELECT event FROM other") == [("blow",)]


def test_damage_found_in_handing_over_does_not_stop_a_tab_leading(used):
    edit(used, "UPDATE events SET record = '{'")
    with Host(used.parent) as host:
        tab = host.leader()
        assert (tab.unfinished, tab.ask(blow())["type"]) == (None, "result")


def test_a_newer_journal_is_left_untouched(used):
    edit(used, "PRAGMA user_version = 3")
    before = used.read_bytes()
    with pytest.raises(JournalFault, match="Upgrade Bleedout"):
        Host(used.parent)
    assert (used.read_bytes(), list(used.parent.glob("*damaged*"))) == (before, [])


def test_on_a_full_disk_the_event_waits_and_then_succeeds_with_no_harm(host):
    def limit(pages):
        host.inside(lambda daemon: daemon.journal.database.run(f"PRAGMA max_page_count = {pages}"))

    tab = host.leader()
    first = tab.state_after(blow())
    limit(1)
    replies = [tab.ask(blow(uuid=f"Actor.{n}")) for n in range(5)]
    assert (replies[-1]["code"], replies[-1]["ref"]) == ("journal", 2)
    assert "full" in replies[-1]["message"]
    limit(1_000_000)
    assert tab.state_after(blow(uuid="Actor.4"))["figure"] == first["figure"]
    assert tab.state_after(undo(first))["figure"]["hp"] == 13
    assert list(host.folder.path.glob("*damaged*")) == []
