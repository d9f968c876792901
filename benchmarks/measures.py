"""Each measure takes turns with what it is compared to, so that both meet the same machine."""

import asyncio
import compileall
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import perf_counter
from uuid import uuid4

import bleedout
from benchmarks import fights, servers
from benchmarks.servers import Server, Tab
from bleedout.engine import events
from bleedout.engine.dispatch import Engine
from bleedout.engine.protocol import Request, Resolved
from bleedout.engine.world_rules import WorldRules
from bleedout.rules.dice import random_roller
from bleedout.rules.plain import from_json
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.journal import Journal
from bleedout.storage.shipped import shipped

ROUNDS = 5
# Enough to fill both servers' write-ahead logs once, since a growing file is slower to sync.
WARM_UP = 1_200
EVENTS = 400
BATCH = 20
# The work that the daemon puts off until a lull mustn't slow the other side's turn.
SETTLE_SECONDS = 0.025
WORLDS = 100
SECONDS_OF_WORLDS = 7
IDLE_SECONDS = 5
STARTS = 3

Pair = tuple[float, float]
Sample = Callable[[], Awaitable[float]]


async def in_turns(samples: Sequence[Sample], size: int, batch: int = BATCH) -> Pair:
    """For each side, the median over the rounds of one round's median."""
    medians: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        taken: list[list[float]] = [[], []]
        for _ in range(size // batch):
            for side, sample in zip(taken, samples, strict=True):
                side += [await sample() for _ in range(batch)]
                await asyncio.sleep(SETTLE_SECONDS)
        for run, side in zip(medians, taken, strict=True):
            run.append(median(side))
    return median(medians[0]), median(medians[1])


async def warm(tab: Tab) -> None:
    for _ in range(WARM_UP):
        await tab.timed()


async def event_times(daemon: Server, floor: Server, world: int) -> tuple[Pair, Pair, Pair]:
    """The time to a result, back to back and after a pause, and an event's cost in a stream."""
    async with servers.tab(daemon, world) as ours, servers.tab(floor, world) as bare:
        await warm(ours)
        await warm(bare)
        timed = [ours.timed, bare.timed]
        return (
            await in_turns(timed, EVENTS),
            await in_turns(timed, EVENTS // 4, 1),
            await in_turns([partial(stream, ours), partial(stream, bare)], 1, 1),
        )


async def stream(tab: Tab) -> float:
    started = perf_counter()
    for _ in range(EVENTS):
        await tab.timed()
    return (perf_counter() - started) / EVENTS


async def many_worlds(daemon: Server, floor: Server) -> Pair:
    async with AsyncExitStack() as stack:
        sides = [
            [await stack.enter_async_context(servers.tab(server, n)) for n in range(WORLDS)]
            for server in (daemon, floor)
        ]
        runs = [await p99_of_each(sides) for _ in range(ROUNDS)]
    return median(run[0] for run in runs), median(run[1] for run in runs)


async def p99_of_each(sides: list[list[Tab]]) -> list[float]:
    taken: list[list[float]] = [[], []]
    for _ in range(SECONDS_OF_WORLDS):
        for side, tabs in zip(taken, sides, strict=True):
            side += await asyncio.gather(*(later(t, n / WORLDS) for n, t in enumerate(tabs, 1)))
    return [quantiles(side, n=100)[-1] for side in taken]


async def later(tab: Tab, seconds: float) -> float:
    await asyncio.sleep(seconds)
    return await tab.timed()


def fill_journal(folder: Path, size: int) -> None:
    """Through the real handling, in the two worlds that are then measured."""
    folder.mkdir()
    random = Random(size)
    with closing(Journal()) as journal:
        for number, ruleset in enumerate(fights.RULESETS):
            rules, frames = (
                WorldRules.read(fights.rules_message(ruleset), shipped),
                fights.frames(ruleset, random),
            )
            address = servers.world(number).address
            for _ in range(size // len(fights.RULESETS)):
                request = Request.model_validate_json(next(frames))
                answer = Engine(address, journal, shipped, random_roller(random), rules).receive(
                    request
                )
                if answer.record:
                    journal.store(address, answer.record, answer.stage)
        # It was filled in memory, since a sync for each event would take minutes.
        journal.database.run("VACUUM INTO ?", str(DataFolder(folder).journal))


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
    compileall.compile_dir(Path(bleedout.__file__).parent, quiet=1)
    start = await in_turns([partial(start_time, large), partial(start_time, small)], STARTS, 1)
    with servers.daemon(large) as one, servers.daemon(small) as other:
        async with servers.tab(one, 0) as big, servers.tab(other, 0) as little:
            await warm(big)
            await warm(little)
            undos = [partial(undo_time, big), partial(undo_time, little)]
            return {
                "event": await in_turns([big.timed, little.timed], EVENTS // 2),
                "undo": await in_turns(undos, EVENTS // 4),
                "start": start,
            }


async def idle(daemon: Server) -> tuple[int, int]:
    """Resident bytes after all that work, and how often it wakes with a tab connected."""
    async with servers.tab(daemon, 0):
        await asyncio.sleep(1.5)
        before = sum(daemon.process.num_ctx_switches())
        await asyncio.sleep(IDLE_SECONDS)
        return daemon.process.memory_info().rss, sum(daemon.process.num_ctx_switches()) - before
