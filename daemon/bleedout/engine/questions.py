"""Answering and closing the question that an event is waiting on."""

from contextlib import suppress
from copy import copy

from bleedout.engine import events
from bleedout.engine.draft import Draft
from bleedout.engine.permissions import must_be
from bleedout.engine.play import play
from bleedout.engine.protocol import TakenBack
from bleedout.engine.records import Stage
from bleedout.engine.state import OpenQuestion
from bleedout.rules.cards import Line, Text, text
from bleedout.rules.dice import Source
from bleedout.rules.questions import BadAnswer, Refusal


def resume(draft: Draft, event: events.Play) -> None:
    """While a question is open, only the event that asked it may be played, or the GM's waiver."""
    asked = draft.question
    if asked is None or draft.request.mode == "waive":
        return
    if asked.event.id != event.id:
        raise Refusal("refused.question")
    draft.answers = asked.answers


def answer(draft: Draft, click: events.Answer) -> None:
    asked = _open_question(draft, click)
    must_be(asked.question.to, click)
    given = {b.name: b.read(click.values.get(b.name)) for b in asked.question.blanks}
    draft.answers = {**asked.answers, **given}
    try:
        _check_against_journal(draft, asked, click)
        play(draft, asked.event)
    except BadAnswer:
        raise
    except Refusal as refusal:
        draft.dropped = refusal.reason
        _close(draft, asked, refusal.reason)


def withdraw(draft: Draft, click: events.Withdraw) -> None:
    must_be("gm", click)
    asked = _open_question(draft, click)
    # A turn that is taken back is skipped, or it would only ask again.
    if isinstance(asked.event, events.OwnTurn):
        draft.had_turn = True
    elif isinstance(asked.event, events.EndTurn):
        draft.turn, draft.had_turn = draft.turn + 1, False
    _close(draft, asked, text("withdrawn"))
    draft.settles, draft.restore = asked.event.id, getattr(asked.event, "restore", {})
    if isinstance(asked.event, events.Wound):
        draft.taken_back = TakenBack(asked.event.id)


def lapse(draft: Draft) -> None:
    asked = draft.question
    if not (asked and asked.question.to == "helper"):
        raise Refusal("refused.answered")
    _close(draft, asked, text("lapsed"))


def reword(draft: Draft) -> None:
    """Bring an open question's target and odds up to date. A helper's sheet isn't to hand."""
    asked = draft.question
    if asked is None or asked.helper:
        return
    trial = copy(draft)
    # Nothing of the trial is kept but words, so its dice needn't be real.
    trial.answers, trial.roller = asked.answers, lambda sides: 1
    with suppress(Refusal):
        play(trial, asked.event)
    if trial.question and trial.question.is_same_as(asked):
        draft.question = trial.question


def _open_question(draft: Draft, click: events.Click) -> OpenQuestion:
    ongoing = draft.ongoing
    if not (ongoing and ongoing.question and click.revision == ongoing.card):
        raise Refusal("refused.answered")
    return ongoing.question


def _check_against_journal(draft: Draft, asked: OpenQuestion, click: events.Answer) -> None:
    """A player can write a question into their own flags, so only the journal vouches for one.

    The GM may still answer about a blow or a turn when the journal is lost, since those can
    neither speak for the GM nor spend a helper's dose.
    """
    helper = draft.request.helper
    harmless = not (isinstance(asked.event, events.Act) or asked.helper or helper)
    if harmless and click.by.gm:
        return
    if (helper and helper.uuid != asked.helper) or not _still_open(draft, asked):
        raise Refusal("refused.unknownQuestion")


def _still_open(draft: Draft, asked: OpenQuestion) -> bool:
    """Whether the engine asked this, and no answer to it has been carried out since."""
    for stage, record in draft.past.attempts(draft.world, draft.request.uuid, asked.event.id):
        journalled = record.result.state.question
        if record.played == asked.event and journalled and journalled.is_same_as(asked):
            return True
        if stage == Stage.DONE:
            break
    return False


def _close(draft: Draft, asked: OpenQuestion, reason: Text) -> None:
    # The dice are carried along, in case this is lost and the event is played after all.
    draft.source = Source(draft.roller, draft.dice_of(asked.event))
    draft.start_from(draft.before.figure)
    draft.played, draft.question = asked.event, None
    draft.moment.lines.append(Line(text=reason))
