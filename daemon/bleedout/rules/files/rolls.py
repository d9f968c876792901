"""Rolling a formula whose names are filled in, and its chance of passing."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import NamedTuple

from bleedout.rules.cards import text
from bleedout.rules.chance import TooManyOutcomes, outcomes
from bleedout.rules.dice import Source
from bleedout.rules.files.formulas import COMPARISONS, Dice, Name, Op, Tree, fill, has_dice, leaves

MOST_ROLLS = 1_000


class Thrown(NamedTuple):
    # For a comparison this is the side with the dice.
    total: int
    passed: bool


def throw(tree: Tree, roll: Callable[[Dice], int]) -> Thrown:
    def number(part: Tree) -> int:
        value = fill(part, lambda leaf: 0 if isinstance(leaf, Name) else roll(leaf))
        assert isinstance(value, int)
        return value

    if not (isinstance(tree, Op) and tree.sign in COMPARISONS):
        return Thrown(total := number(tree), bool(total))
    left, right = map(number, tree.args)
    return Thrown(
        left if has_dice(tree.args[0]) else right, bool(COMPARISONS[tree.sign](left, right))
    )


def cost_of_chance(test: Tree) -> int | None:
    """How many rolls it takes to try every outcome. None if that is too many."""
    dice = [leaf for leaf in leaves(test) if isinstance(leaf, Dice)]
    cost = len(dice) * prod(each.number * each.sides for each in dice)
    return cost if cost <= MOST_ROLLS else None


@lru_cache(maxsize=4096)
def pass_chance(test: Tree) -> Fraction | None:
    """None if it can go too many ways to count."""

    def passes(source: Source) -> bool:
        return throw(test, lambda dice: source.roll("", *dice, text(""), "gm").total).passed

    try:
        return None if cost_of_chance(test) is None else outcomes(passes).get(True, Fraction())
    except TooManyOutcomes:
        return None
