"""The engine's host in a browser's worker. The page keeps its journal, as a list of entries."""

import traceback
from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import Literal

from bleedout import VERSION
from bleedout.engine import protocol
from bleedout.engine.dispatch import Engine
from bleedout.engine.messages import Incoming, Outgoing, read_message, ref_of
from bleedout.engine.protocol import Error, Problem
from bleedout.engine.records import Record, Stage
from bleedout.engine.world_rules import ruleset_infos
from bleedout.model.data import Frozen, from_json, to_json
from bleedout.model.dice import random_roller
from bleedout.storage.journal import Journal
from bleedout.storage.shipped import shipped

roller = random_roller(Random())


class Entry(Frozen):
    """An event's record, or the revision of one that is now done. This is a stored format."""

    format: Literal[1]
    stage: Stage
    record: Record | None = None
    revision: str | None = None


class Host:
    """Serves one link. Everything goes in and out as JSON text."""

    def __init__(self, world: str) -> None:
        self._world, self._journal = world, Journal()
        self._engine = Engine(world, self._journal, shipped, roller)

    def welcome(self, browser: str) -> str:
        infos = ruleset_infos()
        return _text(protocol.Welcome(version=VERSION, daemon=browser, rulesets=infos, notices=()))

    def lead(self, entries: Iterable[str]) -> str:
        """`entries` are all that the page has kept, oldest first."""
        for entry in entries:
            self.remember(entry)
        last = self._journal.unfinished(self._world)
        others = self._journal.also_unfinished(self._world)
        return _text(protocol.Lead(unfinished=last, also_unfinished=others))

    def receive(self, frame: str) -> tuple[str | None, str | None]:
        """The reply, and an entry that the page must store, and `remember`, before using it."""
        try:
            reply, entry = self._answer(read_message(frame))
        except Problem as problem:
            reply, entry = Error(ref=ref_of(frame), code=problem.code, message=str(problem)), None
        except Exception as error:
            traceback.print_exc()
            cause = f"The engine met an unexpected {type(error).__name__}."
            reply, entry = Error(ref=ref_of(frame), code="internal", message=cause), None
        return _text(reply) if reply else None, _text(entry) if entry else None

    def remember(self, stored: str) -> None:
        """A damaged entry counts as missing."""
        with suppress(ValueError):
            entry = from_json(Entry, stored)
            if entry.record:
                self._journal.store(self._world, entry.record, entry.stage)
            elif entry.revision:
                self._journal.mark_done(self._world, entry.revision)

    def _answer(self, message: Incoming) -> tuple[Outgoing | None, Entry | None]:
        match message:
            case protocol.Done():
                return None, Entry(1, Stage.DONE, revision=message.revision)
            case protocol.AskStatus():
                # A leader asks only to learn that it is still answered.
                return protocol.Status(ref=message.ref, worlds=()), None
            case protocol.Pong() | protocol.Roster():
                # These are for the daemon's election and its command line.
                return None, None
            case _:
                answer = self._engine.receive(message)
                entry = Entry(1, answer.stage, answer.record) if answer.record else None
                return answer.reply, entry


def _text(message: Outgoing | Entry) -> str:
    return to_json(message).decode()
