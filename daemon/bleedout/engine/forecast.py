"""The triage panel's chances of surviving."""

from collections.abc import Sequence
from fractions import Fraction
from random import SystemRandom

from bleedout.engine.protocol import AskForecast, Chances, Forecast, Patient
from bleedout.engine.world_rules import WorldRules
from bleedout.rules.cards import percent
from bleedout.rules.dice import Source, random_roller
from bleedout.rules.figure import Helper
from bleedout.rules.ruleset import Moment


def forecast(message: AskForecast, rules: WorldRules) -> Forecast:
    chances = {
        each.state.uuid: chances_of(each, message.helpers, rules) for each in message.patients
    }
    return Forecast(ref=message.ref, chances=chances)


def chances_of(patient: Patient, helpers: Sequence[Helper], world_rules: WorldRules) -> Chances:
    state = patient.state
    if state.figure.condition != "dying":
        certain = percent(Fraction(state.figure.condition != "dead"))
        return Chances(unaided=certain, aided=certain, rescuer=None)
    source = Source(random_roller(SystemRandom()))
    rules = world_rules.at(Moment(state.figure, patient.sheet, state.turn, source))
    # Unaided comes first, so that a helper who adds nothing isn't named.
    candidates = [None, *(helper for helper in helpers if helper.condition == "up")]
    best = max(candidates, key=rules.survival)
    return Chances(
        unaided=percent(rules.survival(None)),
        aided=percent(rules.survival(best)),
        rescuer=best.name if best else None,
    )
