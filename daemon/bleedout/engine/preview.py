"""Where a figure's backlog leads if the GM resolves it, and if they waive it. Nothing is stored."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Literal

from bleedout.engine import events
from bleedout.engine.draft import Draft
from bleedout.engine.play import apply_change, apply_turn
from bleedout.engine.protocol import Asks, Request
from bleedout.model.base import Count
from bleedout.model.cards import Text, percent, text
from bleedout.model.data import from_json, to_json
from bleedout.model.dice import Source
from bleedout.model.figure import Figure
from bleedout.model.questions import Refusal, Unanswered
from bleedout.rules.chance import Budget, TooManyOutcomes, outcomes

# Each figure that there may be, as JSON, with its chance.
Chances = dict[bytes, Fraction]


class AskPreview(Asks):
    type: Literal["preview"] = "preview"
    # The figure's next event, as it would be sent, and its whole inbox.
    request: Request
    inbox: events.Inbox
    # Whether the tracker has reached the figure in the present turn.
    had_turn: bool = False
    # The turns that an encounter's end cut short, before the tracker had reached the figure.
    missed: tuple[Count, ...] = ()


class Preview(Asks):
    type: Literal["preview"] = "preview"
    warnings: tuple[Text, ...]


@dataclass(frozen=True)
class Step:
    turn: int
    had_turn: bool
    what: events.Change | Literal["own turn", "end"]


def preview(message: AskPreview, draft: Draft) -> Preview:
    warnings = []
    for waived in (False, True):
        try:
            warnings += _warnings(message, draft, waived)
        except (TooManyOutcomes, Unanswered, Refusal):
            warnings += [] if waived else [text("catchUp.unknown")]
    return Preview(ref=message.ref, warnings=tuple(warnings))


def _warnings(message: AskPreview, draft: Draft, waived: bool) -> list[Text]:
    if draft.before.figure.condition == "dead":
        return []
    budget, now = Budget(), {to_json(draft.before.figure): Fraction(1)}
    for number, step in enumerate(_steps(message, draft)):
        budget.spend()
        if not (waived and isinstance(step.what, str)):
            now = _after(draft, now, step, budget, waived, first=number == 0)
    turn_ends = Step(message.request.present, message.had_turn, "end")
    dies, dies_next = _dead(now), _dead(_after(draft, now, turn_ends, budget))
    if dies == 1:
        return [text("catchUp.deadly")]
    warnings = []
    if dies:
        warnings.append(text(f"catchUp.{'likely' if dies > 0.5 else 'risky'}", odds=percent(dies)))
    if dies_next > dies:
        key = f"catchUp.next.{'waive' if waived else 'resolve'}{'Sure' if dies_next == 1 else ''}"
        hp = from_json(Figure, next(iter(now))).hp
        warnings.append(text(key, odds=percent(dies_next), hp=hp))
    return warnings


def _steps(message: AskPreview, draft: Draft) -> Iterator[Step]:
    """The inbox and the turns between its entries, in the order that the leader would send them."""
    turn, had_turn = draft.turn, draft.had_turn
    stops = [(change.turn, change.had_turn, change) for change in message.inbox]
    for until, reached, change in [*stops, (message.request.present, message.had_turn, None)]:
        while turn < until:
            yield Step(turn, had_turn or turn in message.missed, "end")
            turn, had_turn = turn + 1, False
        if reached and not had_turn and turn == until:
            yield Step(turn, False, "own turn")
            had_turn = True
        if change:
            yield Step(min(turn, until), had_turn, change)


def _after(
    draft: Draft,
    before: Chances,
    step: Step,
    budget: Budget,
    waived: bool = False,
    first: bool = False,
) -> Chances:
    # Only the first event can have been played already, and so have dice or answers that stand.
    event = draft.question.event if draft.question else draft.request.event
    dice = draft.dice_of(event) if first else ()
    answers = draft.question.answers if first and draft.question else None
    after: Chances = defaultdict(Fraction)
    for figure, chance in before.items():
        play = partial(_play, draft, figure, step, waived)
        for result, share in outcomes(play, dice, answers, budget).items():
            after[result] += chance * share
    return after


def _play(draft: Draft, figure: bytes, step: Step, waived: bool, source: Source) -> bytes:
    moment = draft.moment_for(from_json(Figure, figure))
    rules = draft.rules.at(replace(moment, turn=step.turn, had_turn=step.had_turn, source=source))
    if not isinstance(step.what, str):
        apply_change(rules, step.what, waived)
    elif rules.view().ticking:
        apply_turn(rules, step.what == "end")
    return to_json(rules.settled())


def _dead(chances: Chances) -> Fraction:
    dead = (p for figure, p in chances.items() if from_json(Figure, figure).condition == "dead")
    return sum(dead, Fraction())
