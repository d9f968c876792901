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
from bleedout.model.cards import percent
from bleedout.model.validation import complaint
from bleedout.odds.fall import OddsTable
from bleedout.odds.survival import NoOdds
from bleedout.odds.tables import odds_tables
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
@click.option("--fractions", is_flag=True, help="Print exact fractions, not percentages.")
def odds(ruleset: str, options: tuple[str, ...], fractions: bool) -> None:
    """Print exact odds for a ruleset and its options.

    RULESET is an id from `bleedout rules list`, or a rule file.
    """
    try:
        chosen = chosen_ruleset(ruleset)
        message = rules_message(chosen, dict(map(read_option, options)), {})
        rules = WorldRules.read(message, shipped)
        tables = odds_tables(chosen, rules.options, rules.tables)
    except Problem as problem:
        raise BadInput(ruleset, problem) from None
    except ValidationError as error:
        raise BadInput(ruleset, complaint(error)) from None
    except NoOdds as error:
        raise click.ClickException(say(error.reason, {"name": "the figure"})) from None
    for table in tables:
        print_table(table, str if fractions else percent)


def print_table(table: OddsTable, shown: Callable[[Fraction], str]) -> None:
    rows = [[table.corner, *table.columns]]
    rows += [[label, *map(shown, chances)] for label, chances in table.rows.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    click.secho(table.title, bold=True)
    for row in rows:
        click.echo("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))
    click.echo()
