"""`bleedout tables`."""

import json
from pathlib import Path

import click

from bleedout.cli.files import BadInput, read_bytes
from bleedout.model.table import DAMAGE_TYPES, Cell, Row, TableError
from bleedout.storage.shipped import shipped
from bleedout.storage.wording import printable
from bleedout.tables import SeveralTables, read_file, write_csv, writing
from bleedout.tables.preview import possible_rows, typed_dice
from bleedout.tables.stated import missing_rows


@click.group()
def tables() -> None:
    """Check your own injury table, or start from one of ours."""


@tables.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the dice and the rows as JSON.")
@click.option("--table", "which", type=click.IntRange(1), help="Which table, in a file of several.")
@click.option("--dice", default="", help="The table's dice, in place of any that it states.")
def check(file: Path, as_json: bool, which: int | None, dice: str) -> None:
    """Read a table in any form as the Rules window would, and show what it says."""
    try:
        reading = read_file(read_bytes(file), which, typed_dice(dice))
    except SeveralTables as error:
        raise BadInput(file, f"{error} Add --table and its number.") from None
    except TableError as error:
        raise BadInput(file, error) from None
    table = reading.table
    possible = possible_rows(table, own_dice=True) if table.dice else table.rows
    never = ", ".join(row.totals for row in table.rows if row not in possible)
    doubts = missing_rows(table) + [
        f"What was left out in {line.place} looks like a row."
        for line in reading.left_out
        if line.like_a_row
    ]
    for line in reading.left_out:
        click.echo(printable(f"Left out, {line.place}: {line.words}"), err=True)
    for remark in (
        reading.remarks + doubts + ([f"{table.dice} never gives {never}."] if never else [])
    ):
        click.echo(f"Warning: {printable(remark)}", err=True)
    if as_json:
        rows = [{"low": row.low, "high": row.high, "text": _all_text(row)} for row in table.rows]
        click.echo(json.dumps({"dice": table.dice, "rows": rows}, indent=2))
        return
    for cell in table.cells():
        indent = "" if isinstance(cell, Row) else " " * 8
        click.echo(f"{indent}{cell.totals:>8}  {printable(writing.tagged(cell))}")
    size = f"{len(table.rows)} rows" + (f", for {table.dice}" if table.dice else "")
    verdict = "may not be whole, so read the warnings" if doubts else "is ready to use"
    click.echo(f"This table {verdict}: {size}.")


def _all_text(row: Row) -> str:
    columns = (f"{cell.totals}: {_text(cell)}" for cell in row.columns)
    return " ".join(filter(None, [_text(row), *columns]))


def _text(cell: Cell) -> str:
    return cell.text or writing.effect_words(cell)


@tables.command()
@click.argument("name", type=click.Choice(DAMAGE_TYPES))
def export(name: str) -> None:
    """Print one of our tables as CSV."""
    click.echo(write_csv(shipped(name)).encode(), nl=False)
