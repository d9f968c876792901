"""Injury tables in the forms that GMs keep them in.

Each form has one reader, which finds sheets of cells. `layout` finds a sheet's headings, and
`rows` makes a table of it.
"""

from bleedout.tables.delimited import write_csv
from bleedout.tables.files import SeveralTables, read_file, read_text
from bleedout.tables.roll_tables import Result, read_results, write_results
from bleedout.tables.sheet import MAX_BYTES, Reading

__all__ = [
    "MAX_BYTES",
    "Reading",
    "Result",
    "SeveralTables",
    "read_file",
    "read_results",
    "read_text",
    "write_csv",
    "write_results",
]
