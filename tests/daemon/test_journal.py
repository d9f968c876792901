"""Whatever happens to the journal's file, play goes on and nothing is overwritten."""

import sqlite3
from contextlib import closing

import pytest

from bleedout.storage.journal import NewerJournal
from tests.daemon.wire import Host, blow, undo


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
    assert host.inside(lambda d: d.journal._db.execute("PRAGMA synchronous").fetchone()) == (2,)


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


@pytest.mark.parametrize("record", ["'{'", "'{}'", "CAST(x'ff' AS TEXT)", "7"])
def test_damage_found_in_play_costs_one_retry(host, record):
    tab = host.leader()
    tab.ask(blow())
    edit(host.folder.journal, f"UPDATE events SET record = {record}")
    error = tab.ask(blow())
    assert (error["code"], error["ref"]) == ("journal", 2)
    assert tab.ask(blow())["type"] == "result"
    aside = host.folder.path / "journal.damaged-1.sqlite3"
    assert (aside.name in error["message"], edit(aside, "SELECT event FROM events")) == (
        True,
        [("blow",)],
    )


def test_damage_found_in_handing_over_does_not_stop_a_tab_leading(used):
    edit(used, "UPDATE events SET record = '{'")
    with Host(used.parent) as host:
        tab = host.leader()
        assert (tab.unfinished, tab.ask(blow())["type"]) == (None, "result")


def test_a_newer_journal_is_left_untouched(used):
    edit(used, "PRAGMA user_version = 2")
    before = used.read_bytes()
    with pytest.raises(NewerJournal, match="Upgrade Bleedout"):
        Host(used.parent)
    assert (used.read_bytes(), list(used.parent.glob("*damaged*"))) == (before, [])


def test_on_a_full_disk_the_event_waits_and_then_succeeds_with_no_harm(host):
    def limit(pages):
        host.inside(
            lambda daemon: daemon.journal._db.execute(f"PRAGMA max_page_count = {pages}").fetchall()
        )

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
