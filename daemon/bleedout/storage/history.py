"""Reading a whole journal, one record at a time, without writing to it."""

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bleedout.engine.records import Record, Stage
from bleedout.model.data import from_data
from bleedout.storage.journal import read_row


@dataclass(frozen=True)
class Entry:
    seq: int
    at: datetime
    # The name of the world's folder.
    world: str
    record: Record


class History:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # The rows that were left out because they can't be read.
        self.damaged: set[int] = set()

    def worlds(self) -> list[str]:
        rows = self._connection.execute("SELECT DISTINCT CAST(world AS TEXT) FROM events")
        return sorted({_folder_name(address) for (address,) in rows})

    def entries(
        self, world: str | None = None, wanted: Callable[[Entry], bool] = bool, last: int = 0
    ) -> Iterator[Entry]:
        """Oldest first: the last so many that are wanted, or all for 0. None that was only held."""
        start = None
        if last:
            newest_first = filter(wanted, self._scan(world, "DESC"))
            start = next((each for n, each in enumerate(newest_first, 1) if n == last), None)
        return filter(wanted, self._scan(world, "ASC", start.seq if start else 0))

    def _scan(
        self, world: str | None, order: Literal["ASC", "DESC"], start: int = 0
    ) -> Iterator[Entry]:
        rows = self._connection.execute(
            "SELECT seq, at, CAST(world AS TEXT), stage, record FROM events"
            f" WHERE seq >= ? AND stage != ? ORDER BY seq {order}",
            (start, Stage.HELD),
        )
        for seq, at, address, stage, record in rows:
            name = _folder_name(address)
            if world not in (None, name):
                continue
            if (row := read_row(stage, record)) and (time := _time(at)):
                yield Entry(seq, time, name, row[1])
            else:
                self.damaged.add(seq)


def _folder_name(address: bytes) -> str:
    return address.decode(errors="replace").rpartition("/")[0]


def _time(seconds: object) -> datetime | None:
    try:
        return from_data(datetime, seconds)
    except ValueError:
        return None
