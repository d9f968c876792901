"""`bleedout odds`."""

from collections.abc import Callable
from fractions import Fraction

import click
from pydantic import ValidationError

from bleedout.cli.choosing import chosen_ruleset
from bleedout.cli.files import BadInput
from bleedout.cli.rules import read_option
from bleedout.engine.protocol import Problem
from bleedout.engine.world_rules import WorldRules
from bleedout.language.playing import FileRuleset
from bleedout.model.cards import percent
from bleedout.model.figure import Sheet
from bleedout.model.validation import complaint
from bleedout.odds.fall import SAMPLE, OddsTable
from bleedout.odds.survival import NoOdds
from bleedout.odds.tables import odds_tables
from bleedout.rules.ruleset import AnyRuleset
from bleedout.scenario.file import rules_message
from bleedout.storage.shipped import shipped
from bleedout.storage.wording import say


@click.command()
@click.argument("ruleset")
@click.option(
    "-o",
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    help="A rule option, such as death_at=-15.",
)
@click.option(
    "--with",
    "features",
    multiple=True,
    metavar="NAME=VALUE",
    help="A score, a counter or dice that the figure has, such as lucky=1.",
)
@click.option("--fractions", is_flag=True, help="Print exact fractions, not percentages.")
def odds(
    ruleset: str, options: tuple[str, ...], features: tuple[str, ...], fractions: bool
) -> None:
    """Print exact odds for a ruleset and its options.

    RULESET is an id from `bleedout rules list`, or a rule file.
    """
    try:
        chosen = chosen_ruleset(ruleset)
        message = rules_message(chosen, dict(map(read_option, options)), {})
        rules = WorldRules.read(message, shipped)
        tables = odds_tables(chosen, rules.options, rules.tables, _sample(chosen, features))
    except Problem as problem:
        raise BadInput(ruleset, problem) from None
    except ValidationError as error:
        raise BadInput(ruleset, complaint(error)) from None
    except NoOdds as error:
        raise click.ClickException(say(error.reason, {"name": "the figure"})) from None
    for table in tables:
        print_table(table, str if fractions else percent)


def _sample(ruleset: type[AnyRuleset], features: tuple[str, ...]) -> Sheet:
    if features and not issubclass(ruleset, FileRuleset):
        raise Problem("rules", "its tables are for no one figure, so --with can't be used.")
    limits = {x.name: ("scores", x.low, x.high) for x in ruleset.declared_scores()}
    limits |= {
        x.name: ("counters", 0, x.high)
        for x in ruleset.tracks
        if x.kind == "counter" and not x.during
    }
    dice = ruleset.file.dice if issubclass(ruleset, FileRuleset) else []
    given: dict[str, dict[str, object]] = {"scores": {}, "counters": {}, "dice": {}}
    for name, value in map(read_option, features):
        if name in dice:
            given["dice"][name] = str(value)
            continue
        if name not in limits:
            known = ", ".join([*limits, *dice])
            raise Problem("rules", f"--with takes one of {known}, not {name!r}.")
        kind, low, high = limits[name]
        if type(value) is not int or not low <= value <= high:
            raise Problem("rules", f"{name} must be a whole number from {low} to {high}.")
        given[kind][name] = value
    return Sheet.model_validate(dict(SAMPLE) | given)


def print_table(table: OddsTable, shown: Callable[[Fraction], str]) -> None:
    rows = [[table.corner, *table.columns]]
    rows += [[label, *map(shown, chances)] for label, chances in table.rows.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    click.secho(table.title, bold=True)
    for row in rows:
        click.echo("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))
    click.echo()
