"""Injury tables: what each total of an injury roll does to a figure.

A table's JSON form is stored in users' worlds, so fields may be added but never renamed.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Annotated, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

DAMAGE_TYPES = ("slashing", "piercing", "bludgeoning", "claws", "fire", "cold")

Status = Literal[
    "shaken",
    "staggered",
    "dazed",
    "winded",
    "slowed",
    "blinded",
    "deafened",
    "mute",
    "prone",
    "disarmed",
    "arm_disabled",
    "leg_disabled",
]
Score = Literal["str", "dex", "con", "int", "wis", "cha"]
Outcome = Literal["fatal", "dead"]

STATUSES: tuple[Status, ...] = get_args(Status)
SCORES: tuple[Score, ...] = get_args(Score)

MAX_ROWS = 200
MAX_TOTAL = 999
MAX_TEXT = 1000
MAX_INJURY = 120
MAX_DEATH_DICE = 20
MAX_STATUSES = 12
MAX_STATUS_NAME = 40
MAX_ROUNDS = 999
MAX_LOSS = 20

# Word processors swap a typed hyphen for any of these.
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212, 0xFE58, 0xFE63, 0xFF0D], "-")

_TOTAL = r"-?[0-9]{1,9}(?:[.,]0{1,2})?"
_RANGE = re.compile(
    rf"(?P<low>{_TOTAL}) ?(?:(?:-{{1,2}}|to|\.\.) ?(?P<high>{_TOTAL})"
    r"|(?P<open>\+|(?:or|and) (?:more|over|up|above|higher)))?"
)


class TableError(ValueError):
    """A table that can't be used. The message is for the GM: the row, the cause and the fix."""


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Affliction(_Model):
    """A status, for a number of rounds or (None) until the Death Dice are cleared."""

    name: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_STATUS_NAME)
    ]
    rounds: int | None = Field(default=None, ge=1, le=MAX_ROUNDS)

    @field_validator("name")
    @classmethod
    def _prefer_known_id(cls, name: str) -> str:
        return known_status(name) or name


class Loss(_Model):
    """Points taken from a score."""

    score: Score
    amount: int = Field(ge=1, le=MAX_LOSS)


class Row(_Model):
    """The result for totals from `low` to `high`, or from `low` upwards if `high` is None."""

    low: int = Field(ge=-MAX_TOTAL, le=MAX_TOTAL)
    high: int | None = Field(ge=-MAX_TOTAL, le=MAX_TOTAL)
    text: str = Field(default="", max_length=MAX_TEXT)
    death_dice: int = Field(default=0, ge=0, le=MAX_DEATH_DICE)
    statuses: tuple[Affliction, ...] = Field(default=(), max_length=MAX_STATUSES)
    injury: str = Field(default="", max_length=MAX_INJURY)
    losses: tuple[Loss, ...] = Field(default=(), max_length=len(SCORES))
    outcome: Outcome | None = None

    @model_validator(mode="after")
    def _runs_upwards(self) -> Self:
        if self.high is not None and self.high < self.low:
            raise TableError(f"The range {self.totals} runs backwards: put the lower total first.")
        return self

    @property
    def totals(self) -> str:
        """The range in words: "7", "7 to 12" or "25+"."""
        return format_range(self.low, self.high)

    @property
    def has_effects(self) -> bool:
        return bool(self.death_dice or self.statuses or self.injury or self.losses or self.outcome)


class Table(_Model):
    """Rows in rising order that cover every total from 1 exactly once."""

    rows: tuple[Row, ...]

    @model_validator(mode="after")
    def _covers_every_total(self) -> Self:
        check_rows([(f"row {number}", row) for number, row in enumerate(self.rows, 1)])
        return self

    def row_for(self, total: int) -> Row:
        """The row for a total; totals beyond either end use the row at that end."""
        return self.rows[max(0, bisect_right(self.rows, total, key=attrgetter("low")) - 1)]


def folded(words: str) -> str:
    """Words without the differences that carry no meaning: case, dashes, spacing, a full stop."""
    plain = unicodedata.normalize("NFKC", words).translate(_DASHES).lower()
    return " ".join(plain.split()).removesuffix(".")


def known_status(name: str) -> Status | None:
    """The id of one of our statuses, however it is spaced or capitalised."""
    key = "_".join(re.split(r"[\s_-]+", folded(name)))
    return next((status for status in STATUSES if status == key), None)


def parse_range(text: str) -> tuple[int, int | None]:
    """Read "7", "7-12", "7 to 12" or "25+" as (low, high); high is None for an open range."""
    match = _RANGE.fullmatch(folded(text))
    if not match:
        raise TableError(
            f"{quoted(text)} is not a total or a range: write it like 7, 7 to 12 or 25+."
        )
    low, high = (int(re.split("[.,]", end)[0]) for end in (match[1], match["high"] or match[1]))
    if max(abs(low), abs(high)) > MAX_TOTAL:
        raise TableError(
            f"{quoted(text)} is out of bounds: keep totals within {MAX_TOTAL}, "
            "and write the last row like 25+."
        )
    if high < low:
        raise TableError(f"{quoted(text)} runs backwards: put the lower total first.")
    return low, None if match["open"] else high


def format_range(low: int, high: int | None) -> str:
    """The reverse of `parse_range`, with "to" because spreadsheets take 7-12 for a date."""
    if high is None:
        return f"{low}+"
    return str(low) if low == high else f"{low} to {high}"


def quoted(value: str) -> str:
    """A GM's own words, made short and safe enough to repeat in a message."""
    shown = "".join(char if char.isprintable() else " " for char in value.strip()[:61])
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'


def check_row_count(count: int) -> None:
    if not count:
        raise TableError("The table has no rows: add one for each total or range, from 1 up.")
    if count > MAX_ROWS:
        raise TableError(
            f"The table has {count} rows and the limit is {MAX_ROWS}: join some into ranges."
        )


def check_rows(rows: Sequence[tuple[str, Row]]) -> None:
    """Refuse rows that miss or repeat a total. Each comes with its name, such as "row 4"."""
    check_row_count(len(rows))
    name, first = rows[0]
    if first.low > 1:
        raise TableError(
            f"The table starts at {first.low}, in {name}, so nothing covers "
            f"{format_range(1, first.low - 1)}: start it at 1."
        )
    for earlier, later in pairwise(rows):
        _check_neighbours(*earlier, *later)


def _check_neighbours(earlier_name: str, earlier: Row, later_name: str, later: Row) -> None:
    both = f"{earlier_name} ({earlier.totals}) and {later_name} ({later.totals})"
    if later.low < earlier.low:
        raise TableError(f"The order of {both} is wrong: put the lower totals first.")
    if earlier.high is None or later.low <= earlier.high:
        raise TableError(
            f"There is an overlap between {both}: both cover {later.low}. "
            "Change one so that each total has one row."
        )
    if later.low > earlier.high + 1:
        raise TableError(
            f"There is a gap between {both}: nothing covers "
            f"{format_range(earlier.high + 1, later.low - 1)}. Add a row or widen one of them."
        )
