"""What every reader finds, and what comes of it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bleedout.rules.table_dice import FORMULA, Dice
from bleedout.rules.tables import Table, folded, range_in

MAX_BYTES = 700 * 1024  # In base64 it still fits a message.
MAX_COLUMNS = 50
# Far more than a table and whatever surrounds it. Readers stop here.
MAX_LINES = 5000
# A table that is longer is refused whichever column has its totals.
_LINES_SAMPLED = 500

_MONTH = r"(?!to\b|or\b|and\b)[^\W\d]{3,10}\.?"  # in any language
_DATE = re.compile(
    rf"\d\d?\.?[-/]{_MONTH}(?:[-/ ]\d+)?|\d\d\. [^\W\d]{{3,4}}\.?(?: \d+)?"
    rf"|{_MONTH}[-/]\d+(?:[-/]\d+)?"
    r"|(?:\d\d? )?(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w* \d+(?:,? \d+)?"
    r"|\d\d? (?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w{0,6}"
    r"|\d+([-/.]) ?\d+\1 ?\d+(?:[ T].*)?|\d\d?/\d+|\d\d?\.(?:0[1-9]|1[0-2])|\d+月\d+日"
    r"|[2-6]\d{4}(?:[.,]0+)?",  # a date shown as its count of days since 1900
    re.I,
)
_DIGIT = re.compile(r"\d")
_DICE = re.compile(rf"(?<![^\W_])({FORMULA})(?![^\W_])")


class Line(NamedTuple):
    place: str  # as the GM would look for it, such as "row 4"
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass
class Sheet:
    """Lines of cells, with the title and the words that came just before them."""

    lines: list[Line]
    title: str = ""
    preamble: str = ""

    @cached_property
    def totals_column(self) -> tuple[int, int]:
        """The first column that is mostly totals, and how many lines have one there."""
        counts = Counter(
            column
            for line in [each for each in self.lines if each.filled[1:]][:_LINES_SAMPLED]
            for column, cell in enumerate(line.cells[:MAX_COLUMNS])
            if cell and is_total(cell)
        )
        most = max(counts.values(), default=0)
        column = min((each for each in counts if 2 * counts[each] > most), default=0)
        return column, counts[column]


@dataclass
class Reading:
    table: Table
    # What was read in a way that the GM might not expect.
    remarks: list[str] = field(default_factory=list)


def bare(cell: str) -> str:
    """A total or a heading without Markdown's emphasis."""
    return cell.strip("*_` ")


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(folded(cell[:60])))


def is_total(cell: str) -> bool:
    """A date counts, so that its row is refused and not passed over."""
    return (
        len(cell) < 60
        and bool(_DIGIT.search(cell))
        and (range_in(bare(cell)) is not None or is_date(cell))
    )


def follows(earlier: str | None, later: str | None) -> bool:
    """Whether two ranges are neighbours, rising or falling."""
    before, after = range_in(earlier or ""), range_in(later or "")
    if not (before and after):
        return False
    rising = before[1] is not None and after[0] == before[1] + 1
    return rising or (before[0] is not None and after[1] == before[0] - 1)


def dice_in(words: str) -> list[Dice]:
    found = (Dice.read(formula) for formula in _DICE.findall(folded(words[-2000:])))
    return [dice for dice in found if dice]
