"""Plays seeded fights until enough faults have fired, and sums them up."""

import asyncio
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import count

from tests.daemon_process import DaemonProcess
from tests.standalone.rig import rigged

from .faults import KINDS
from .fight import STEPS, Result, random_fight
from .points import POINTS

# The faults depose leaders themselves. A loaded machine must not do it as well.
DAEMON_PATIENCE = 60


@dataclass
class Summary:
    fights: int = 0
    steps: int = 0
    fired: Counter = field(default_factory=Counter)
    mismatches: list[str] = field(default_factory=list)

    def add(self, seed, result):
        self.fights += 1
        self.steps += result.steps
        self.fired.update((fault.kind, fault.point) for fault in result.fired)
        if result.mismatch:
            self.mismatches.append("\n  ".join([f"Mismatch with seed {seed}", *result.mismatch]))

    def __str__(self):
        rows = [["", *KINDS, "all"]]
        for name, points in [*((point, [point]) for point in POINTS), ("all", POINTS)]:
            counts = [sum(self.fired[kind, point] for point in points) for kind in KINDS]
            rows.append([name, *(each or "." for each in counts), sum(counts)])
        table = [f"{name:<16}" + "".join(f"{cell:>11}" for cell in cells) for name, *cells in rows]
        totals = (
            f"{self.fired.total()} faults in {self.steps} steps of {self.fights} fights: "
            f"{len(self.mismatches)} mismatches"
        )
        return "\n".join([*table, *self.mismatches, totals])


async def soak(
    browser, folder, faults, seed, jobs=1, most_each=STEPS, report=lambda _: None, module=None
):
    """Fights take the seeds from `seed` upwards. Each job has a daemon of its own.

    `module` is the standalone module's folder, if its host is to have the faults.
    """
    summary, seeds, unclaimed = Summary(), count(seed), faults

    async def work(job):
        nonlocal unclaimed
        daemon = DaemonProcess(folder / f"daemon-{job}", DAEMON_PATIENCE, "error")
        while unclaimed > 0:
            most, seed = min(most_each, unclaimed), next(seeds)
            unclaimed -= most
            try:
                async with (
                    rigged(module, folder / f"rig-{job}") if module else nullcontext() as rig
                ):
                    result = await random_fight(browser, await daemon.start(), seed, most, rig)
            except Exception as error:
                # One fight's breakdown fails the run, but mustn't lose the rest of it.
                result = Result(mismatch=[repr(error)])
            finally:
                await daemon.kill()
            # A fight that diverges before any fault must not be replaced for ever.
            unclaimed += most - max(1, len(result.fired))
            summary.add(seed, result)
            verdict = summary.mismatches[-1] if result.mismatch else "the same"
            report(f"seed {seed}, {summary.fired.total()} faults so far: {verdict}")

    await asyncio.gather(*map(work, range(jobs)))
    return summary
