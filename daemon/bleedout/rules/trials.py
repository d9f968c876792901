"""Trying a rule out when no one can be asked.

A question gets an ordinary answer. An offer is declined, since no one has paid for it.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from bleedout.model.base import Value
from bleedout.model.dice import Source
from bleedout.model.questions import Blank, Refusal, Unanswered
from bleedout.rules.chance import Budget, TooManyOutcomes, outcomes

MOST_STEPS = 400
ORDINARY_SCORE = 10


class _Found(Exception):
    """One way is enough, so the rest aren't counted."""


def can_happen(happens: Callable[[Source], bool]) -> bool:
    def look(source: Source) -> bool:
        if happens(source):
            raise _Found
        return False

    try:
        risk_of(look)
    except _Found:
        return True
    return False


def risk_of(happens: Callable[[Source], bool]) -> Fraction:
    """What can't be counted is taken to be certain."""
    budget, answers = Budget(MOST_STEPS), dict[str, Value]()
    with suppress(TooManyOutcomes, Refusal):
        while True:
            try:
                return outcomes(happens, (), answers, budget).get(True, Fraction())
            except Unanswered as stop:
                answers |= {blank.name: _ordinary(blank) for blank in stop.question.blanks}
    return Fraction(1)


def _ordinary(blank: Blank) -> Value:
    if blank.default is not None:
        return blank.default
    if blank.choices:
        return blank.choices[0].value
    return max(blank.low, min(blank.high, ORDINARY_SCORE))
