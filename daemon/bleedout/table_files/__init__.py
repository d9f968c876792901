"""Injury tables in the forms that GMs edit: CSV files and Foundry RollTables."""

from bleedout.table_files.roll_tables import Result, read_results, write_results
from bleedout.table_files.spreadsheets import MAX_BYTES, read_csv, shipped, write_csv

__all__ = [
    "MAX_BYTES",
    "Result",
    "read_csv",
    "read_results",
    "shipped",
    "write_csv",
    "write_results",
]
