"""A GM's own tables, as the settings window sends and fetches them."""

import base64
from typing import Literal

from bleedout.engine.protocol import Asks, Problem
from bleedout.engine.world_rules import ShippedTables, find_ruleset
from bleedout.rules.model import Id
from bleedout.rules.tables import Table, TableError
from bleedout.tables import Result, read_csv, read_results, write_csv, write_results


class ReadTable(Asks):
    """A CSV file in base64, or a RollTable's results."""

    type: Literal["read_table"] = "read_table"
    source: str | tuple[Result, ...]


class AskStarter(Asks):
    type: Literal["starter_table"] = "starter_table"
    ruleset: Id
    name: Id


class TableRead(Asks):
    type: Literal["table"] = "table"
    table: Table


class Starter(Asks):
    type: Literal["starter_table"] = "starter_table"
    csv: str
    results: tuple[Result, ...]


TableRequest = ReadTable | AskStarter
TableReply = TableRead | Starter


def answer(message: TableRequest, shipped: ShippedTables) -> TableReply:
    if isinstance(message, ReadTable):
        return read_table(message)
    return starter_table(message, shipped)


def read_table(message: ReadTable) -> TableRead:
    source = message.source
    try:
        table = read_csv(_decoded(source)) if isinstance(source, str) else read_results(source)
    except TableError as error:
        raise Problem("table", str(error)) from None
    return TableRead(ref=message.ref, table=table)


def _decoded(source: str) -> bytes:
    try:
        return base64.b64decode(source, validate=True)
    except ValueError:
        raise Problem("malformed", "source: a file must be sent in base64.") from None


def starter_table(message: AskStarter, shipped: ShippedTables) -> Starter:
    if message.name not in find_ruleset(message.ruleset).table_names:
        raise Problem("table", f"{message.ruleset} has no table called {message.name!r}.")
    table = shipped(message.name)
    return Starter(ref=message.ref, csv=write_csv(table), results=tuple(write_results(table)))
