"""The journal: each event's dice and result, in SQLite."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from pathlib import Path
from time import time

from pydantic import ValidationError

from bleedout.events import Event
from bleedout.protocol import Result, Unfinished
from bleedout.rules.cards import Roll
from bleedout.rules.figure import Figure
from bleedout.rules.model import Values
from bleedout.rules.plain import Plain, from_data, from_json, to_json
from bleedout.state import Undoable

FORMAT = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    world TEXT NOT NULL,
    uuid TEXT NOT NULL,
    event TEXT NOT NULL,
    revision TEXT NOT NULL,
    at INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE UNIQUE INDEX by_revision ON events (world, revision);
CREATE INDEX by_event ON events (world, uuid, event);
CREATE INDEX by_world ON events (world);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Stage(IntEnum):
    # SQLite stores 0 and 1 in no bytes, so a step up from them would rewrite the whole row.
    HELD = 2
    ANSWERED = 3
    DONE = 4


class Before(Plain, frozen=True):
    figure: Figure
    ruleset: str | None
    undo: Undoable | None


class Record(Plain, frozen=True):
    name: str
    # What was sent, and what it came to: an answer plays the event that asked.
    sent: Event
    played: Event
    helper: str | None
    mode: str
    answers: Values
    dice: tuple[Roll, ...]
    # Dice of a corrected blow that have not applied yet, but may once a question is answered.
    spare_dice: tuple[Roll, ...]
    before: Before
    result: Result


@dataclass(frozen=True)
class Entry:
    at: datetime
    world: str
    stage: Stage
    record: Record


class NewerJournal(Exception):
    pass


class UnreadableRecord(sqlite3.DatabaseError):
    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


class Journal:
    def __init__(self, path: Path | None = None) -> None:
        """With no path, the journal lives in memory."""
        self._db = sqlite3.connect(path or ":memory:", isolation_level=None)
        # Damaged text is then found by the record's own validation.
        self._db.text_factory = bytes
        try:
            self._prepare(path)
        except BaseException:
            self._db.close()
            raise

    def _prepare(self, path: Path | None) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise NewerJournal(f"{path} was written by a newer Bleedout. Upgrade Bleedout.")
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")
        if version == 0:
            self._db.executescript(SCHEMA)
        self.unfinished("")

    def close(self) -> None:
        self._db.close()

    def store(self, world: str, record: Record, stage: Stage) -> None:
        """On disk when this returns."""
        state = record.result.state
        self._db.execute(
            "INSERT OR REPLACE INTO events (world, uuid, event, revision, at, stage, record)"
            " VALUES (?, ?, ?, ?, ?, ?, CAST(? AS TEXT))",
            (
                world,
                state.uuid,
                record.played.id,
                state.revision,
                int(time()),
                int(stage),
                to_json(record),
            ),
        )

    def mark_done(self, world: str, revision: str) -> None:
        # Not synced: if a power cut loses the mark, repeatable work is repeated.
        self._db.execute("PRAGMA synchronous = NORMAL")
        try:
            self._db.execute(
                "UPDATE events SET stage = ? WHERE world = ? AND revision = ? AND stage = ?",
                (Stage.DONE, world, revision, Stage.ANSWERED),
            )
        finally:
            self._db.execute("PRAGMA synchronous = FULL")

    def attempts(self, world: str, uuid: str, event: str) -> Iterator[tuple[Stage, Record]]:
        """Each time that an event was played, newest first."""
        rows = self._db.execute(
            "SELECT stage, record FROM events WHERE world = ? AND uuid = ? AND event = ?"
            " ORDER BY seq DESC LIMIT 10",
            (world, uuid, event),
        ).fetchall()
        return ((Stage(stage), _read(record)) for stage, record in rows)

    def by_event(self, world: str, uuid: str, event: str) -> Record | None:
        return self._newest("world = ? AND uuid = ? AND event = ?", world, uuid, event)

    def by_revision(self, world: str, uuid: str, revision: str) -> Record | None:
        return self._newest("world = ? AND revision = ? AND uuid = ?", world, revision, uuid)

    def figure_of(self, world: str, revision: str) -> str | None:
        query = "SELECT uuid FROM events WHERE world = ? AND revision = ?"
        row = self._db.execute(query, (world, revision)).fetchone()
        return row[0].decode(errors="replace") if row else None

    def by_count(self, world: str, uuid: str, count: int) -> Record | None:
        # "." follows "-", so this is every revision with that count. "+" rules out a slower index.
        where = "world = ? AND revision > ? AND revision < ? AND +uuid = ? AND stage > ?"
        return self._newest(where, world, f"{count}-", f"{count}.", uuid, Stage.HELD)

    def unfinished(self, world: str) -> Unfinished | None:
        row = self._db.execute(
            "SELECT stage, record FROM events WHERE world = ? ORDER BY seq DESC LIMIT 1", (world,)
        ).fetchone()
        if row is None or row[0] != Stage.ANSWERED:
            return None
        last = _read(row[1])
        return Unfinished(event=last.sent, helper=last.helper, mode=last.mode, result=last.result)

    def worlds(self) -> list[str]:
        rows = self._db.execute("SELECT DISTINCT world FROM events")
        return [world.decode(errors="replace") for (world,) in rows]

    def history(self, world: str) -> Iterator[Entry]:
        """Newest first."""
        rows = self._db.execute(
            "SELECT at, stage, record FROM events WHERE world = ? AND stage > ? ORDER BY seq DESC",
            (world, Stage.HELD),
        )
        for at, stage, record in rows:
            yield Entry(from_data(datetime, at), world, Stage(stage), _read(record))

    def _newest(self, where: str, *values: str | int) -> Record | None:
        query = f"SELECT record FROM events WHERE {where} ORDER BY seq DESC LIMIT 1"
        row = self._db.execute(query, values).fetchone()
        return _read(row[0]) if row else None


def _read(stored: bytes) -> Record:
    try:
        return from_json(Record, stored)
    except ValidationError:
        raise UnreadableRecord("one of its records is damaged") from None


def is_damage(error: Exception) -> bool:
    """Whether the file is at fault, and not the disk or a lock."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    # Our statements are fixed, so a plain error means that the tables aren't ours.
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def set_aside(path: Path) -> Path:
    """Move a damaged journal, with its write-ahead log, to a name that is not in use."""
    names = (path.with_name(f"{path.stem}.damaged-{n}{path.suffix}") for n in range(1, 10**6))
    aside = next(name for name in names if not name.exists())
    for suffix in ("", "-wal", "-shm"):
        part = Path(f"{path}{suffix}")
        if part.exists():
            part.rename(f"{aside}{suffix}")
    return aside
