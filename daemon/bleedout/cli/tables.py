"""`bleedout tables`."""

from pathlib import Path

import click

from bleedout.cli.files import BadInput, read_bytes
from bleedout.rules.tables import DAMAGE_TYPES, TableError
from bleedout.scenario.wording import printable
from bleedout.storage.shipped import shipped
from bleedout.tables import read_csv, write_csv, write_results


@click.group()
def tables() -> None:
    """Check your own injury table, or start from one of ours."""


@tables.command()
@click.argument("file", type=click.Path(path_type=Path))
def check(file: Path) -> None:
    """Read a CSV file as the settings window would, and show what it says."""
    try:
        table = read_csv(read_bytes(file))
    except TableError as error:
        raise BadInput(file, error) from None
    for row, result in zip(table.rows, write_results(table), strict=True):
        click.echo(f"{row.totals:>8}  {printable(result.text)}")
    click.echo(f"This table is ready to use: {len(table.rows)} rows.")


@tables.command()
@click.argument("name", type=click.Choice(DAMAGE_TYPES))
def export(name: str) -> None:
    """Print one of our tables as CSV."""
    click.echo(write_csv(shipped(name)).encode(), nl=False)
