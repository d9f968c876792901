"""The dice and questions of events that aren't over, which must outlast a change of host.

The module keeps them as text in a world setting, which no player can write, and sends a figure's
with each of its events.
"""

from collections.abc import Iterable, Iterator

from pydantic import model_validator

from bleedout.engine.migrations import migrated_attempt
from bleedout.engine.records import Record, Stage
from bleedout.engine.state import OpenQuestion
from bleedout.model.cards import Roll
from bleedout.model.data import Frozen, from_json, to_json

# For one figure. An override or a correction can go ahead of an event that is still held.
MOST_PENDING = 4


class Attempt(Frozen):
    """What must stand when an event is played again. This is a stored format."""

    event: str
    count: int
    stage: Stage
    dice: tuple[Roll, ...]
    question: OpenQuestion | None

    _migrated = model_validator(mode="before")(migrated_attempt)


def attempts(
    event: str, journalled: Iterable[tuple[Stage, Record]], pending: str | None
) -> Iterator[Attempt]:
    """Newest first, whichever host each was made on."""
    kept = next((each for each in _read(pending) if each.event == event), None)
    for attempt in (_attempt(*each) for each in journalled):
        if kept and (kept.count, kept.stage) >= (attempt.count, attempt.stage):
            yield kept
            kept = None
        yield attempt
    if kept:
        yield kept


def pending_after(pending: str | None, stage: Stage, record: Record) -> str | None:
    attempt = _attempt(stage, record)
    # A rehearsal's dice are shown to no one until the event is played.
    if record.mode == "rehearse":
        return pending
    kept = [each for each in _read(pending) if each.event != attempt.event]
    if attempt.question or (stage == Stage.HELD and attempt.dice):
        kept.append(attempt)
    return to_json(kept[-MOST_PENDING:]).decode() if kept else None


def _attempt(stage: Stage, record: Record) -> Attempt:
    state = record.result.state
    # A question that was only carried along came from the actor, where a player can write one.
    asked = state.question if state.question and state.question.event == record.played else None
    return Attempt(record.played.id, state.count, stage, record.dice + record.spare_dice, asked)


def _read(pending: str | None) -> list[Attempt]:
    """Damaged text counts as missing."""
    try:
        return from_json(list[Attempt], pending) if pending else []
    except ValueError:
        return []
