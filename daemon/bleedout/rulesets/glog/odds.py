"""The d20 check and the exact odds of these rules."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache

from bleedout.model.cards import percent
from bleedout.model.table import Table
from bleedout.rules.chance import totals
from bleedout.rules.ruleset import OddsTable
from bleedout.rulesets.glog.notes import MAX_ROUNDS
from bleedout.rulesets.glog.options import Options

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
def rescue_lookup(strictly_under: bool) -> dict[int, tuple[str, ...]]:
    scores = range(HIGHEST_USEFUL_INT + 1)
    return {1: tuple(percent(check_chance(score, True, strictly_under)) for score in scores)}


def self_rolls(rounds: int, options: Options, rolled_before: bool) -> int:
    return {"each_round": rounds, "once": int(not rolled_before), "never": 0}[
        options.self_stabilise
    ]


def survival(rolls: int, attempts: int, attempt_chance: Fraction) -> Fraction:
    return 1 - Fraction(5, 6) ** rolls * (1 - attempt_chance) ** attempts


def fatal_wound_survival(
    modifier: int, options: Options, rescuer: Fraction, extra_attempts: int = 1
) -> Fraction:
    """From the moment of the wound, before the clock is rolled."""
    clocks = (clock(face, modifier) for face in range(1, 7))
    chances = (survival(self_rolls(n, options, False), n + extra_attempts, rescuer) for n in clocks)
    return sum(chances, Fraction()) / 6


def outcome_chance(table: Table, death_dice: int, bonus: int, outcome: str) -> Fraction:
    rolls = totals(1 + death_dice, 6).items()
    return sum(
        (p for total, p in rolls if table.row_for(total + bonus).outcome == outcome), Fraction()
    )


def tables(options: Options, injury_tables: Mapping[str, Table]) -> list[OddsTable]:
    bonuses = (0, 2, 4, 6, 8, 10, 12, 16, 20)
    injuries = [
        OddsTable(
            f"{title} from one injury roll on the slashing table, by damage",
            "Death Dice",
            [f"+{bonus}" for bonus in bonuses],
            {
                str(dice): [
                    outcome_chance(injury_tables["slashing"], dice, bonus, outcome)
                    for bonus in bonuses
                ]
                for dice in range(9)
            },
        )
        for outcome, title in (("dead", "Death"), ("fatal", "A fatal wound"))
    ]
    rescuers = {"Unaided": Fraction()} | {
        f"INT {score}": check_chance(score, True, options.strictly_under)
        for score in (6, 10, 14, 18)
    }
    fatal = OddsTable(
        "Surviving a fatal wound, alone or with an ally trying each round",
        "CON modifier",
        list(rescuers),
        {
            f"{modifier:+}": [fatal_wound_survival(modifier, options, p) for p in rescuers.values()]
            for modifier in range(-3, 4)
        },
    )
    checks = OddsTable(
        "One check",
        "Score",
        ["Exertion (CON)", "Rescue (INT)"],
        {
            str(score): [
                check_chance(score, half, options.strictly_under) for half in (False, True)
            ]
            for score in range(3, 19)
        },
    )
    return [*injuries, fatal, checks]
