"""A GM's own tables, as the settings window sends and fetches them."""

import base64

from bleedout.protocol import AskStarter, Problem, ReadTable, Starter, TableRead
from bleedout.rules.tables import TableError
from bleedout.table_files import read_csv, read_results, shipped, write_csv, write_results
from bleedout.world_rules import find_ruleset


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


def starter_table(message: AskStarter) -> Starter:
    if message.name not in find_ruleset(message.ruleset).table_names:
        raise Problem("table", f"{message.ruleset} has no table called {message.name!r}.")
    table = shipped(message.name)
    return Starter(ref=message.ref, csv=write_csv(table), results=tuple(write_results(table)))
