"""The tables of `bleedout odds`. Two rulesets have a layout of their own."""

from collections.abc import Mapping
from fractions import Fraction

from bleedout.model.base import Validated
from bleedout.model.figure import Blow, Figure, Helper, Sheet
from bleedout.model.table import SCORES, Table
from bleedout.odds.fall import SAMPLE, OddsTable, sample_tables
from bleedout.odds.survival import survival
from bleedout.rules.chance import NO_DICE, totals
from bleedout.rules.ruleset import AnyRuleset, Moment
from bleedout.rulesets.glog import odds as glog
from bleedout.rulesets.glog.options import Options as GlogOptions
from bleedout.rulesets.glog.rules import DeathAndDismemberment
from bleedout.rulesets.tft import odds as tft
from bleedout.rulesets.tft.options import Options as TftOptions
from bleedout.rulesets.tft.rules import NewDeathAndDying


def odds_tables(
    ruleset: type[AnyRuleset],
    options: Validated,
    tables: Mapping[str, Table],
    sample: Sheet = SAMPLE,
) -> list[OddsTable]:
    """Raises `NoOdds`."""
    if isinstance(options, TftOptions):
        return _tft(options)
    if isinstance(options, GlogOptions):
        return _glog(options, tables)
    return sample_tables(ruleset, options, tables, sample)


def _ally(score: int) -> Helper:
    return Helper(uuid="ally", name="Ally", scores={"int": score})


def _tft(options: TftOptions) -> list[OddsTable]:
    automatic = options.automatic_results
    ways = {
        f"{label}{' + dose' if dose else ''}": tft.rescue_dice(talents, dose)
        for label, talents in (
            ("Anyone", ()),
            ("Physicker", ("physicker",)),
            ("Master", ("master",)),
        )
        for dose in (False, True)
    }
    stable = tft.pass_chance(3, tft.STABLE_UP_TO, False)
    scores = range(6, 19)
    depths = sorted({-1, *range(-2, options.death_at, -2), options.death_at + 1} - {0})[::-1]

    def lives(st: int, depth: int) -> Fraction:
        sheet = Sheet(name="", hp=st, max_hp=st, scores=dict.fromkeys(SCORES, st))
        rules = NewDeathAndDying(Moment(Figure(st), sheet, 0, NO_DICE), options, {})
        return survival(rules, _ally(10), Blow(amount=st - depth))

    return [
        OddsTable(
            "A wound that leaves ST below 0",
            "Full ST",
            ["Stable", "Dying", "Dead"],
            {
                str(st): [stable, (p := tft.wound_chance(st, automatic)) - stable, 1 - p]
                for st in scores
            },
        ),
        OddsTable(
            "Surviving that wound, by its depth, with an IQ 10 comrade trying each turn",
            "Full ST",
            [f"ST {depth}" for depth in depths],
            {str(st): [lives(st, depth) for depth in depths] for st in scores},
        ),
        OddsTable(
            "One attempt to save a life",
            "IQ",
            list(ways),
            {str(iq): [tft.pass_chance(n, iq, automatic) for n in ways.values()] for iq in scores},
        ),
    ]


def _row_chance(table: Table, death_dice: int, bonus: int, outcome: str) -> Fraction:
    rolls = totals(1 + death_dice, 6).items()
    return sum(
        (p for total, p in rolls if table.row_for(total + bonus).outcome == outcome), Fraction()
    )


def _glog(options: GlogOptions, injury_tables: Mapping[str, Table]) -> list[OddsTable]:
    bonuses = (0, 2, 4, 6, 8, 10, 12, 16, 20)
    injuries = [
        OddsTable(
            f"{title} from one injury roll on the slashing table, by damage",
            "Death Dice",
            [f"+{bonus}" for bonus in bonuses],
            {
                str(dice): [
                    _row_chance(injury_tables["slashing"], dice, bonus, outcome)
                    for bonus in bonuses
                ]
                for dice in range(9)
            },
        )
        for outcome, title in (("dead", "Death"), ("fatal", "A fatal wound"))
    ]
    rescuers = {"Unaided": None, **{f"INT {score}": _ally(score) for score in (6, 10, 14, 18)}}

    def lives(modifier: int, helper: Helper | None) -> Fraction:
        sheet = Sheet(name="", hp=0, max_hp=1, scores={"con_mod": modifier})
        moment = Moment(Figure(0, "dying"), sheet, 0, NO_DICE)
        return survival(DeathAndDismemberment(moment, options, injury_tables), helper)

    fatal = OddsTable(
        "Surviving a fatal wound, alone or with an ally trying each round",
        "CON modifier",
        list(rescuers),
        {
            f"{modifier:+}": [lives(modifier, each) for each in rescuers.values()]
            for modifier in range(-3, 4)
        },
    )
    checks = OddsTable(
        "One check",
        "Score",
        ["Exertion (CON)", "Rescue (INT)"],
        {
            str(score): [
                glog.check_chance(score, half, options.strictly_under) for half in (False, True)
            ]
            for score in range(3, 19)
        },
    )
    return [*injuries, fatal, checks]
