"""Injury tables in the forms that GMs edit: CSV files and Foundry RollTables."""

from bleedout.tables.roll_tables import Result, read_results, write_results
from bleedout.tables.spreadsheets import MAX_BYTES, read_csv, write_csv

__all__ = [
    "MAX_BYTES",
    "Result",
    "read_csv",
    "read_results",
    "write_csv",
    "write_results",
]
