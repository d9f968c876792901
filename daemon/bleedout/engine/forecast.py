"""The triage panel's chances of surviving."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

from bleedout.engine.draft import Draft
from bleedout.engine.events import Refresh
from bleedout.engine.offer_odds import has_offered, offer_odds
from bleedout.engine.protocol import AskForecast, Chances, Forecast, Patient, Problem, Request
from bleedout.engine.world_rules import WorldRules
from bleedout.model.cards import percent
from bleedout.model.figure import Helper
from bleedout.odds.survival import Lives, NoOdds, best_help, survival
from bleedout.rules.chance import NO_DICE, Budget
from bleedout.rules.ruleset import Moment

# For one whole forecast. What was counted is remembered, so the next one gets further.
MOST_WORK = 25_000
UNKNOWN = "?"
DraftOf = Callable[[Request], Draft]


def forecast(message: AskForecast, rules: WorldRules, draft_of: DraftOf) -> Forecast:
    work = Budget(MOST_WORK)
    readable = (each for each in message.patients if isinstance(each, Patient))
    patients = {each.state.uuid: _lives(each, rules, draft_of, work) for each in readable}
    # Every unaided chance comes first, so that one patient's helpers can't use up all the work.
    found = {uuid: chances(lives, ()) for uuid, lives in patients.items()}
    for uuid, lives in patients.items():
        if found[uuid].why is None:
            found[uuid] = chances(lives, [x for x in message.helpers if not x.hindrance])
    return Forecast(ref=message.ref, chances=found)


def chances(lives: Lives, helpers: Sequence[Helper]) -> Chances:
    """In words for a window. What can't be worked out is marked as unknown, with the reason."""
    unaided = UNKNOWN
    try:
        unaided = percent(lives(None))
        aided, rescuer = best_help(lives, helpers)
    except NoOdds as error:
        return Chances(unaided=unaided, aided=UNKNOWN, rescuer=None, why=error.reason)
    return Chances(unaided=unaided, aided=percent(aided), rescuer=rescuer.name if rescuer else None)


def _lives(patient: Patient, world: WorldRules, draft_of: DraftOf, work: Budget) -> Lives:
    state = patient.state

    @cache
    def counter() -> Lives:
        if has_offered(state.question) and (odds := offer_odds(draft_of(_refresh_of(patient)))):
            return partial(odds.lives, work=work)
        figure, sheet = replace(state.figure), patient.sheet
        rules = world.at(Moment(figure, sheet, state.turn, NO_DICE, had_turn=state.had_turn))
        # The sheet may have gained or lost something since the figure's last event.
        rules.adopt(sheet.counters)
        return partial(survival, rules, work=work)

    def count(helper: Helper | None) -> Fraction:
        try:
            return counter()(helper)
        except (Problem, ArithmeticError, ValueError) as error:
            raise NoOdds("odds.broken", cause=str(error)) from None

    alone = cache(partial(count, None))
    return lambda helper: count(helper) if helper and helper.uuid != state.uuid else alone()


def _refresh_of(patient: Patient) -> Request:
    state = patient.state
    return Request(
        ref=0,
        uuid=state.uuid,
        count=state.count,
        state=state,
        sheet=patient.sheet,
        seen=None,
        event=Refresh(id="forecast", turn=state.turn),
        present=state.turn,
    )
