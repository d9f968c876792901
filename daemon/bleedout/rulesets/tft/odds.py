"""The n/ST roll and its exact odds."""

from fractions import Fraction
from functools import cache

from bleedout.model.cards import percent
from bleedout.rules.chance import totals
from bleedout.rules.ruleset import OddsTable
from bleedout.rulesets.tft.options import Options

STABLE_UP_TO = 5
RESCUE_DICE = 5
# Far more than these rules allow. An exact power of an edited ST could take minutes.
MOST_ATTEMPTS = 500
FEWER_FOR_TALENT = {"physicker": 1, "master": 2}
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
    passing = (p for total, p in totals(dice, 6).items() if passes(dice, total, score, automatic))
    return sum(passing, Fraction())


def wound_chance(st: int, automatic: bool) -> Fraction:
    """The chance of living through the roll for a wound below 0."""
    return pass_chance(3, max(st, STABLE_UP_TO), automatic)


@cache
def rescue_lookup(automatic: bool) -> dict[int, tuple[str, ...]]:
    return {
        dice: tuple(percent(pass_chance(dice, iq, automatic)) for iq in range(6 * dice + 1))
        for dice in AUTOMATIC
    }


def rescued_within(
    attempts: int, iq: int, talents: tuple[str, ...], doses: int, automatic: bool
) -> Fraction:
    bare = pass_chance(rescue_dice(talents, False), iq, automatic)
    # With automatic results a dose can lower the odds, and a wise rescuer keeps it.
    dosed = max(bare, pass_chance(rescue_dice(talents, True), iq, automatic))
    attempts = min(attempts, MOST_ATTEMPTS)
    doses = min(doses, attempts)
    return 1 - (1 - dosed) ** doses * (1 - bare) ** (attempts - doses)


def tables(options: Options) -> list[OddsTable]:
    automatic = options.automatic_results
    ways = {
        f"{label}{' + dose' if dose else ''}": rescue_dice(talents, dose)
        for label, talents in (
            ("Anyone", ()),
            ("Physicker", ("physicker",)),
            ("Master", ("master",)),
        )
        for dose in (False, True)
    }
    stable = pass_chance(3, STABLE_UP_TO, False)
    scores = range(6, 19)
    depths = sorted({-1, *range(-2, options.death_at, -2), options.death_at + 1} - {0})[::-1]

    def lives(st: int, depth: int, iq: int) -> Fraction:
        if depth <= options.death_at:
            return Fraction()
        rescued = rescued_within(depth - options.death_at + 1, iq, (), 0, automatic)
        return stable + (wound_chance(st, automatic) - stable) * rescued

    return [
        OddsTable(
            "A wound that leaves ST below 0",
            "Full ST",
            ["Stable", "Dying", "Dead"],
            {
                str(st): [stable, (p := wound_chance(st, automatic)) - stable, 1 - p]
                for st in scores
            },
        ),
        OddsTable(
            "Surviving that wound, by its depth, with an IQ 10 comrade trying each turn",
            "Full ST",
            [f"ST {depth}" for depth in depths],
            {str(st): [lives(st, depth, 10) for depth in depths] for st in scores},
        ),
        OddsTable(
            "One attempt to save a life",
            "IQ",
            list(ways),
            {str(iq): [pass_chance(n, iq, automatic) for n in ways.values()] for iq in scores},
        ),
    ]
