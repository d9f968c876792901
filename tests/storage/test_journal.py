"""What the journal finds, and by which index."""

from contextlib import closing

import pytest

from bleedout.engine import events
from bleedout.storage.journal import Journal
from tests.engine.game import Game, dying_grom
from tests.server.wire import history_in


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
    }


def health_in_history(path):
    return [entry.record.result.state.figure.hp for entry in history_in(path)]


def test_an_event_played_again_replaces_its_earlier_result(game, path):
    never_done(game, 2)
    state = never_done(game, 3)
    assert game.journal.by_revision(game.world, game.uuid, state.revision).result.state == state
    assert health_in_history(path) == [12, 9]


def test_a_result_that_was_only_held_cannot_be_marked_done(game, path):
    game.hit(99, mode="backlog")
    held = game.journal.by_event(game.world, game.uuid, "event-2")
    game.journal.mark_done(game.world, held.result.state.revision)
    assert health_in_history(path) == [12]


def plans(journal, use):
    statements, connection = [], journal.database._connection
    connection.set_trace_callback(statements.append)
    use()
    connection.set_trace_callback(None)
    return [
        b" ".join(row[3] for row in connection.execute(f"EXPLAIN QUERY PLAN {query}")).decode()
        for query in statements
        if not query.startswith("PRAGMA")
    ]


def test_every_query_uses_an_index():
    game = dying_grom()
    uses = questions(game.journal, game.state, game.world, "event-1")
    uses["mark_done"] = lambda: game.journal.mark_done(game.world, game.state.revision)
    uses["also_unfinished"] = lambda: game.journal.also_unfinished(game.world)
    assert {name for name in vars(Journal) if name[0] != "_"} == {*uses, "store", "close"}
    for name, use in uses.items():
        (filed,) = plans(game.journal, use)
        assert "INDEX" in filed, name
        # An index on the world alone would pass for one, and read the world's whole history.
        assert (" AND " in filed) == (not name.endswith("unfinished")), name
        assert "TEMP B-TREE" not in filed or name == "by_count", name
