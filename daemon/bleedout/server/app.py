"""The websocket server."""

import asyncio
import ssl
from contextlib import suppress
from random import Random

import structlog
from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from bleedout import VERSION
from bleedout.engine import protocol
from bleedout.engine.dispatch import Engine
from bleedout.engine.messages import Incoming, Outgoing, read_message, ref_of
from bleedout.engine.protocol import Error, Problem
from bleedout.engine.world_rules import rulebooks
from bleedout.rules.dice import Roller, random_roller
from bleedout.server.auth import SECONDS_TO_KNOCK, Door
from bleedout.server.election import Election, Tab
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.journal import Journal
from bleedout.storage.recovery import FAULTS, JournalKeeper
from bleedout.storage.shipped import shipped

log = structlog.get_logger()


class Daemon:
    def __init__(
        self, folder: DataFolder, roller: Roller | None = None, patience: float = 8.0
    ) -> None:
        """`patience` is the seconds that a leader has to answer while another tab waits."""
        self._roller = roller or random_roller(Random())
        self._patience = patience
        self._id = folder.daemon_id()
        self._door = Door(folder)
        self._tabs: set[Tab] = set()
        self._lines: dict[str, Election] = {}
        self._keeper = JournalKeeper(folder.journal)

    @property
    def journal(self) -> Journal:
        return self._keeper.journal()

    def listen(self, host: str, port: int, tls: ssl.SSLContext | None = None) -> Server:
        return serve(
            self._converse,
            host,
            port,
            ssl=tls,
            compression=None,
            max_size=protocol.MAX_MESSAGE_BYTES,
            max_queue=4,
            create_connection=self._door.connection_type(),
            open_timeout=SECONDS_TO_KNOCK,
            close_timeout=1,
            server_header=f"Bleedout/{VERSION}",
        )

    def close(self) -> None:
        self._keeper.close()

    async def _converse(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            try:
                hello = await self._door.admit(connection)
            except Problem as problem:
                log.warning("turned away", cause=problem.code)
                refusal = Error(ref=None, code=problem.code, message=str(problem))
                await connection.send(refusal.model_dump_json())
                await connection.close(CloseCode.POLICY_VIOLATION)
                return
            address = hello.world.address if hello.world else ""
            engine = Engine(address, self.journal, shipped, self._roller)
            await self._serve(Tab(connection, hello, engine))

    async def _serve(self, tab: Tab) -> None:
        world = tab.hello.world
        structlog.contextvars.bind_contextvars(world=world.id if world else None)
        # Whoever has just come in holds the present token, so any other has been replaced.
        for other in self._tabs:
            if other.hello.token != tab.hello.token:
                other.connection.transport.abort()
        self._tabs.add(tab)
        try:
            await tab.send(
                protocol.Welcome(
                    protocol=tab.hello.protocol,
                    version=VERSION,
                    daemon=self._id,
                    rulebooks=rulebooks(tab.hello.protocol),
                    notices=self._keeper.notices,
                )
            )
            async for frame in tab.connection:
                await self._receive(tab, frame)
        finally:
            self._tabs.discard(tab)
            if world and (line := self._lines.get(world.address)):
                await line.leave(tab)
                if not line.tabs and self._lines.get(world.address) is line:
                    del self._lines[world.address]

    async def _receive(self, tab: Tab, frame: str | bytes) -> None:
        try:
            message = read_message(frame)
            reply = await self._reply(tab, message)
        except Exception as error:
            problem = self._explain(error)
            log.warning("message refused", code=problem.code, cause=str(problem))
            await tab.send(Error(ref=ref_of(frame), code=problem.code, message=str(problem)))
            return
        if reply:
            await tab.send(reply)
        if isinstance(message, protocol.SetRules):
            await self._line(tab).join(tab)
        elif isinstance(message, protocol.Request):
            log.info(message.event.kind, **facts_of(tab, message, reply))

    async def _reply(self, tab: Tab, message: Incoming) -> Outgoing | None:
        match message:
            case protocol.Request():
                address = self._led_by(tab).address
                tab.engine.past = journal = self.journal
                answer = tab.engine.receive(message)
                if answer.record:
                    journal.store(address, answer.record, answer.stage)
                return answer.reply
            case protocol.Done():
                self._mark_done(self._line(tab).address, message.revision)
            case protocol.Pong():
                tab.answered = True
            case protocol.Roster():
                self._led_by(tab).down = message.down
            case protocol.AskStatus():
                worlds = (world_status(line) for line in self._lines.values())
                return protocol.Status(ref=message.ref, worlds=tuple(filter(None, worlds)))
            case _:
                if isinstance(message, protocol.SetRules):
                    self._line(tab)
                # These may take a moment, and other worlds mustn't wait for them.
                return (await asyncio.to_thread(tab.engine.receive, message)).reply
        return None

    def _line(self, tab: Tab) -> Election:
        if tab.hello.world is None:
            raise Problem("malformed", "This connection's hello named no world.")
        address = tab.hello.world.address
        if address not in self._lines:
            self._lines[address] = Election(address, lambda: self._lead(address), self._patience)
        return self._lines[address]

    def _led_by(self, tab: Tab) -> Election:
        line = self._line(tab)
        if not line.leads(tab):
            raise Problem("not_leader", "Only the leading tab may send that.")
        return line

    def _mark_done(self, address: str, revision: str) -> None:
        try:
            self.journal.mark_done(address, revision)
        except FAULTS as error:
            log.warning("not marked as done", world=address, cause=str(self._explain(error)))

    def _lead(self, address: str) -> protocol.Lead:
        try:
            return protocol.Lead(unfinished=self.journal.unfinished(address))
        except FAULTS as error:
            self._explain(error)
            return protocol.Lead(unfinished=None)

    def _explain(self, error: Exception) -> Problem:
        if isinstance(error, Problem):
            return error
        if isinstance(error, FAULTS):
            return self._keeper.explain(error)
        log.exception("unexpected fault")
        return Problem("internal", f"The daemon met an unexpected {type(error).__name__}.")


def world_status(line: Election) -> protocol.WorldStatus | None:
    leader = line.tabs[0] if line.tabs else None
    if not (leader and leader.hello.world and leader.engine.rules):
        return None
    world, ruleset = leader.hello.world, leader.engine.rules.ruleset
    return protocol.WorldStatus(
        id=world.id,
        title=world.title,
        system=world.system,
        module=leader.hello.version,
        ruleset=ruleset.id if ruleset else None,
        tabs=len(line.tabs),
        down=line.down,
    )


def facts_of(tab: Tab, request: protocol.Request, reply: Outgoing | None) -> dict[str, object]:
    world = tab.hello.world
    facts: dict[str, object] = {"world": world and world.id, "figure": request.sheet.name}
    if isinstance(reply, protocol.Resolved):
        figure = reply.result.state.figure
        facts |= {"hp": figure.hp, "condition": figure.condition}
    elif isinstance(reply, protocol.Refused):
        facts["refused"] = reply.reason.key
    else:
        facts["held"] = request.mode
    return facts
