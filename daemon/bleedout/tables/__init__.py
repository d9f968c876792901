"""Injury tables in the forms that GMs keep them in.

Each form has one reader, which finds sheets of cells. `parts` cuts and joins those into tables,
`layout` finds a table's headings, and `rows` reads it. `left_out` shows the rest.
"""

from bleedout.tables.delimited import write_csv
from bleedout.tables.files import SeveralTables, read_file, read_text
from bleedout.tables.reading import Reading
from bleedout.tables.roll_tables import TableResult, read_results, write_results
from bleedout.tables.sheet import MAX_BYTES

__all__ = [
    "MAX_BYTES",
    "Reading",
    "SeveralTables",
    "TableResult",
    "read_file",
    "read_results",
    "read_text",
    "write_csv",
    "write_results",
]
