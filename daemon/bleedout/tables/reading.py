"""What comes of reading a GM's table."""

from dataclasses import dataclass, field

from bleedout.model.table import Table
from bleedout.tables.left_out import LeftOut


@dataclass
class Reading:
    table: Table
    # What was read in a way that the GM might not expect.
    remarks: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    # The rows with only the effects that are spelled out. A RollTable's edits are kept by these.
    as_written: Table | None = None
