"""Each measure alternates with what it is compared to, so that both meet the same machine."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from uuid import uuid4

from benchmarks import fights, servers
from benchmarks.servers import Server, Tab
from bleedout.engine import events
from bleedout.engine.protocol import Request, Resolved
from bleedout.model.data import from_json
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.journal import Journal

# Enough to fill both servers' write-ahead logs once, since a growing file is slower to sync.
WARM_UP = 1_200
EVENTS = 1_000
BATCH = 20
STARTS = 7
# A pause between the sides, for the last `done` to be written.
SETTLE_SECONDS = 0.01
PLAYED_FOR_JOURNAL = 500

Pair = tuple[float, float]
Sample = Callable[[], Awaitable[float]]


async def medians(one: Sample, other: Sample, size: int, batch: int = BATCH) -> Pair:
    taken: tuple[list[float], list[float]] = [], []
    for _ in range(size // batch):
        for side, sample in zip(taken, (one, other), strict=True):
            side += [await sample() for _ in range(batch)]
            await asyncio.sleep(SETTLE_SECONDS)
    return median(taken[0]), median(taken[1])


async def warm(*tabs: Tab) -> None:
    for tab in tabs:
        for _ in range(WARM_UP):
            await tab.timed()


async def event_times(daemon: Server, floor: Server, ruleset: str) -> dict[str, Pair]:
    async with servers.tab(daemon, ruleset) as ours, servers.tab(floor, ruleset) as bare:
        await warm(ours, bare)
        return {
            "one at a time": await medians(ours.timed, bare.timed, EVENTS // 2, batch=1),
            "back to back": await medians(ours.timed, bare.timed, EVENTS),
        }


def fill_journal(folder: Path, size: int) -> None:
    """A few events are played, and the rest are copies of them under other ids."""
    ruleset, random = fights.RULESETS[0], Random(size)
    with closing(Journal(DataFolder(folder).journal)) as journal:
        engine = fights.engine(ruleset, servers.world(ruleset).address, journal, random)
        for frame in islice(fights.frames(ruleset, random), PLAYED_FOR_JOURNAL):
            answer = engine.receive(Request.model_validate_json(frame))
            if answer.record:
                journal.store(engine.world, answer.record, answer.stage)
        journal.database.run(
            """
            WITH RECURSIVE copies(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM copies LIMIT ?1)
            INSERT INTO events (world, uuid, event, revision, at, stage, record)
            SELECT world, uuid || n, event, revision || n, at, stage, record
            FROM copies CROSS JOIN events LIMIT ?1 - (SELECT count(*) FROM events)
            """,
            size,
        )


async def undo_time(tab: Tab) -> float:
    blow = fights.request(None, fights.blow(uuid4().hex, 0, 15))
    await tab.timed(blow.model_copy(update={"uuid": uuid4().hex}).model_dump_json())
    state = from_json(Resolved, tab.reply).result.state
    undo = events.Undo(id=uuid4().hex, turn=0, by=fights.GM, revision=state.revision)
    return await tab.timed(fights.request(state, undo).model_dump_json())


async def start_time(folder: Path) -> float:
    with servers.daemon(folder) as daemon:
        return daemon.seconds_to_start


async def journal_sizes(large: Path, small: Path) -> dict[str, Pair]:
    start = await medians(partial(start_time, large), partial(start_time, small), STARTS, 1)
    ruleset = fights.RULESETS[0]
    with servers.daemon(large) as one, servers.daemon(small) as other:
        async with servers.tab(one, ruleset) as big, servers.tab(other, ruleset) as little:
            await warm(big, little)
            undos = partial(undo_time, big), partial(undo_time, little)
            return {
                "event": await medians(big.timed, little.timed, EVENTS),
                "undo": await medians(*undos, EVENTS // 2),
                "start": start,
            }
