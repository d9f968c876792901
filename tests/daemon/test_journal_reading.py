"""The journal finds an event by an index once it is filed, and just as surely before."""

from contextlib import closing

import pytest

from bleedout import events
from bleedout.journal import Journal
from tests.rules.game import Game, dying_grom


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.sqlite3"


@pytest.fixture
def game(path):
    game = Game("tft")
    with closing(Journal(path)) as game.journal:
        game.hit(1)
        yield game


def never_done(game, amount, id="lost"):
    reply = game.send(game.event(events.Wound, id=id, amount=amount), lost=True)
    return reply.result.state


def questions(journal, state, world, event):
    home = (world, state.uuid)
    return {
        "attempts": lambda: list(journal.attempts(*home, event)),
        "by_event": lambda: journal.by_event(*home, event),
        "by_revision": lambda: journal.by_revision(*home, state.revision),
        "by_count": lambda: journal.by_count(*home, state.count),
        "figure_of": lambda: journal.figure_of(world, state.revision),
        "unfinished": lambda: journal.unfinished(world),
        "history": lambda: list(journal.history(world)),
        "worlds": journal.worlds,
    }


def health_in_history(journal, world):
    return [entry.record.result.state.figure.hp for entry in journal.history(world)]


@pytest.mark.parametrize("world", ["campaign/key", "new/key"])
def test_an_event_reads_the_same_before_filing_after_a_crash_and_after_filing(game, path, world):
    game.world = world
    state = never_done(game, 2)

    def answers(journal):
        return {name: ask() for name, ask in questions(journal, state, world, "lost").items()}

    unfiled = answers(game.journal)
    assert all(unfiled.values())
    assert (unfiled["by_event"].result.state, world in unfiled["worlds"]) == (state, True)
    with closing(Journal(path)) as restarted:
        assert answers(restarted) == unfiled
        restarted.file()
        assert answers(restarted) == unfiled


@pytest.mark.parametrize("filed_between", [False, True])
def test_an_event_played_again_replaces_its_earlier_result(game, filed_between):
    never_done(game, 2)
    if filed_between:
        game.journal.file()
    state = never_done(game, 3)
    assert game.journal.by_revision(game.world, game.uuid, state.revision).result.state == state
    game.journal.file()
    assert health_in_history(game.journal, game.world) == [9, 12]


def test_a_reader_sees_each_event_once_while_the_daemon_files(game, path):
    never_done(game, 2)
    with closing(Journal(path)) as reader:
        game.journal.file()
        assert health_in_history(reader, game.world) == [10, 12]


def test_a_result_that_was_only_held_cannot_be_marked_done():
    game = Game("tft")
    game.hit(99, mode="backlog")
    held = game.journal.by_event(game.world, game.uuid, "event-1")
    game.journal.mark_done(game.world, held.result.state.revision)
    assert list(game.journal.history(game.world)) == []


def plans(journal, use):
    statements = []
    journal._db.set_trace_callback(statements.append)
    use()
    journal._db.set_trace_callback(None)
    return [
        b" ".join(row[3] for row in journal._db.execute(f"EXPLAIN QUERY PLAN {query}")).decode()
        for query in statements
        if not query.startswith("PRAGMA")
    ]


def test_every_query_uses_an_index():
    game = dying_grom()
    uses = questions(game.journal, game.state, game.world, "event-1")
    uses["mark_done"] = lambda: game.journal.mark_done(game.world, game.state.revision)
    assert {name for name in vars(Journal) if name[0] != "_"} == {*uses, "store", "file", "close"}
    for name, use in uses.items():
        *unfiled, filed = plans(game.journal, use)
        assert all(plan.endswith("PRIMARY KEY (rowid>?)") for plan in unfiled), name
        assert "INDEX" in filed, name
        # An index on the world alone would pass for one, and read the world's whole history.
        assert (" AND " in filed) == (name not in ("unfinished", "history", "worlds")), name
        assert "TEMP B-TREE" not in filed or name in ("by_count", "worlds"), name


def test_filing_is_no_more_work_in_a_long_journal(game):
    def steps_to_file(id):
        never_done(game, 1, id)
        steps = []
        game.journal._db.set_progress_handler(lambda: steps.append(1), 1)
        game.journal.file()
        game.journal._db.set_progress_handler(None, 1)
        return len(steps)

    early = steps_to_file("early")
    for number in range(50):
        never_done(game, 1, f"more-{number}")
    game.journal.file()
    assert 0 < steps_to_file("late") <= early
