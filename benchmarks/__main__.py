"""`python -m benchmarks` prints one run of the measures in `docs/speed.md`."""

import asyncio
import platform
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil  # type: ignore[import-untyped,unused-ignore]

from benchmarks import measures, servers
from benchmarks.measures import Pair

PARTS = ("events", "worlds", "journal")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def verdict(holds: bool) -> str:
    return "yes" if holds else "**no**"


def compared(measure: str, pair: Pair, other: str, most: float | None) -> None:
    ours, theirs = (
        f"{seconds * 1000:.2f} ms" if seconds < 0.1 else f"{seconds:.2f} s" for seconds in pair
    )
    ratio = pair[0] / pair[1]
    target = (f"at most {most:g}×", verdict(ratio <= most)) if most else ("none", "")
    row(measure, ours, f"{theirs} ({other})", f"{ratio:.2f}×", *target)


async def beside_the_floor(scratch: Path, parts: tuple[str, ...]) -> None:
    with servers.daemon(scratch / "daemon") as daemon, servers.floor(scratch / "floor") as floor:
        for world in range(2):
            rules = f"`{servers.ruleset_of(world)}`"
            latency, rested, cost = await measures.event_times(daemon, floor, world)
            compared(f"Event to result, median, {rules}", latency, "floor", 2)
            compared(f"The same after a pause, {rules}", rested, "floor", 2)
            compared(f"Mean per event in a stream, {rules}", cost, "floor", None)
        if "worlds" in parts:
            p99 = await measures.many_worlds(daemon, floor)
            compared(f"{measures.WORLDS} worlds, p99, none lost", p99, "floor", 3)
        size, wakes = await measures.idle(daemon)
    row("Idle memory", f"{size / 1e6:.0f} MB", "", "", "under 70 MB", verdict(size < 70e6))
    idle = f"Wake-ups in {measures.IDLE_SECONDS} idle seconds"
    row(idle, str(wakes), "", "", "no polling", verdict(wakes == 0))


async def with_long_journals(scratch: Path) -> None:
    large, small = scratch / "large", scratch / "small"
    measures.fill_journal(large, 100_000)
    measures.fill_journal(small, 10_000)
    times = await measures.journal_sizes(large, small)
    for name, pair in times.items():
        compared(f"Journal of 100,000 events: {name}", pair, "10,000", 1.1)
    start = times["start"][0]
    row("Start to listening", f"{start:.2f} s", "", "", "under 1 s", verdict(start < 1))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    """Measure the daemon. Name some parts to run only those; `worlds` includes `events`."""
    parts, load = parts or PARTS, psutil.getloadavg()[0]
    row("Measure", "Daemon", "Compared with", "Ratio", "Target", "Met")
    row(*["---"] * 6)
    with TemporaryDirectory() as scratch:
        if {"events", "worlds"} & set(parts):
            asyncio.run(beside_the_floor(Path(scratch), parts))
        if "journal" in parts:
            asyncio.run(with_long_journals(Path(scratch)))
    print(
        f"\n{platform.system()} on {platform.machine()}, {psutil.cpu_count()} cores, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}. "
        f"Load average {load:.1f} before the run and {psutil.getloadavg()[0]:.1f} after."
    )


if __name__ == "__main__":
    main()
