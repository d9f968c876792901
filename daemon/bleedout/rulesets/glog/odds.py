"""The d20 check with its odds, and the clock."""

from fractions import Fraction
from functools import cache

from bleedout.model.cards import percent, text
from bleedout.model.view import Attempt
from bleedout.rulesets.glog.notes import MAX_ROUNDS

HIGHEST_USEFUL_INT = 40


def highest_pass(score: int, half: bool, strictly_under: bool) -> int:
    """The highest d20 that passes. A 1 always does and a 20 never does."""
    return max(1, min(19, (score - strictly_under) // (2 if half else 1)))


def check_chance(score: int, half: bool, strictly_under: bool) -> Fraction:
    return Fraction(highest_pass(score, half, strictly_under), 20)


def con_modifier(con: int) -> int:
    return con // 3 - 3


def clock(face: int, modifier: int) -> int:
    return max(1, min(MAX_ROUNDS, face + modifier))


@cache
def attempt(strictly_under: bool) -> Attempt:
    scores = range(HIGHEST_USEFUL_INT + 1)
    odds = {score: percent(check_chance(score, True, strictly_under)) for score in scores}
    return Attempt(text("glog.aid"), (("int",),), odds, levels_off=True)
