"""The journal: each event's dice and result, in SQLite."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import IntEnum
from pathlib import Path

from pydantic import ValidationError

from bleedout.events import Event
from bleedout.protocol import Result, Unfinished
from bleedout.rules.cards import Roll
from bleedout.rules.figure import Figure
from bleedout.rules.model import Model, Values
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
    at TEXT NOT NULL,
    stage INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE UNIQUE INDEX by_revision ON events (revision);
CREATE INDEX by_event ON events (world, uuid, event);
CREATE INDEX by_world ON events (world);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Stage(IntEnum):
    HELD = 0
    ANSWERED = 1
    DONE = 2


class Before(Model):
    figure: Figure
    ruleset: str | None
    undo: Undoable | None


class Record(Model):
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


class Journal:
    def __init__(self, path: Path | None = None) -> None:
        """With no path, the journal lives in memory."""
        self._db = sqlite3.connect(path or ":memory:", isolation_level=None)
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
        at = datetime.now(UTC).isoformat(timespec="seconds")
        self._db.execute(
            "INSERT OR REPLACE INTO events (world, uuid, event, revision, at, stage, record)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                world,
                state.uuid,
                record.played.id,
                state.revision,
                at,
                stage,
                record.model_dump_json(),
            ),
        )

    def mark_done(self, world: str, revision: str) -> None:
        # Not synced: if a power cut loses the mark, repeatable work is repeated.
        self._db.execute("PRAGMA synchronous = NORMAL")
        try:
            self._db.execute(
                "UPDATE events SET stage = ? WHERE revision = ? AND world = ?",
                (Stage.DONE, revision, world),
            )
        finally:
            self._db.execute("PRAGMA synchronous = FULL")

    def by_event(self, world: str, uuid: str, event: str) -> Record | None:
        return self._newest("world = ? AND uuid = ? AND event = ?", world, uuid, event)

    def by_revision(self, world: str, uuid: str, revision: str) -> Record | None:
        return self._newest("revision = ? AND +world = ? AND +uuid = ?", revision, world, uuid)

    def by_count(self, world: str, uuid: str, count: int) -> Record | None:
        where = "world = ? AND uuid = ? AND stage > 0 AND revision LIKE ?"
        return self._newest(where, world, uuid, f"{count}-%")

    def unfinished(self, world: str) -> Unfinished | None:
        row = self._db.execute(
            "SELECT stage, record FROM events WHERE world = ? ORDER BY seq DESC LIMIT 1", (world,)
        ).fetchone()
        if row is None or row[0] != Stage.ANSWERED:
            return None
        last = Record.model_validate_json(row[1])
        return Unfinished(event=last.sent, helper=last.helper, mode=last.mode, result=last.result)

    def worlds(self) -> list[str]:
        return [world for (world,) in self._db.execute("SELECT DISTINCT world FROM events")]

    def history(self, world: str) -> Iterator[Entry]:
        """Newest first."""
        rows = self._db.execute(
            "SELECT at, stage, record FROM events WHERE world = ? AND stage > 0 ORDER BY seq DESC",
            (world,),
        )
        for at, stage, record in rows:
            yield Entry(
                datetime.fromisoformat(at), world, Stage(stage), Record.model_validate_json(record)
            )

    def _newest(self, where: str, *values: str) -> Record | None:
        query = f"SELECT record FROM events WHERE {where} ORDER BY seq DESC LIMIT 1"
        row = self._db.execute(query, values).fetchone()
        return Record.model_validate_json(row[0]) if row else None


def is_damage(error: Exception) -> bool:
    """Whether the file is at fault, and not the disk or a lock."""
    if isinstance(error, ValidationError):
        return error.title == Record.__name__ and error.errors()[0]["type"] == "json_invalid"
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def set_aside(path: Path) -> Path:
    """Move a damaged journal, with its write-ahead log, to a name that is not in use."""
    names = (path.with_name(f"{path.stem}.damaged-{n}{path.suffix}") for n in range(1, 10**6))
    aside = next(name for name in names if not name.exists())
    for suffix in ("", "-wal", "-shm"):
        part = Path(f"{path}{suffix}")
        if part.exists():
            part.rename(f"{aside}{suffix}")
    return aside
