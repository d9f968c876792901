"""Plays steps as people would: they repeat what didn't take, and always choose to resolve."""

import asyncio
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Error as PageError

from tests.standalone.rig import Rig
from tests.standin import Table

from .acts import SEND, WRITES, plain_answer
from .faults import Saboteur
from .outcome import catching_up, left_behind, outcome, turn_of
from .points import kind_of
from .room import PATIENCE, Dice, Room, until
from .standalone import BrowserRoom

MOST_TRIES = 5


@asynccontextmanager
async def seated(browser, daemon, setting):
    """A driver at a new table, with everyone in their seats. `daemon` may be a `Rig`."""
    opener, kind = (
        (daemon.open_table, BrowserRoom) if isinstance(daemon, Rig) else (Table.open, Room)
    )
    table = await opener(browser, **setting.table_options)
    setting.furnish(table)
    saboteur, dice = Saboteur(), Dice(daemon)
    room = kind(table, daemon, saboteur.reach, dice)
    saboteur.watch(room)
    await room.proxy.start()
    try:
        await room.open(setting.gms)
        driver = Driver(room, saboteur, dice)
        await driver.settle()
        yield driver
    finally:
        await room.close()


class Driver:
    def __init__(self, room, saboteur, dice):
        self.room, self.saboteur, self.world = room, saboteur, room.table.world
        self._dice = dice

    async def play(self, step, fault=None, last=False):
        """Returns the outcome so far."""
        saboteur = self.saboteur
        self._dice.script(step.dice)
        await saboteur.begin_step(fault)
        for act in step.acts:
            await (self._write(act) if act.kind in WRITES else self._click(act))
        await self.settle(answering=step.long)
        saboteur.disarm()
        if saboteur.held and (last or saboteur.held.steps_left <= 0):
            await saboteur.land()
            await self.settle()
        errors = [*self.room.take_errors(), *left_behind(self.world)]
        return outcome(self.world, self._dice.thrown()) | {"errors": errors}

    async def settle(self, answering=False):
        for _ in range(MOST_TRIES * 20):
            await self._quiet()
            if answering and (answer := plain_answer(self.world)):
                await self._send("gm", answer.click(self.world))
                continue
            if not (cards := catching_up(self.world)):
                return
            verdict = {"kind": "verdict", "choice": "resolve", **cards[-1]}
            await self._send("gm", verdict)
        raise TimeoutError("A catching-up card won't go away")

    async def _quiet(self):
        now = asyncio.get_running_loop().time
        began = now()
        while now() < began + PATIENCE:
            await self.saboteur.recover()
            fired = len(self.saboteur.fired)
            # A fault may take a tab away in mid-question.
            with suppress(PageError):
                quiet = await self.room.is_quiet()
                if quiet and not self.saboteur.busy and fired == len(self.saboteur.fired):
                    return
            # Asking often would take the time that Python needs to start.
            await asyncio.sleep(min(0.01 + (now() - began) / 10, 0.25))
        raise TimeoutError(f"The table wasn't quiet after {PATIENCE} s")

    async def _begin(self, by, js, arg):
        """Start something in a tab. Its promise may never settle, so it isn't awaited."""
        if by == "gm" and not self.room.gms:
            await self.saboteur.recover()
        tab = self.room.player if by == "player" else self.room.gms[min(self.room.gms)]
        doing = asyncio.create_task(tab.eval(js, arg))
        doing.add_done_callback(lambda _: doing.cancelled() or doing.exception())
        return doing

    async def _write(self, act):
        kind, js = WRITES[act.kind]
        writes, since, turn = (
            self.room.table.writes,
            len(self.room.table.writes),
            turn_of(self.world),
        )

        def took():
            if kind == "turn":
                return turn_of(self.world) > turn
            return any(kind_of(write) == kind and not write.error for write in writes[since:])

        for _ in range(MOST_TRIES):
            doing = await self._begin(act.by, f"async (a) => void await ({js})(a)", act.given)
            await self._until_done_or_struck(doing)
            if not took():
                await self._quiet()
            if took():
                # Everyone sees one act before the next is made.
                await self.room.table.settled(ignore_held=True)
                return
        raise TimeoutError(f"{act} never took: {doing}")

    async def _click(self, act):
        """The very same click is sent again, even if it has been carried out meanwhile."""
        click = act.click(self.world)
        for _ in range(MOST_TRIES):
            fired = len(self.saboteur.fired)
            reply = await self._send(act.by, click)
            await self.settle()
            if reply and (reply["ok"] or fired == len(self.saboteur.fired)):
                return
        raise TimeoutError(f"{act} was never answered")

    async def _send(self, by, click):
        doing = await self._begin(by, SEND, click)
        await self._until_done_or_struck(doing)
        if not doing.done():
            await self._quiet()
        return doing.result() if doing.done() and not doing.exception() else None

    async def _until_done_or_struck(self, doing):
        fired = len(self.saboteur.fired)
        await until(lambda: doing.done() or len(self.saboteur.fired) > fired, "a tab to act")
