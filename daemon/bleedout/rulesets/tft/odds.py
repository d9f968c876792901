"""The n/ST roll and its exact odds."""

from fractions import Fraction
from functools import cache

from bleedout.model.cards import percent, text
from bleedout.model.view import Attempt
from bleedout.rules.chance import at_most

STABLE_UP_TO = 5
RESCUE_DICE = 5
# The best comes first.
FEWER_FOR_TALENT = {"master": 2, "physicker": 1}
# By number of dice: the highest total that always passes, and the lowest that always fails.
AUTOMATIC = {2: (2, 12), 3: (5, 16), 4: (8, 20), 5: (11, 24)}


def highest_pass(dice: int, score: int, automatic: bool) -> int:
    if not automatic:
        return score
    always_passes, always_fails = AUTOMATIC[dice]
    return max(always_passes, min(score, always_fails - 1))


def passes(dice: int, total: int, score: int, automatic: bool) -> bool:
    return total <= highest_pass(dice, score, automatic)


def rescue_dice(talents: tuple[str, ...], dose: bool) -> int:
    return RESCUE_DICE - max((FEWER_FOR_TALENT.get(t, 0) for t in talents), default=0) - dose


def pass_chance(dice: int, score: int, automatic: bool) -> Fraction:
    return at_most(dice, 6, highest_pass(dice, score, automatic))


def wound_chance(st: int, automatic: bool) -> Fraction:
    """The chance of living through the roll for a wound below 0."""
    return pass_chance(3, max(st, STABLE_UP_TO), automatic)


@cache
def attempts(automatic: bool) -> tuple[Attempt, ...]:
    def attempt(talent: str | None, dose: bool) -> Attempt:
        dice = rescue_dice((talent,) if talent else (), dose)
        odds = {
            iq: percent(pass_chance(dice, iq, automatic)) for iq in range(dice - 1, 6 * dice + 1)
        }
        explain = text("tft.aid", dice=dice)
        return Attempt(explain, (("int",),), odds, dose, dose or None, talent, levels_off=True)

    return tuple(
        attempt(each, dose) for each in (*FEWER_FOR_TALENT, None) for dose in (False, True)
    )
