"""Rolling a formula whose names are filled in, and its chance of passing."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import NamedTuple

from bleedout.model.cards import text
from bleedout.model.dice import Source
from bleedout.model.formulas import COMPARISONS, Dice, Name, Op, Tree, fill, has_dice, leaves
from bleedout.rules.chance import Replay, TooManyOutcomes, outcomes

MOST_ROLLS = 1_000
ROLLS_A_STEP = 10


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


@lru_cache(maxsize=256)
def spread(tree: Tree) -> dict[Thrown, Fraction] | None:
    """The chance of each result. None if it can go too many ways to count."""

    def play(source: Source) -> Thrown:
        return throw(tree, lambda d: source.roll("", d.number, d.sides, text(""), "gm").total)

    try:
        return None if cost_of_chance(tree) is None else outcomes(play)
    except TooManyOutcomes:
        return None


def pass_chance(test: Tree) -> Fraction | None:
    results = spread(test)
    if results is None:
        return None
    return sum((chance for thrown, chance in results.items() if thrown.passed), Fraction())


def picked(tree: Tree, replay: Replay) -> Thrown | None:
    """For counting odds: one try for each result of a formula, not for each way to roll it."""
    # Dice that are already fixed must be rolled, to keep their faces.
    if replay.unused or (results := spread(tree)) is None:
        return None
    index = replay.pick(list(results.values()))
    # Adding them up is charged once, and whether or not it was remembered.
    for _ in range(0 if index else (cost_of_chance(tree) or 0) // ROLLS_A_STEP):
        replay.work()
    return list(results)[index]
