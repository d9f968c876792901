"""What the rules allow at a given health, found by trying them on copies of the figure."""

from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product

from bleedout.model.base import MAX_AMOUNT, Condition, Value
from bleedout.model.dice import Source
from bleedout.model.figure import Blow, Figure
from bleedout.model.questions import Blank, Refusal, Unanswered
from bleedout.odds.playable import Playable
from bleedout.rules.chance import Budget, TooManyOutcomes, outcomes
from bleedout.rules.moment import Moment

MOST_STEPS = 400
ORDINARY_SCORE = 10


class _Found(Exception):
    """One way is enough, so the rest aren't counted."""


def blow_can_leave(rules: Playable, hp: int, conditions: Container[Condition]) -> bool:
    """Whether a plain blow that takes a standing figure to `hp` can leave it there, like this."""

    def strike(copy: Playable, amount: int) -> bool:
        copy.take_over()
        copy.wound(Blow(amount=min(amount, MAX_AMOUNT), critical=False, maximum=False))
        if copy.figure.hp <= max(hp, 0) and copy.figure.condition in conditions:
            raise _Found
        return False

    # A status may keep it on its feet, or be used up by now. Some rules treat exactly 0 apart.
    for figure, beyond in product((rules.copy().settled(), Figure(hp)), (0,) if hp else (0, 1)):
        standing = replace(figure, hp=1, condition="up")
        try:
            _chance(rules, standing, partial(strike, amount=1 - hp + beyond))
        except _Found:
            return True
    return False


def dies_next_turn(rules: Playable, hp: int) -> Fraction:
    """The chance that one whole turn kills the figure, if it has this health."""

    def pass_turn(copy: Playable) -> bool:
        copy.own_turn()
        copy.end_turn()
        return copy.figure.condition == "dead"

    return _chance(rules, replace(rules.copy().settled(), hp=hp), pass_turn)


def _chance(rules: Playable, figure: Figure, play: Callable[[Playable], bool]) -> Fraction:
    """No one can be asked, so a question gets an ordinary answer. What can't be counted is 1."""

    def attempt(source: Source) -> bool:
        moment = Moment(replace(figure), rules.moment.sheet, rules.moment.turn + 1, source)
        return play(type(rules)(moment, rules.options, rules.tables))

    budget, answers = Budget(MOST_STEPS), dict[str, Value]()
    with suppress(TooManyOutcomes, Refusal):
        while True:
            try:
                return outcomes(attempt, (), answers, budget).get(True, Fraction())
            except Unanswered as stop:
                answers |= {blank.name: _ordinary(blank) for blank in stop.question.blanks}
    return Fraction(1)


def _ordinary(blank: Blank) -> Value:
    if blank.default is not None:
        return blank.default
    if blank.choices:
        return blank.choices[0].value
    return max(blank.low, min(blank.high, ORDINARY_SCORE))
