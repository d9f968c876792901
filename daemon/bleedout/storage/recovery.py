"""Keeps a journal open for the daemon, whatever happens to its file."""

import os
import sqlite3
from pathlib import Path

import structlog

from bleedout.engine.protocol import Problem
from bleedout.rules.cards import Text, text
from bleedout.storage.journal import Journal, NewerJournal, is_damage, set_aside

log = structlog.get_logger()
FAULTS = (sqlite3.Error, NewerJournal, OSError)


class JournalKeeper:
    def __init__(self, path: Path) -> None:
        self.notices: tuple[Text, ...] = ()
        self._path, self._name = path, str(path)
        self._journal: Journal | None = None
        self._inode: int | None = None
        self.journal()

    def journal(self) -> Journal:
        # SQLite would go on writing to a deleted file, and all of that would go at the next start.
        if self._journal and self._inode != self._inode_on_disk():
            log.warning("journal deleted or replaced")
            self.close()
        if self._journal is None:
            self._journal = self._open()
            self._inode = self._inode_on_disk()
        return self._journal

    def close(self) -> None:
        journal, self._journal = self._journal, None
        if journal:
            journal.close()

    def explain(self, fault: Exception) -> Problem:
        """The event can be sent again: the next use of the journal starts afresh if it must."""
        if is_damage(fault):
            try:
                self.close()
                aside = self._set_aside()
            except FAULTS as error:
                return Problem("journal", f"The journal is damaged and can't be moved: {error}.")
            return Problem("journal", f"The journal was damaged and has been set aside as {aside}.")
        return Problem("journal", f"The journal can't be written: {str(fault).rstrip('.')}.")

    def _open(self) -> Journal:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            return Journal(self._path)
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
        self._set_aside()
        return Journal(self._path)

    def _set_aside(self) -> str:
        aside = set_aside(self._path).name
        log.error("damaged journal set aside", file=aside)
        self.notices = (text("notice.journalSetAside", file=aside),)
        return aside

    def _inode_on_disk(self) -> int | None:
        try:
            return os.stat(self._name).st_ino  # noqa: PTH116 (asked at every event)
        except FileNotFoundError:
            return None
