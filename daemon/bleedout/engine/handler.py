"""Sends each kind of event its own way, and turns what it came to into a reply."""

from dataclasses import replace

from bleedout.engine import events, questions, undo
from bleedout.engine.draft import UPKEEP, Draft
from bleedout.engine.pending import pending_after
from bleedout.engine.permissions import allow
from bleedout.engine.play import play
from bleedout.engine.protocol import Held, Refused, Resolved
from bleedout.engine.records import Record, Stage
from bleedout.engine.results import record_of
from bleedout.model.questions import Refusal


def handle(draft: Draft) -> tuple[Resolved | Refused | Held, Record | None]:
    request = draft.request
    try:
        _route(draft, request.event)
    except Refusal as refusal:
        attempts = draft.past.attempts(draft.world, request.uuid, request.event.id)
        repeated = any(stage > Stage.HELD for stage, _ in attempts)
        return Refused(ref=request.ref, reason=refusal.reason, repeated=repeated), None
    record = record_of(draft)
    kills = draft.moment.figure.condition == "dead" and draft.before.figure.condition != "dead"
    if request.mode == "rehearse" or (request.mode == "backlog" and kills):
        asks, halted_at = draft.question is not None, draft.moment.halted_at
        pending = pending_after(request.pending, Stage.HELD, record)
        return Held(ref=request.ref, halted_at=halted_at, asks=asks, pending=pending), record
    pending = pending_after(request.pending, Stage.ANSWERED, record)
    return Resolved(ref=request.ref, result=record.result, pending=pending), record


def _route(draft: Draft, event: events.Event) -> None:
    if draft.ruleset is None and not isinstance(event, UPKEEP):
        raise Refusal("refused.notCovered")
    match event:
        case events.Refresh() | events.Mend():
            _refresh(draft)
        case events.Answer():
            questions.answer(draft, event)
        case events.Withdraw():
            questions.withdraw(draft, event)
        case events.Lapse():
            questions.lapse(draft, event)
        case events.Undo():
            undo.undo(draft, event)
        case events.Correct() if event.values.get("roll") is True:
            undo.change_roll(draft, event)
        case events.Correct():
            undo.correct(draft, event)
        case events.Act():
            allow(draft, event)
            (undo.replay_fall if draft.action(event).replays else play)(draft, event)
        case _:
            questions.resume(draft, event)
            play(draft, event)


def _refresh(draft: Draft) -> None:
    if isinstance(draft.request.event, events.Mend):
        if draft.state is None:
            raise Refusal("refused.cannotMend")
        draft.note("mended")
    if draft.ongoing:
        questions.reword(draft)
        draft.before = replace(draft.before, figure=draft.ongoing.figure)
    # A card under the old rules would offer buttons that the new ones lack.
    elif draft.state and draft.ruleset and draft.moment.figure.condition == "dying":
        draft.note("takenOver")
