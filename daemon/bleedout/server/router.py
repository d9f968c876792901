"""Takes each of a tab's messages to the engine, the journal or the election, and replies."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import structlog

from bleedout.engine import protocol
from bleedout.engine.messages import ForEngine, Incoming, Outgoing, read_message, ref_of
from bleedout.engine.protocol import Error, Problem
from bleedout.server.errors import UserError, explain
from bleedout.server.tab import Tab
from bleedout.server.worlds import Worlds
from bleedout.storage.journal import Journal

log = structlog.get_logger()

# A tab uses one at a time, and they are made only as they are needed.
MOST_THREADS = 64
# Reading a frame longer than this may take long enough for other worlds to notice.
LONG_FRAME = 20_000

T = TypeVar("T")
A = TypeVar("A")


class Router:
    def __init__(self, journal: Journal, worlds: Worlds, check_folder: Callable[[], None]) -> None:
        self._journal, self._worlds, self._check_folder = journal, worlds, check_folder
        self.tabs: set[Tab] = set()
        self._threads = ThreadPoolExecutor(MOST_THREADS)

    def close(self) -> None:
        self._threads.shutdown()

    async def receive(self, tab: Tab, frame: str | bytes) -> None:
        try:
            self._check_folder()
            await self._route(tab, await self._read(tab, frame))
        except Exception as error:
            reply = error_reply(error, await self._in_thread(tab, ref_of, frame))
            log.warning("message refused", code=reply.code, cause=reply.message)
            await tab.send(reply)

    async def _read(self, tab: Tab, frame: str | bytes) -> Incoming:
        if len(frame) > LONG_FRAME:
            return await self._in_thread(tab, read_message, frame)
        return read_message(frame)

    async def _route(self, tab: Tab, message: Incoming) -> None:
        match message:
            case protocol.Request():
                self._worlds.led_by(tab)
                reply = await self._ask_engine(tab, message)
                log.info(message.event.kind, figure=message.sheet.name, **_outcome(message, reply))
            case protocol.SetRules():
                address = tab.world_address
                await self._ask_engine(tab, message)
                await self._worlds.join(address, tab)
            case protocol.Done():
                self._journal.mark_done(tab.world_address, message.revision)
            case protocol.Pong():
                tab.answered = True
            case protocol.Roster():
                self._worlds.led_by(tab).down = message.down
            case protocol.AskStatus():
                await tab.send(protocol.Status(ref=message.ref, worlds=self._worlds.statuses()))
            case _:
                await self._ask_engine(tab, message)

    async def _ask_engine(self, tab: Tab, message: ForEngine) -> Outgoing:
        # A thread costs as much as the event itself, and a tab that is alone holds up no other.
        if isinstance(message, protocol.Request) and len(self.tabs) == 1:
            answer = tab.engine.receive(message)
        else:
            answer = await self._in_thread(tab, tab.engine.receive, message)
        if answer.record:
            # Another tab may have taken the lead while the engine worked.
            self._journal.store(self._worlds.led_by(tab).address, answer.record, answer.stage)
        await tab.send(answer.reply)
        return answer.reply

    async def _in_thread(self, tab: Tab, work: Callable[[A], T], argument: A) -> T:
        """Odds can take seconds to work out, and other worlds must not wait for them."""
        tab.waiting_for_engine = True
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work, argument)
        finally:
            tab.waiting_for_engine = False


def error_reply(error: Exception, ref: int | None) -> Error:
    if isinstance(error, Problem):
        return Error(ref=ref, code=error.code, message=str(error))
    if isinstance(error, UserError | OSError):
        # The data folder is at fault. This code makes the module wait, and then try again.
        cause = explain(error) if isinstance(error, OSError) else str(error)
        return Error(ref=ref, code="journal", message=cause)
    log.error("unexpected fault", exc_info=error)
    cause = f"The daemon met an unexpected {type(error).__name__}."
    return Error(ref=ref, code="internal", message=cause)


def _outcome(request: protocol.Request, reply: Outgoing) -> dict[str, object]:
    if isinstance(reply, protocol.Resolved):
        figure = reply.result.state.figure
        return {"hp": figure.hp, "condition": figure.condition}
    if isinstance(reply, protocol.Refused):
        return {"refused": reply.reason.key}
    return {"held": request.mode}
