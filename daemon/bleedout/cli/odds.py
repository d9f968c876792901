"""`bleedout odds`."""

import json
from collections.abc import Callable
from fractions import Fraction

import click
from pydantic import JsonValue, ValidationError

from bleedout.cli.files import BadInput
from bleedout.engine.protocol import Problem, SetRules
from bleedout.engine.world_rules import WorldRules
from bleedout.rules.cards import percent
from bleedout.rules.catalogue import RULESETS
from bleedout.rules.ruleset import OddsTable
from bleedout.rules.validation import complaint
from bleedout.storage.shipped import shipped


@click.command()
@click.argument("ruleset", type=click.Choice(list(RULESETS)))
@click.option(
    "-o",
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    help="A rule option, such as death_at=-15.",
)
@click.option("--fractions", is_flag=True, help="Print exact fractions, not percentages.")
def odds(ruleset: str, options: tuple[str, ...], fractions: bool) -> None:
    """Print exact odds for a ruleset and its options."""
    try:
        chosen = dict(map(read_option, options))
        rules = WorldRules.read(
            SetRules(ref=0, ruleset=ruleset, stamp="odds", options=chosen), shipped
        )
    except Problem as problem:
        raise BadInput(ruleset, problem) from None
    except ValidationError as error:
        raise BadInput(ruleset, complaint(error)) from None
    for table in RULESETS[ruleset].odds_tables(rules.options, rules.tables):
        print_table(table, str if fractions else percent)


def read_option(option: str) -> tuple[str, JsonValue]:
    name, equals, value = option.partition("=")
    name = name.strip()
    if not (equals and 0 < len(name) <= 200 and len(value) <= 200 and option.isprintable()):
        raise Problem("rules", f"write an option as NAME=VALUE, not {option!r}.")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value.strip()


def print_table(table: OddsTable, shown: Callable[[Fraction], str]) -> None:
    rows = [[table.corner, *table.columns]]
    rows += [[label, *map(shown, chances)] for label, chances in table.rows.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    click.secho(table.title, bold=True)
    for row in rows:
        click.echo("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))
    click.echo()
