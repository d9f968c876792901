"""The journal: it stores each event's record, and finds those that the engine asks for."""

from collections.abc import Iterator
from pathlib import Path
from time import time

from bleedout.engine.events import Answer, Click
from bleedout.engine.protocol import Unfinished
from bleedout.engine.records import Record, Stage
from bleedout.model.data import from_json, to_json
from bleedout.storage.database import Database

MOST_ATTEMPTS = 10
# More than the figures that the module plays side by side.
MOST_UNFINISHED = 100


class Journal:
    """A damaged record counts as missing. Any method may raise `JournalFault`."""

    def __init__(self, path: Path | None = None) -> None:
        """With no path, the journal is kept in memory."""
        self.database = Database(path)

    def close(self) -> None:
        self.database.close()

    def store(self, world: str, record: Record, stage: Stage) -> None:
        """The record is on disk when this returns. It replaces any of the same revision."""
        state = record.result.state
        self.database.run(
            "INSERT OR REPLACE INTO events (world, uuid, event, revision, at, stage, record)"
            " VALUES (?, ?, ?, ?, ?, ?, CAST(? AS TEXT))",
            *(world, state.uuid, record.played.id, state.revision),
            *(int(time()), stage, to_json(record)),
        )

    def mark_done(self, world: str, revision: str) -> None:
        # If a power cut loses this mark, the module only repeats work that is safe to repeat.
        self.database.run(
            "UPDATE events SET stage = ? WHERE world = ? AND revision = ? AND stage = ?",
            *(Stage.DONE, world, revision, Stage.ANSWERED),
            sync=False,
        )

    def unfinished(self, world: str) -> Unfinished | None:
        """The world's last result, unless the module has said that it is done."""
        stage, last = next(self._newest("world = ?", world, most=1), (None, None))
        return _unfinished(last) if last and stage == Stage.ANSWERED else None

    def also_unfinished(self, world: str) -> tuple[Unfinished, ...]:
        """Other figures' last results that aren't done, oldest first."""
        last_of_each: dict[str, tuple[Stage, Record]] = {}
        for stage, record in self._newest("world = ?", world, most=MOST_UNFINISHED):
            last_of_each.setdefault(record.result.state.uuid, (stage, record))
        return tuple(
            _unfinished(record)
            for stage, record in reversed(list(last_of_each.values())[1:])
            if stage == Stage.ANSWERED and not _played_alone(record)
        )

    def attempts(self, world: str, uuid: str, event: str) -> Iterator[tuple[Stage, Record]]:
        return self._newest("world = ? AND uuid = ? AND event = ?", world, uuid, event)

    def by_event(self, world: str, uuid: str, event: str) -> Record | None:
        return _first(self.attempts(world, uuid, event))

    def by_revision(self, world: str, uuid: str, revision: str) -> Record | None:
        where = "world = ? AND revision = ? AND uuid = ?"
        return _first(self._newest(where, world, revision, uuid))

    def by_count(self, world: str, uuid: str, count: int) -> Record | None:
        # "." sorts after "-", so this is each revision with that count. "+" avoids a slower index.
        where = "world = ? AND revision > ? AND revision < ? AND +uuid = ? AND stage > ?"
        return _first(self._newest(where, world, f"{count}-", f"{count}.", uuid, Stage.HELD))

    def figure_of(self, world: str, revision: str) -> str | None:
        query = "SELECT CAST(uuid AS TEXT) FROM events WHERE world = ? AND revision = ?"
        rows = self.database.run(query, world, revision)
        return rows[0][0].decode(errors="replace") if rows else None

    def _newest(
        self, where: str, *values: object, most: int = MOST_ATTEMPTS
    ) -> Iterator[tuple[Stage, Record]]:
        query = f"SELECT stage, record FROM events WHERE {where} ORDER BY seq DESC"
        rows = self.database.run(f"{query} LIMIT {most}", *values)
        return filter(None, (read_row(*row) for row in rows))


def read_row(stage: int, record: bytes) -> tuple[Stage, Record] | None:
    """None if the row is damaged."""
    try:
        return Stage(stage), from_json(Record, record)
    except ValueError:
        return None


def _played_alone(record: Record) -> bool:
    """If such a one isn't last, it is over, and must not spend a dose again.

    A click is, except for the overdue rolls that catching up answers side by side.
    """
    overdue = isinstance(record.sent, Answer) and record.helper is None
    return isinstance(record.sent, Click) and not overdue


def _unfinished(last: Record) -> Unfinished:
    return Unfinished(event=last.sent, helper=last.helper, mode=last.mode, result=last.result)


def _first(rows: Iterator[tuple[Stage, Record]]) -> Record | None:
    return next((record for _, record in rows), None)
