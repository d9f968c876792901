"""Answering and closing the question that an event is waiting on."""

from contextlib import suppress
from copy import copy
from dataclasses import replace

from bleedout.engine import events
from bleedout.engine.draft import Draft
from bleedout.engine.offer_odds import has_offered
from bleedout.engine.permissions import must_be
from bleedout.engine.play import apply_change, change_in, play
from bleedout.engine.protocol import TakenBack
from bleedout.engine.records import Stage
from bleedout.engine.state import OpenQuestion
from bleedout.model.cards import Line, Text, text
from bleedout.model.dice import Source
from bleedout.model.figure import Figure
from bleedout.model.questions import DECLINE, BadAnswer, Refusal, Unanswered
from bleedout.rules.chance import Declining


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
    question = asked.question
    must_be(question.to, click)
    given = {b.name: b.read(click.values.get(b.name)) for b in question.blanks}
    draft.answers = {**asked.answers, **given}
    if question.roll is not None:
        draft.answers = change_in(click).added_to(draft.answers, question.roll)
    if question.offer:
        draft.answers["thrown"] = question.thrown
    try:
        _check_against_journal(draft, asked, click)
        play(draft, asked.event)
        taken = {name for name, value in given.items() if question.offer and value != DECLINE}
        # A die that the sheet has added since is asked for before the offer is reached.
        on_its_way = draft.question and not draft.question.question.offer
        if taken - draft.source.chosen.keys() and not on_its_way:
            raise BadAnswer("badAnswer.cannotPay")
    except BadAnswer:
        raise
    except Refusal as refusal:
        draft.dropped = refusal.reason
        _close(draft, asked, refusal.reason)


def withdraw(draft: Draft, click: events.Withdraw) -> None:
    must_be("gm", click)
    asked = _open_question(draft, click)
    owed = isinstance(asked.event, events.Turn)
    draft.retry = click.revision if owed else draft.retry
    _close(draft, asked, text("askedAgain" if owed else "withdrawn"))
    draft.settles, draft.restore = asked.event.id, getattr(asked.event, "restore", {})
    if isinstance(asked.event, events.Wound):
        draft.taken_back = TakenBack(asked.event.id)


def lapse(draft: Draft, event: events.Lapse) -> None:
    """A change of health is never dropped: its own roll is owed whatever came after it."""
    asked = draft.question
    if asked is None or isinstance(asked.event, events.Change):
        raise Refusal("refused.answered")
    if event.behind:
        _give_way(draft, asked, event.behind)
    else:
        _close(draft, asked, None if isinstance(asked.event, events.Turn) else text("lapsed"))


def _give_way(draft: Draft, asked: OpenQuestion, changes: events.Inbox) -> None:
    figure = draft.before.figure
    for change in changes:
        figure = _surely_after(draft, figure, change)
        if _asks(draft, asked, figure) is None and not _offer_stands(draft, asked, figure):
            _close(draft, asked, None)
            # Otherwise the turns that it held up would be played before the changes.
            first, now = changes[0], (draft.turn, draft.had_turn)
            draft.move_to(*max(now, (first.turn, first.had_turn), _due(asked.event, now)))
            return
    raise Refusal("refused.question")


def _offer_stands(draft: Draft, asked: OpenQuestion, figure: Figure) -> bool:
    """No one escapes a roll that has been made, or a turn, by leaving its offer unanswered."""
    same_plight = figure.condition == draft.before.figure.condition
    return has_offered(asked) and (same_plight or bool(draft.dice_of(asked.event)))


def _due(event: events.Play, otherwise: tuple[int, bool]) -> tuple[int, bool]:
    """The time that an event brings the figure to."""
    if isinstance(event, events.OwnTurn):
        return event.turn, True
    return (event.turn + 1, False) if isinstance(event, events.EndTurn) else otherwise


def _surely_after(draft: Draft, figure: Figure, change: events.Change) -> Figure:
    """What isn't known is taken at its kindest. A blow that rolls or offers settles nothing."""
    hurts = isinstance(change, events.Wound)
    kindest = {"magical": True, "critical": False, "maximum": False}
    answers = {**kindest, "amount": getattr(change, "amount", 0)}
    source = (Source if hurts else Declining)(lambda sides: 1, answers=answers, people_roll=hurts)
    rules = draft.rules.at(replace(draft.moment_for(replace(figure)), source=source))
    with suppress(Refusal, Unanswered):
        apply_change(rules, change, waived=False)
        return rules.settled()
    return figure


def _asks(draft: Draft, asked: OpenQuestion, figure: Figure) -> OpenQuestion | None:
    """What the waiting event would ask of a figure like this."""
    trial = copy(draft)
    trial.start_from(figure)
    # Nothing of the trial is kept but words, so its dice needn't be real.
    trial.answers, trial.roller = asked.answers, lambda sides: 1
    with suppress(Refusal):
        play(trial, asked.event)
    return trial.question


def reword(draft: Draft) -> None:
    """Bring an open question up to date with the sheet. A helper's sheet isn't to hand."""
    asked = draft.question
    if asked is None or asked.helper:
        return
    now = _asks(draft, asked, draft.before.figure)
    if now and now.is_same_as(asked):
        draft.question = now
    elif isinstance(asked.event, events.Turn) and not _must_be_answered(draft, asked):
        # If the turn is still owed, it is sent again.
        _close(draft, asked, None)


def _must_be_answered(draft: Draft, asked: OpenQuestion) -> bool:
    """An offer that can no longer be paid for mustn't let a death through with no one's word."""
    was = draft.ongoing.figure.condition if draft.ongoing else None
    return asked.question.offer and draft.before.figure.condition == was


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
    for attempt in draft.attempts(asked.event):
        if attempt.question and attempt.question.is_same_as(asked):
            return True
        if attempt.stage == Stage.DONE:
            break
    return False


def _close(draft: Draft, asked: OpenQuestion, reason: Text | None) -> None:
    # The dice are carried along, in case this is lost and the event is played after all.
    draft.source = Source(draft.roller, draft.dice_of(asked.event))
    draft.start_from(draft.before.figure)
    draft.played, draft.question = asked.event, None
    if reason:
        draft.moment.lines.append(Line(text=reason))
