"""The triage panel's chances of surviving."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial

from bleedout.engine.protocol import AskForecast, Chances, Forecast, Patient, Problem
from bleedout.engine.world_rules import WorldRules
from bleedout.model.cards import percent
from bleedout.model.figure import Helper
from bleedout.odds.survival import NoOdds, best_help, survival
from bleedout.rules.chance import NO_DICE, Budget
from bleedout.rules.ruleset import Moment

# For one whole forecast. What was counted is remembered, so the next one gets further.
MOST_WORK = 15_000
UNKNOWN = "?"
Lives = Callable[[Helper | None], Fraction]


def forecast(message: AskForecast, rules: WorldRules) -> Forecast:
    work = Budget(MOST_WORK)
    readable = (each for each in message.patients if isinstance(each, Patient))
    patients = {each.state.uuid: _lives(each, rules, work) for each in readable}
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


def _lives(patient: Patient, world: WorldRules, work: Budget) -> Lives:
    count = partial(_count, patient, world, work)
    alone = cache(partial(count, None))
    return lambda helper: count(helper) if helper and helper.uuid != patient.state.uuid else alone()


def _count(patient: Patient, world: WorldRules, work: Budget, helper: Helper | None) -> Fraction:
    state = patient.state
    moment = Moment(state.figure, patient.sheet, state.turn, NO_DICE, had_turn=state.had_turn)
    try:
        return survival(world.at(moment), helper, work=work)
    except (Problem, ArithmeticError, ValueError) as error:
        raise NoOdds("odds.broken", cause=str(error)) from None
