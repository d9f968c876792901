"""Where a figure's backlog leads if the GM resolves it, and if they waive it. Nothing is stored."""

from collections.abc import Iterable, Iterator, Sequence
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
from bleedout.rules.chance import Budget, TooManyOutcomes, branches
from bleedout.rules.forks import Branches, at_best, results_of

# What one step does to each figure that there may be, as JSON.
Layer = dict[bytes, Branches[bytes]]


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
    start = to_json(draft.before.figure)
    budget, now, layers = Budget(), [start], list[Layer]()
    for number, step in enumerate(_steps(message, draft)):
        budget.spend()
        if not (waived and isinstance(step.what, str)):
            layers.append(_after(draft, now, step, budget, waived, first=number == 0))
            now = _figures(layers[-1])
    turn_ends = Step(message.request.present, message.had_turn, "end")
    dies = _dies(start, layers)
    dies_next = _dies(start, [*layers, _after(draft, now, turn_ends, budget)])
    if dies == 1:
        return [text("catchUp.deadly")]
    warnings = []
    if dies:
        warnings.append(text(f"catchUp.{'likely' if dies > 0.5 else 'risky'}", odds=percent(dies)))
    if dies_next > dies:
        key = f"catchUp.next.{'waive' if waived else 'resolve'}{'Sure' if dies_next == 1 else ''}"
        hp = from_json(Figure, now[0]).hp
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
    before: Iterable[bytes],
    step: Step,
    budget: Budget,
    waived: bool = False,
    first: bool = False,
) -> Layer:
    # Only the first event can have been played already, and so have dice or answers that stand.
    event = draft.question.event if draft.question else draft.request.event
    dice = draft.dice_of(event) if first else ()
    answers = draft.question.answers if first and draft.question else None
    return {
        figure: branches(partial(_play, draft, figure, step, waived), dice, answers, budget)
        for figure in before
    }


def _play(draft: Draft, figure: bytes, step: Step, waived: bool, source: Source) -> bytes:
    moment = draft.moment_for(from_json(Figure, figure))
    rules = draft.rules.at(replace(moment, turn=step.turn, had_turn=step.had_turn, source=source))
    if not isinstance(step.what, str):
        apply_change(rules, step.what, waived)
    elif rules.view().ticking:
        apply_turn(rules, step.what == "end")
    return to_json(rules.settled())


def _figures(layer: Layer) -> list[bytes]:
    return list(dict.fromkeys(each for found in layer.values() for each in results_of(found)))


def _dies(start: bytes, layers: Sequence[Layer]) -> Fraction:
    """Worked back from the last step, so that each offer gets the answer that is best by then."""
    ends = _figures(layers[-1]) if layers else [start]
    lives = {figure: Fraction(_is_alive(figure)) for figure in ends}
    for layer in reversed(layers):
        lives = {x: _is_alive(x) * at_best(found, lives.__getitem__) for x, found in layer.items()}
    return 1 - lives[start]


def _is_alive(figure: bytes) -> bool:
    return from_json(Figure, figure).condition != "dead"
