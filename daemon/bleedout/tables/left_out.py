"""The last guard against a shape that no reader knows: all that isn't in the table is shown."""

import re

from bleedout.model.base import Validated
from bleedout.model.phrases import folded
from bleedout.model.table import MAX_TOTAL, Table
from bleedout.model.table_dice import FORMULA
from bleedout.tables.sheet import Line
from bleedout.tables.stated import stated_in

_LONGEST_SHOWN = 300
# A title such as "Wounds (2d6)" has been read, if its dice are the table's.
_LONGEST_TITLE = 4
# After other words, as in "Natural 20:", only a mark shows that a number is a total.
_NUMBER = re.compile(
    r"\W*?(?:(?P<first>-?[0-9]{1,3})(?!\d)"
    r"|(?:[^\W\d]+ ){1,4}(?P<later>-?[0-9]{1,3})(?:[:+)-]| or ))"
)


class LeftOut(Validated):
    place: str
    words: str
    # It names a total that the table has no row for.
    like_a_row: bool


def left_out(line: Line, table: Table | None) -> list[LeftOut]:
    """Nothing for a line with no words. Without a `table`, it can't be a row."""
    words = " ".join(" ".join(line.filled).split())
    if not re.search(r"[^\W_]", words):
        return []
    shown = words[:_LONGEST_SHOWN] + ("…" if words[_LONGEST_SHOWN:] else "")
    like_a_row = table is not None and _names_missing_total(shown, table)
    is_title = len(re.findall(r"\w+", words)) <= _LONGEST_TITLE and not like_a_row
    if table and is_title and any(str(said.dice) == table.dice for said in stated_in(words)):
        return []
    return [LeftOut(place=line.place, words=shown, like_a_row=like_a_row)]


def _names_missing_total(words: str, table: Table) -> bool:
    start = _NUMBER.match(re.sub(rf"\b{FORMULA}|\b[0-9]e\b", "dice", folded(words)))
    if not start:
        return False
    low, high = table.rows[0].start, table.rows[-1].high
    high = MAX_TOTAL if high is None else high
    if start["first"]:
        return not low <= int(start["first"]) <= high
    return int(start["later"]) in (low - 1, high + 1)
