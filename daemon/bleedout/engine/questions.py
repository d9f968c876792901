"""Answering and closing the question that an event is waiting on."""

from bleedout.engine import events
from bleedout.engine.draft import Draft
from bleedout.engine.permissions import must_be
from bleedout.engine.play import play
from bleedout.engine.records import Stage
from bleedout.engine.state import OpenQuestion
from bleedout.rules.cards import Line, Text, text
from bleedout.rules.dice import Source
from bleedout.rules.questions import BadAnswer, Refusal


def resume(draft: Draft, event: events.Play) -> None:
    """While a question is open, only the event that asked it may be played."""
    if asked := draft.question:
        if asked.event.id != event.id:
            raise Refusal("refused.question")
        draft.answers = asked.answers


def answer(draft: Draft, click: events.Answer) -> None:
    asked = _open_question(draft, click)
    must_be(asked.question.to, click)
    given = {b.name: b.read(click.values.get(b.name)) for b in asked.question.blanks}
    draft.answers = {**asked.answers, **given}
    draft.go_ahead()
    if isinstance(asked.event, events.EndTurn):
        draft.turn = asked.event.turn
    try:
        _check_against_journal(draft, asked)
        play(draft, asked.event)
    except BadAnswer:
        raise
    except Refusal as refusal:
        _drop(draft, asked, refusal.reason)
    if not draft.question:
        draft.go_ahead()


def withdraw(draft: Draft, click: events.Withdraw) -> None:
    must_be("gm", click)
    asked = _open_question(draft, click)
    draft.go_ahead()
    _drop(draft, asked, text("withdrawn"))
    draft.restore = getattr(asked.event, "restore", {})


def _open_question(draft: Draft, click: events.Click) -> OpenQuestion:
    ongoing = draft.ongoing
    if not (ongoing and ongoing.question and click.revision == ongoing.card):
        raise Refusal("refused.answered")
    return ongoing.question


def _check_against_journal(draft: Draft, asked: OpenQuestion) -> None:
    """A player can edit their own flags, so a question there can't commit someone else."""
    helper = draft.request.helper
    if asked.helper is None and helper is None:
        return
    if (helper and helper.uuid != asked.helper) or not _still_open(draft, asked):
        raise Refusal("refused.unknownQuestion")


def _still_open(draft: Draft, asked: OpenQuestion) -> bool:
    """Whether the engine asked this, and no answer to it has been carried out since."""
    for stage, record in draft.past.attempts(draft.world, draft.request.uuid, asked.event.id):
        if record.played == asked.event and record.result.state.question == asked:
            return True
        if stage == Stage.DONE:
            break
    return False


def _drop(draft: Draft, asked: OpenQuestion, reason: Text) -> None:
    # The dice are carried along, in case this is lost and the event is played after all.
    draft.source = Source(draft.roller, draft.dice_of(asked.event))
    draft.start_from(draft.before.figure)
    draft.played, draft.settles = asked.event, asked.event.id
    draft.moment.lines.append(Line(text=reason))
