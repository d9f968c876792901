"""The faults, and how each is made to strike at its point."""

import asyncio
from collections import Counter
from dataclasses import dataclass

from . import points
from .room import FAILED, until

ANYWHERE = ("kill", "cut", "reload", "close", "active GM")
# Each of these holds something of the old leader's, which lands after a new one has moved on.
LATE = ("late write", "deposed")
AT_A_WRITE = (*ANYWHERE, "fail", *LATE)
# The daemon is killed, and stays away for all of a long step.
AWAY = "away"
# The browser fails to store the next entry of its journal.
STORAGE = "storage"
KINDS = (*AT_A_WRITE, AWAY, STORAGE)


def kinds_at(point, standalone):
    if standalone and point in (points.SENT, points.DONE):
        # It has only these two points, and would else be rare.
        return (*ANYWHERE, *[STORAGE] * 4)
    if point in points.BEFORE_WRITES:
        return AT_A_WRITE
    return (*ANYWHERE, "deposed") if point == points.JOURNALED else ANYWHERE


@dataclass(frozen=True)
class Fault:
    kind: str
    point: str
    # Which time in its step that the point is reached.
    nth: int = 1
    # What was held lands this many steps later: at this point, or else once the step is over.
    lands_after: int = 0
    lands_at: str | None = None


@dataclass
class Held:
    fault: Fault
    steps_left: int
    release: asyncio.Event
    landed: asyncio.Event
    stranded: dict


class Saboteur:
    def __init__(self):
        self.room = None
        self.trace = []
        self.fired = []
        self.held = None
        self._armed = None
        self._seen = Counter()
        self._striking = set()
        self._repairs = []

    def watch(self, room):
        self.room = room
        room.table.intercept(lambda write: self._at_write("before", write))
        room.table.after_write(lambda write: self._at_write("after", write))

    async def begin_step(self, fault):
        self.trace, self._seen = [], Counter()
        if self.held:
            self.held.steps_left -= 1
        self._armed = fault
        if fault and fault.kind == AWAY:
            await self._strike(fault, None)

    def disarm(self):
        self._armed = None

    @property
    def busy(self):
        return bool(self._striking or self._repairs)

    async def recover(self):
        """Wait for a fault to finish, then restart or reopen whatever it took away."""
        while self.busy:
            if self._striking:
                await self._striking.copy().pop()
                await asyncio.sleep(0)
            else:
                await self._repairs.pop()()

    async def _at_write(self, side, write):
        kind, seat = points.kind_of(write), self.room.seat_of(write.tab)
        if kind == "entry" and side == "after":
            await self._pass(points.ENTRY, self.room.proxy.leader)
        elif kind in points.MODULE_WRITES:
            fault = await self._pass(f"{side} {kind}", seat)
            # A tab that goes just before a write never sends it.
            if fault and side == "before" and fault.kind in ("fail", "reload", "close"):
                raise OSError(FAILED)

    async def reach(self, point, seat):
        """A point between tab and daemon. Nothing passes while a fault is striking."""
        if self._striking:
            await asyncio.wait(self._striking)
        await self._pass(point, seat)

    async def _pass(self, point, seat):
        if seat not in self.room.gms:
            return None
        self.trace.append(point)
        self._seen[point] += 1
        if self.held and not self.held.steps_left and self.held.fault.lands_at == point:
            await self._run(self.land())
        fault = self._armed
        if not fault or (fault.point, fault.nth) != (point, self._seen[point]):
            return None
        self._armed = None
        if fault.kind not in LATE:
            await self._run(self._strike(fault, seat))
        elif not self.held:
            await self._hold(fault, seat)
        return fault

    async def _run(self, work):
        """In a task of its own, since the fault may well end the task that met it."""
        task = asyncio.create_task(work)
        self._striking.add(task)
        task.add_done_callback(lambda _: task.exception() or self._striking.remove(task))
        await asyncio.shield(task)

    async def _strike(self, fault, seat):
        room = self.room
        # Dice thrown but never journaled would be gone from the script.
        await until(lambda: not any(x.thinking for x in room.proxy.links), "an answer")
        match fault.kind:
            case "kill" | "away":
                if restart := await (room.kill_all() if fault.kind == AWAY else room.kill(seat)):
                    self._repairs.append(restart)
            case "storage":
                await room.fail_storage(seat)
            case "cut":
                for link in room.proxy.links_of(seat):
                    link.cut()
            case "reload" | "late write":
                await self._reload(seat)
            case "close":
                user = room.gms[seat].user
                await room.close_gm(seat)
                self._repairs.append(lambda: room.join_gm(user))
            case "active GM":
                await self._change_active_gm()
            case "deposed":
                await self._depose(seat)
        self.fired.append(fault)

    async def _reload(self, seat):
        tab = self.room.gms.pop(seat)
        await tab.reload()
        self.room.gms[seat] = tab

    async def _change_active_gm(self):
        """The co-GM outranks the GM whenever they are there."""
        room = self.room
        seat = next((seat for seat, tab in room.gms.items() if tab.user == "Co-GM"), None)
        if seat is None:
            await room.toggle_visitor()
        else:
            await room.close_gm(seat)
        if not room.gms:
            self._repairs.append(lambda: room.join_gm("GM"))

    async def _depose(self, seat):
        """The lead goes to another tab, and this one carries on unaware."""
        room = self.room
        self.held.stranded[seat] = room.gms.pop(seat)
        room.proxy.barred.add(seat)
        for link in room.proxy.links_of(seat):
            room.proxy.strand(link)
        await room.isolate(self.held.stranded[seat], True)
        if not room.gms:
            await room.join_gm("GM")

    async def _hold(self, fault, seat):
        held = self.held = Held(fault, fault.lands_after, asyncio.Event(), asyncio.Event(), {})
        try:
            await self._run(self._strike(fault, seat))
            await held.release.wait()
        finally:
            held.landed.set()

    async def land(self):
        held, self.held, room = self.held, None, self.room
        if held is None:
            return
        held.release.set()
        await held.landed.wait()
        await room.table.settled(ignore_held=True)
        for seat, tab in held.stranded.items():
            self._repairs.append(lambda seat=seat, tab=tab: self._readmit(seat, tab))

    async def _readmit(self, seat, tab):
        room = self.room
        await room.table.settled(ignore_held=True)
        for link in room.proxy.links_of(seat):
            link.cut()
        await room.isolate(tab, False)
        room.proxy.barred.remove(seat)
        room.gms[seat] = tab
        if len(room.gms) > 2:
            await room.close_gm(seat)
