"""Where a sheet's titles, headings, totals and rows are."""

import re
from itertools import pairwise
from typing import NamedTuple

from bleedout.model.table import TableError
from bleedout.model.table_dice import TableDice
from bleedout.tables.columns import TOTALS, kind_of
from bleedout.tables.sheet import MAX_COLUMNS, Line, Sheet, bare, follows, is_total
from bleedout.tables.stated import stated_in


class Layout(NamedTuple):
    titles: list[Line]
    header: Line
    body: list[Line]
    # What each column's heading says that it holds.
    kinds: list[str | None]
    # Whether the totals have one of our own headings.
    ours: bool
    # Subheadings, footnotes, and what stands to the left of blocks that are side by side.
    skipped: list[Line]


def find_layout(lines: list[Line]) -> Layout:
    lines = _unmerged(lines)
    guess = Sheet(lines).totals_column[0]
    titles, header, body = _parts(lines, guess)
    header, body, skipped = _stacked(header, body, guess)
    kinds, ours = _kinds(header, body, 0 if skipped else guess)
    body = [line for line in body if line.filled != header.filled]
    skipped += [line for line in body if _is_caption(line, kinds)]
    body = [line for line in body if not _is_caption(line, kinds)]
    return Layout(titles, header, body, kinds, ours, skipped)


def _unmerged(lines: list[Line]) -> list[Line]:
    """A title that is merged across the table, or a column that is two wide, is read once."""
    lines = list(map(_title_once, lines))
    wide = [line for line in lines if line.filled[1:]]
    twins = {
        n
        for n in range(1, MAX_COLUMNS)
        if wide[1:] and all(line.cell(n) == line.cell(n - 1) for line in wide) and wide[0].cell(n)
    }
    return [Line(at, [c for n, c in enumerate(cells) if n not in twins]) for at, cells in lines]


def _title_once(line: Line) -> Line:
    if not line.filled[1:] or len(set(line.filled)) > 1 or is_total(line.filled[0]):
        return line
    return Line(line.place, line.cells[: line.cells.index(line.filled[0]) + 1])


def _parts(lines: list[Line], totals: int) -> tuple[list[Line], Line, list[Line]]:
    """The titles, the header and the lines below it. The header may be an empty line."""
    data = [n for n, line in enumerate(lines) if is_total(line.cell(totals)) and line.filled[1:]]
    # One line that only looks like a row, such as a dated title, may stand above named totals.
    for n, line in enumerate(lines[: data[1] if data[1:] else None]):
        names_totals = any(kind_of(cell) in ("total", "from") for cell in line.filled)
        if n not in data and line.filled[1:] and (names_totals or _is_dice(line.cell(totals))):
            # Of two rows of headings, which the totals' heading is merged over, the lower counts.
            twice = any(line.cell(totals) == each.cell(totals) for each in lines[n + 1 : n + 2])
            return lines[: n + twice], lines[n + twice], lines[n + twice + 1 :]
    if not data:
        raise TableError(
            "No table was found: each row needs its total, such as 7, 7 to 12 or 25+, "
            "and then its words, in cells or in a numbered or bulleted list."
        )
    # A first total that is mistyped, or has no words, must not pass for a heading or a title.
    first = next(n for n, line in enumerate(lines) if n in data or _is_row(line, totals))
    above = [n for n in range(first) if lines[n].filled[1:] or not lines[n].cell(totals)]
    if not above:
        return lines[:first], Line(lines[first].place, []), lines[first:]
    n = max(reversed(above), key=lambda n: sum(map(bool, map(kind_of, lines[n].filled))))
    return lines[:n], lines[n], lines[n + 1 :]


def _is_row(line: Line, totals: int) -> bool:
    cell = line.cell(totals)
    starts_as_total = re.match(r"-?\d{1,3}\b", cell) and not any(stated_in(cell))
    return bool(starts_as_total and (line.filled[1:] or is_total(cell)))


def _is_dice(heading: str) -> bool:
    return TableDice.read(bare(heading)) is not None


def _stacked(header: Line, body: list[Line], totals: int) -> tuple[Line, list[Line], list[Line]]:
    """A long table is often printed in blocks side by side. Last comes what is left of them."""
    starts = _repeats(header, totals) or _continuations(header, body, totals)
    if len(starts) < 2:
        return header, body, []
    width = starts[1] - starts[0]
    lines = []
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        for place, cells in body:
            block = cells[start:end]
            lines.append(Line(place, [*block[:width], *filter(None, block[width:])]))
    heading = Line(header.place, header.cells[starts[0] : starts[1]])
    margin = [Line(place, cells[: starts[0]]) for place, cells in body if starts[0]]
    return heading, [line for line in lines if line.filled], margin


def _repeats(header: Line, totals: int) -> list[int]:
    """Where the same headings start again."""
    starts = [n for n, cell in enumerate(header.cells) if cell and cell == header.cell(totals)]
    blocks = {tuple(filter(None, header.cells[a:b])) for a, b in pairwise([*starts, None])}
    return starts if len(blocks) == 1 and len(blocks.pop()) > 1 else []


def _continuations(header: Line, body: list[Line], totals: int) -> list[int]:
    """The columns whose totals go on from where the last such column stopped."""
    starts = [totals]
    for n in range(totals + 2, len(body[0].cells) if body else 0):
        last = next((line.cell(starts[-1]) for line in reversed(body) if line.cell(starts[-1])), "")
        same = header.cell(n) == header.cell(totals) or not header.cell(n)
        if same and follows(bare(last), bare(body[0].cell(n))) and body[0].cell(n + 1):
            starts.append(n)
    return starts


def _kinds(header: Line, body: list[Line], guess: int) -> tuple[list[str | None], bool]:
    kinds = [kind_of(header.cell(n)) for n in range(MAX_COLUMNS)]
    named = sorted(kind for kind in kinds if kind in TOTALS)
    if named in (["total"], ["from", "to"]):
        return kinds, True
    if named:
        raise TableError(
            f"In {header.place}, the headings don't make clear where the totals are: "
            "keep one column headed Total, or a pair headed From and To."
        )
    with_dice = (n for n, cell in enumerate(header.cells) if _is_dice(cell))
    totals = next((n for n in with_dice if any(is_total(line.cell(n)) for line in body)), guess)
    kinds[totals] = "total"
    return kinds, False


def _is_caption(line: Line, kinds: list[str | None]) -> bool:
    """A subheading or footnote: only notes, or words alone where a total would be."""
    filled = [
        (k, cell) for k, cell in zip(kinds, line.cells, strict=False) if cell and k != "notes"
    ]
    if not filled:
        return True
    kind, words = filled[0]
    is_words = re.fullmatch(r"(?:[#*`†‡§¹²³({^]|[^\W\d])[^\[]*", words) and not is_total(words)
    return len(filled) == 1 and kind in ("total", "from") and bool(is_words)
