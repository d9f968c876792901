"""The journal's SQLite file: its layout, opening it, and replacing it when it is damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any

import structlog

from bleedout.engine.migrations import JOURNAL_SCRIPT
from bleedout.engine.protocol import Problem
from bleedout.storage.data_folder import DataFolder, file_id

log = structlog.get_logger()

FORMAT = 2
TABLE = """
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
"""
INDEXES = f"""
CREATE UNIQUE INDEX by_revision ON events (world, revision);
CREATE INDEX by_event ON events (world, uuid, event);
CREATE INDEX by_world ON events (world);
PRAGMA user_version = {FORMAT};
"""


class JournalFault(Problem):
    """Nothing was stored, and the message can be sent again."""

    def __init__(self, message: str) -> None:
        super().__init__("journal", message)


class Database:
    """Stays usable whatever happens to the file, and may be used from any thread."""

    def __init__(self, path: Path | None) -> None:
        """With no path, the data is kept in memory."""
        self.path = path
        # The name that the last damaged file was moved to.
        self.set_aside_as: str | None = None
        self._connection: sqlite3.Connection | None = None
        # The file and its write-ahead log, and what each was when it was opened.
        self._files = (path, _part(path, "-wal")) if path else ()
        self._ids: list[int | None] = []
        self._lock = RLock()
        with self._faults_explained():
            self._open()

    def run(self, statement: str, *values: object, sync: bool = True) -> list[Any]:
        """With `sync`, a write is on disk when this returns."""
        with self._lock, self._faults_explained():
            self._close_if_replaced()
            connection = self._connection or self._open()
            connection.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
            return connection.execute(statement, values).fetchall()

    def close(self) -> None:
        with self._lock:
            connection, self._connection = self._connection, None
            if connection:
                connection.close()

    def _open(self) -> sqlite3.Connection:
        if self.path:
            DataFolder(self.path.parent).make()
        try:
            self._connection = _connect(self.path)
        except sqlite3.Error as error:
            if not (self.path and is_damage(error)):
                raise
            self._set_aside(self.path)
            self._connection = _connect(self.path)
        self._ids = [file_id(file) for file in self._files]
        return self._connection

    def _close_if_replaced(self) -> None:
        """SQLite would go on writing to a deleted file, and those events would be lost."""
        ids = [file_id(file) for file in self._files]
        if not (self.path and self._connection) or ids == self._ids:
            return
        log.warning("journal deleted or replaced")
        if ids[1] == self._ids[1]:
            # The old file's last writes would be applied to the new one, and ruin it.
            for suffix in ("-wal", "-shm"):
                _part(self.path, suffix).unlink(missing_ok=True)
        self.close()

    @contextmanager
    def _faults_explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if self.path and is_damage(error):
                self._set_aside(self.path)
                raise JournalFault(
                    f"The journal was damaged and has been set aside as {self.set_aside_as}."
                ) from None
            raise JournalFault(
                f"The journal can't be written: {str(error).rstrip('.')}. "
                f"Check that the disk has space, and that {self.path} belongs to you."
            ) from None

    def _set_aside(self, path: Path) -> None:
        """Move the file, with its write-ahead log, to a name that is not in use."""
        names = (path.with_name(f"{path.stem}.damaged-{n}{path.suffix}") for n in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            self.close()
            for suffix in ("", "-wal", "-shm"):
                if _part(path, suffix).exists():
                    _part(path, suffix).rename(_part(aside, suffix))
        except (sqlite3.Error, OSError) as error:
            raise JournalFault(f"The journal is damaged and can't be moved: {error}.") from None
        log.error("damaged journal set aside", file=aside.name)
        self.set_aside_as = aside.name


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    # With no write-ahead log no daemon has the file open. `immutable` stops SQLite making a log.
    mode = "mode=ro" if _part(path, "-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as connection:
        connection.text_factory = bytes
        _format_of(connection, path)
        yield connection


def is_damage(error: Exception) -> bool:
    """Whether the file is at fault, and not the disk or a lock."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    # Our statements are fixed, so a plain error means that the tables aren't ours.
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _connect(path: Path | None) -> sqlite3.Connection:
    connection = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
    # Text that isn't UTF-8 then spoils only its own record, not the whole query.
    connection.text_factory = bytes
    try:
        found = _format_of(connection, path)
        connection.execute("PRAGMA journal_mode = WAL")
        if found < FORMAT:
            table = JOURNAL_SCRIPT if found else TABLE
            connection.executescript(f"BEGIN; {table} {INDEXES} COMMIT;")
        # Damage is best found now, while the GM can be told of it on connecting.
        connection.execute("SELECT stage FROM events ORDER BY seq DESC LIMIT 1").fetchall()
    except BaseException:
        connection.close()
        raise
    return connection


def _format_of(connection: sqlite3.Connection, path: Path | None) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise JournalFault(f"{path} was written by a newer Bleedout. Upgrade Bleedout.")
    return int(version)


def _part(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
