"""The dice that a table's heading or lead-in states, and how they agree with its rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bleedout.model.phrases import quoted
from bleedout.model.table import SCORES, Cell, Table, format_range, index_for
from bleedout.model.table_dice import FORMULA, TableDice

# Dice further above a table than this many lines are its own only if they fit it.
_NEAR, _FAR = 3, 30
_MOST_TRIED = 10
_MENTION = re.compile(
    rf"(?<![^\W_])(?P<before>(?:[a-z]+ )?[a-z]+ ?\+ ?)??(?P<dice>{FORMULA}|percentile)"
    r"(?P<suffix>(?:k[hl]?|d[hl]|[rx!])[0-9]*(?![a-z]))?(?![0-9]|[^\W\d]{1,3}\b)",
    re.I,
)
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: str(n) for n, word in enumerate(_WORDS, 1)} | {"twelve": "12", "twenty": "20"}
_COUNT = rf"([0-9]+|{'|'.join(_COUNTS)})"
_SPELLED = re.compile(rf"\b(?:{_COUNT} )?{_COUNT}[- ]sided(?: dice| die)?", re.I)
_SUBTRACTED = rf"(?:{'|'.join(SCORES)}|level|hp|hd|damage|excess|mod|your|the (?:num|dam|exc)|\(|@)"
_CHANGED = re.compile(
    rf"(?: ?[+*/×] ?[\w(@]| ?- ?{_SUBTRACTED}|-[a-z]| (?:and|&) [0-9]*d[0-9]|[,.]? \(?"
    r"(?:and |then )?(?:plus|minus|per|add(?:ing)?|subtract(?:ing)?|modified|twice|keep(?:ing)?"
    r"|drop(?:ping)? (?:the|low|high)\w*|tak(?:e|ing) the|(?:with|at) (?:dis)?advantage)\b)"
    r"[^.,:;|()]{0,40}",
    re.I,
)
# Dice for an amount or a test, which are no roll on the table.
_OTHER_USE = re.compile(
    r" (?:damage|hp|hit|points?|(?:round|turn|minute|hour|day|week|month)s?|feet|ft"
    rf"|{'|'.join(SCORES)}|to (?:save|hit)|sav(?:e|ing)|check|test|vs|against|under)\b",
    re.I,
)


class Stated(NamedTuple):
    dice: TableDice
    # All that was written, if it says more than the dice.
    in_full: str = ""
    other_use: bool = False

    @property
    def remarks(self) -> list[str]:
        trimmed = (
            f"The table says {quoted(self.in_full)}, but its dice are read as plain {self.dice}: "
            "Bleedout adds nothing from a sheet to them."
        )
        return [trimmed] if self.in_full else []


def stated_in(words: str) -> Iterator[Stated]:
    plain = " ".join(re.sub(r"(?<!\d)\*|\*(?!\d)|[_`]", "", words[-2000:]).split())
    plain = _SPELLED.sub(_as_formula, re.sub("[–−]", "-", plain))
    for match in _MENTION.finditer(plain):
        if dice := TableDice.read(match["dice"].lower().replace("percentile", "d%")):
            more = _CHANGED.match(plain, match.end())
            trimmed = more or match["before"] or match["suffix"]
            in_full = plain[match.start() : (more or match).end()].strip() if trimmed else ""
            yield Stated(dice, in_full, bool(_OTHER_USE.match(plain, match.end())))


def _as_formula(spelled: re.Match[str]) -> str:
    return "d".join(_COUNTS.get(word.lower(), word) for word in spelled.groups(""))


def stated_above(lines: Sequence[str], fits: Callable[[TableDice], bool]) -> Stated | None:
    """Dice just above a table are its own even if they don't fit, which is then remarked on."""
    said = [list(stated_in(line)) for line in reversed([*filter(None, lines)][-_FAR:])]
    near = [each for line in said[:_NEAR] for each in line[:5]]
    rolls = [each for each in near if not each.other_use]
    far = [each for line in said[_NEAR:] for each in line[:5] if not each.other_use]
    fitting = set(filter(fits, [*dict.fromkeys(each.dice for each in near + far)][:_MOST_TRIED]))
    ranked = [each for each in rolls if each.dice in fitting] + rolls
    ranked += [each for each in near + far if each.dice in fitting]
    if not ranked:
        return None
    # A title may give the bare dice, and a sentence what is added to them.
    return max((each for each in ranked if each.dice == ranked[0].dice), key=lambda s: s.in_full)


def spans(dice: TableDice, rows: Sequence[Cell]) -> bool:
    """Whether the ends of the dice are the ends of the rows."""
    first, last = min(rows, key=lambda row: row.start), max(rows, key=lambda row: row.start)
    totals = list(dice.chances())
    return first.low in (None, totals[0]) and last.start <= totals[-1] == (last.high or totals[-1])


def unstated(rows: Sequence[Cell]) -> TableDice | None:
    """Only a d66 has totals from 11 to 66 with no digit above 6."""
    d66, ends = TableDice(1, 66), {end for row in rows for end in (row.low, row.high)}
    return d66 if {11, 66} <= ends <= d66.chances().keys() else None


def missing_rows(table: Table) -> list[str]:
    """Remarks on the signs that a table is not whole."""
    return _unlisted_totals(table) + _swallowed_row(table)


def _swallowed_row(table: Table) -> list[str]:
    """Text that is copied from a page of two columns has two rows on a line."""
    first, last = table.rows[0], table.rows[-1]
    if last.high is None:
        return []
    start = re.compile(rf"(?<= ){last.high + 1}(?:[-–][0-9]+|\+)?[.:)]? [A-Z][a-z].*")
    return [
        f"The text of the row for {row.totals} seems to hold another row, {quoted(found[0])}: "
        "if so, give each row a line of its own."
        for row in dict.fromkeys((first, last))
        if (found := start.search(row.text))
    ]


def _unlisted_totals(table: Table) -> list[str]:
    totals = list(TableDice.of(table.dice).chances()) if table.dice else []
    first, last = table.rows[0], table.rows[-1]
    below = [total for total in totals if first.low is not None and total < first.low]
    above = [total for total in totals if last.high is not None and total > last.high]
    return [
        f"{table.dice} can give {format_range(missed[0], missed[-1])}, which has no row, so the "
        f"row for {table.rows[index_for(table.rows, missed[0])].totals} would be used: "
        "check that no row is missing, and that the dice are right."
        for missed in (below, above)
        if missed
    ]
