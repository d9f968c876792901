"""What every reader finds: lines of cells, and the totals among them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bleedout.model.phrases import folded
from bleedout.model.table import MAX_ROWS, MAX_TOTAL, range_in

MAX_BYTES = 700 * 1024  # In base64 it still fits a message.
MAX_COLUMNS = 50
# Far more than a table and whatever surrounds it.
MAX_LINES = 5000
TOO_LONG = f"The file has over {MAX_LINES:,} lines: save or paste only the table."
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
FOOTNOTE_MARK = r"(?:[*†‡§¶⁰¹²³⁴-⁹ᵃᵇᶜ]{1,3}|\[\^?\w{1,2}\]|\^\w{1,2}|\([*†‡a-c]\))"
_MARKED = re.compile(rf"(?<=\S) ?{FOOTNOTE_MARK}(?=[.:)]?$)|^[†‡]")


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
    """Lines of cells, with the title and the lines of words that came before them."""

    lines: list[Line]
    title: str = ""
    above: Sequence[str] = ()
    # The places of further lines of the text that its cells were read from.
    covers: frozenset[str] = frozenset()
    # It is a list with no totals, so they were counted from 1.
    counted: bool = False
    # The whole lines, if it has only some of their columns.
    cut_from: Sequence[Line] = ()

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


def bare(cell: str) -> str:
    """A total or a heading without Markdown's emphasis or a footnote's mark."""
    plain = cell.strip("*_` ")
    return _MARKED.sub("", plain).strip("*_` ") if len(plain) < 60 else plain


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(folded(cell[:60])))


def is_total(cell: str) -> bool:
    """A date counts, so that its row is refused and not passed over."""
    return (
        len(cell) < 60
        and bool(_DIGIT.search(cell))
        and (range_in(bare(cell)) is not None or is_date(cell) or bool(several_ranges(bare(cell))))
    )


def several_ranges(total: str) -> list[str]:
    """Those of a row for "4 and 8-10", or for "1-3, 21-23". None for any other."""
    parts = re.split(r",? (?:and|or|&) |[,;] ", total)
    ends = [range_in(part) for part in parts] if parts[1:] and not range_in(total) else [None]
    numbers = [end for each in ends if each for end in each if end is not None]
    return parts if all(ends) and numbers == sorted(numbers) else []


def follows(earlier: str | None, later: str | None) -> bool:
    """Whether two ranges are neighbours, rising or falling."""
    before, after = range_in(earlier or ""), range_in(later or "")
    if not (before and after):
        return False
    if before[1] is not None:
        # A d66 steps from 16 to 21.
        steps = (1, 5) if before[1] in range(16, 57, 10) else (1,)
        if any(after[0] == before[1] + step for step in steps):
            return True
    return before[0] is not None and after[1] == before[0] - 1


def overlap(one: str | None, other: str | None) -> bool:
    first, second = range_in(one or ""), range_in(other or "")
    if not (first and second):
        return False
    lows = (-MAX_TOTAL if low is None else low for low, _ in (first, second))
    return max(lows) <= min(MAX_TOTAL if high is None else high for _, high in (first, second))


def starts_again(earlier: Sequence[str | None], total: str | None, after: str | None) -> bool:
    """Whether a new table begins with `total`. One that only overlaps its neighbour is a slip."""
    return follows(total, after) and any(
        overlap(each, total) or overlap(each, after) for each in earlier[:-1][:MAX_ROWS]
    )
