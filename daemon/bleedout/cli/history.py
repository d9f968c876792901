"""`bleedout history`."""

import json
import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from bleedout.cli.files import BadInput
from bleedout.cli.options import config_option, data_dir_option
from bleedout.server.config import load_config
from bleedout.storage.database import JournalFault, read_only
from bleedout.storage.history import Entry, History
from bleedout.storage.wording import card_text, printable

THROWN = ("label", "sides", "faces", "physical")


@click.command()
@click.option("--world", help="Only this world: the name of its folder in Foundry.")
@click.option("--figure", help="Only this figure: its name, in any letter case, or its uuid.")
@click.option(
    "--last",
    type=click.IntRange(min=0),
    default=50,
    show_default=True,
    help="How many events; 0 for all.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each event.")
@data_dir_option
@config_option
def history(
    world: str | None,
    figure: str | None,
    last: int,
    as_json: bool,
    data_dir: Path | None,
    config_file: Path | None,
) -> None:
    """List what has happened, with the dice, oldest first."""
    path = load_config(config_file, data_dir=data_dir).folder.journal
    shown = 0
    for entry in read_history(path, world, figure, last) if path.exists() else ():
        click.echo(as_json_line(entry) if as_json else as_text(entry))
        shown += 1
    if not shown:
        click.echo(f"No such events in {path}.", err=True)


def read_history(path: Path, world: str | None, figure: str | None, last: int) -> Iterator[Entry]:
    try:
        with read_only(path) as connection:
            events = History(connection)
            if world is not None:
                check_world(world, events.worlds())
            yield from events.entries(world, partial(wanted, figure=figure), last)
    except (sqlite3.Error, JournalFault) as error:
        raise BadInput(path, f"the journal can't be read: {error}") from None
    if events.damaged:
        click.echo(f"Damaged records that were left out: {len(events.damaged):,}.", err=True)


def check_world(world: str, known: list[str]) -> None:
    if known and world not in known:
        names = ", ".join(known)
        raise BadInput("--world", f"no world is called {world!r}. The journal has: {names}.")


def wanted(entry: Entry, figure: str | None) -> bool:
    record = entry.record
    if record.played.kind == "refresh" and record.result.card is None:
        return False
    return figure is None or figure.casefold() in (
        record.name.casefold(),
        record.result.state.uuid.casefold(),
    )


def what(entry: Entry) -> str:
    played = entry.record.played
    return str(getattr(played, "action", played.kind))


def as_text(entry: Entry) -> str:
    record = entry.record
    before, after = record.before.figure, record.result.state.figure
    amount = f" {record.played.amount}" if hasattr(record.played, "amount") else ""
    change = f"{before.hp} -> {after.hp}" if before.hp != after.hp else str(after.hp)
    heading = (
        f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}  {entry.world}  {record.name}: "
        f"{what(entry).replace('_', ' ')}{amount}; health {change}, {after.condition}"
    )
    return "\n    ".join([printable(heading), *card_text(record.result)[:-1]])


def as_json_line(entry: Entry) -> str:
    record = entry.record
    state = record.result.state
    return json.dumps(
        {
            "at": entry.at.isoformat(),
            "world": entry.world,
            "figure": record.name,
            "uuid": state.uuid,
            "revision": state.revision,
            "turn": record.played.turn,
            "event": what(entry),
            "amount": record.answers.get("amount", getattr(record.played, "amount", None)),
            "helper": record.helper,
            "dice": [{key: getattr(roll, key) for key in THROWN} for roll in record.dice],
            "hp": state.figure.hp,
            "condition": state.figure.condition,
            "undoes": record.result.strike,
            "card": card_text(record.result),
        }
    )
