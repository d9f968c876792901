"""The journal: each event's dice and result, in SQLite."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from time import time
from typing import Any

from pydantic import ValidationError

from bleedout.engine.protocol import Unfinished
from bleedout.engine.records import Record, Stage
from bleedout.rules.plain import from_data, from_json, to_json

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
    filed INTEGER NOT NULL DEFAULT 0,
    record TEXT NOT NULL
);
CREATE UNIQUE INDEX by_revision ON events (world, revision) WHERE filed;
CREATE INDEX by_event ON events (world, uuid, event) WHERE filed;
CREATE INDEX by_world ON events (world) WHERE filed;
PRAGMA user_version = {FORMAT};
COMMIT;
"""
OF_EVENT = "world = ? AND uuid = ? AND event = ?"
ALL = -1
Terms = tuple[str | int, ...]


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
        # 1.0.0 left its last few events out of the indexes until it was idle.
        last = "SELECT seq FROM events WHERE +filed ORDER BY seq DESC LIMIT 1"
        self._db.execute(f"UPDATE OR REPLACE events SET filed = 1 WHERE seq > IFNULL(({last}), 0)")
        self.unfinished("")

    def close(self) -> None:
        self._db.close()

    def store(self, world: str, record: Record, stage: Stage) -> None:
        """On disk when this returns."""
        state = record.result.state
        self._db.execute(
            "INSERT OR REPLACE INTO events (world, uuid, event, revision, at, stage, filed, record)"
            " VALUES (?, ?, ?, ?, ?, ?, 1, CAST(? AS TEXT))",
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
                "UPDATE events SET stage = ?"
                " WHERE filed AND world = ? AND revision = ? AND stage = ?",
                (Stage.DONE, world, revision, Stage.ANSWERED),
            )
        finally:
            self._db.execute("PRAGMA synchronous = FULL")

    def attempts(self, world: str, uuid: str, event: str) -> Iterator[tuple[Stage, Record]]:
        """Each time that an event was played, newest first."""
        rows = self._newest("stage, record", OF_EVENT, (world, uuid, event), most=10)
        return ((Stage(stage), _read(record)) for stage, record in rows)

    def by_event(self, world: str, uuid: str, event: str) -> Record | None:
        return self._record(OF_EVENT, world, uuid, event)

    def by_revision(self, world: str, uuid: str, revision: str) -> Record | None:
        return self._record("world = ? AND revision = ? AND uuid = ?", world, revision, uuid)

    def figure_of(self, world: str, revision: str) -> str | None:
        query = "SELECT uuid FROM events WHERE filed AND world = ? AND revision = ?"
        rows = self._db.execute(query, (world, revision)).fetchall()
        return rows[0][0].decode(errors="replace") if rows else None

    def by_count(self, world: str, uuid: str, count: int) -> Record | None:
        # "." follows "-", so this is every revision with that count. "+" rules out a slower index.
        where = "world = ? AND revision > ? AND revision < ? AND +uuid = ? AND stage > ?"
        return self._record(where, world, f"{count}-", f"{count}.", uuid, Stage.HELD)

    def unfinished(self, world: str) -> Unfinished | None:
        rows = self._newest("stage, record", "world = ?", (world,))
        if not rows or rows[0][0] != Stage.ANSWERED:
            return None
        last = _read(rows[0][1])
        return Unfinished(event=last.sent, helper=last.helper, mode=last.mode, result=last.result)

    def worlds(self) -> list[str]:
        rows = self._db.execute("SELECT DISTINCT world FROM events WHERE filed")
        return [world.decode(errors="replace") for (world,) in rows]

    def history(self, world: str) -> Iterator[Entry]:
        """Newest first."""
        rows = self._rows("at, stage, record", "world = ? AND stage > ?", (world, Stage.HELD), ALL)
        for at, stage, record in rows:
            yield Entry(from_data(datetime, at), world, Stage(stage), _read(record))

    def _record(self, where: str, *values: str | int) -> Record | None:
        rows = self._newest("record", where, values)
        return _read(rows[0][0]) if rows else None

    def _newest(self, columns: str, where: str, values: Terms, most: int = 1) -> list[Any]:
        # Read to the end, since an unfinished query would keep a damaged file open.
        return self._rows(columns, where, values, most).fetchall()

    def _rows(self, columns: str, where: str, values: Terms, most: int) -> sqlite3.Cursor:
        query = f"SELECT {columns} FROM events WHERE filed AND {where} ORDER BY seq DESC"
        return self._db.execute(f"{query} LIMIT {most}", values)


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
