"""Where one table ends and the next begins. Their totals decide that, and not their layout."""

from dataclasses import replace
from itertools import islice, pairwise

from bleedout.model.table_dice import TableDice
from bleedout.tables.columns import kind_of
from bleedout.tables.sheet import (
    MAX_COLUMNS,
    Line,
    Sheet,
    bare,
    follows,
    is_total,
    overlap,
    starts_again,
)
from bleedout.tables.stated import stated_in

# Joining is slow beyond this. What comes later is shown as left out.
_MOST_PARTS = 200


def tables_in(sheets: list[Sheet]) -> list[Sheet]:
    tables: list[Sheet] = []
    blocks = (block for sheet in sheets for block in _blocks(sheet))
    for part in islice((part for block in blocks for part in _split(block)), _MOST_PARTS):
        if tables and _continues(tables[-1], part):
            first = tables.pop()
            lines = first.lines + part.lines[_totals(part)[0][0] :]
            part = _with_lines(first, lines)
        tables.append(part)
    return tables


def _totals(sheet: Sheet) -> list[tuple[int, str]]:
    """Each row's total, with its place among the lines."""
    column = sheet.totals_column[0]
    return [
        (n, bare(line.cell(column)))
        for n, line in enumerate(sheet.lines)
        if line.filled[1:] and is_total(line.cell(column))
    ]


def _with_lines(sheet: Sheet, lines: list[Line]) -> Sheet:
    return replace(sheet, lines=lines, covers=sheet.covers and frozenset(at for at, _ in lines))


def _blocks(sheet: Sheet) -> list[Sheet]:
    """Tables that stand side by side, each under its dice. `layout` joins those of one table."""
    rows = _totals(sheet)
    if not rows or not rows[0][0]:
        return [sheet]
    header, first = sheet.lines[rows[0][0] - 1 : rows[0][0] + 1]
    starts = [
        n
        for n, cell in enumerate(header.cells[:MAX_COLUMNS])
        if (TableDice.read(bare(cell)) or kind_of(cell) == "total") and is_total(first.cell(n))
    ]
    goes_on = any(follows(rows[-1][1], bare(first.cell(n))) for n in starts[1:])
    if goes_on or not starts[1:] or any(is_total(first.cell(n + 1)) for n in starts):
        return [sheet]
    edges = pairwise([0, *starts[1:], None])
    blocks = ([Line(at, cells[a:b]) for at, cells in sheet.lines] for a, b in edges)
    return [replace(sheet, lines=lines, title="", cut_from=sheet.lines) for lines in blocks]


def _split(sheet: Sheet) -> list[Sheet]:
    """Tables that stand one below another. A title or headings part them."""
    rows, starts, earlier = _totals(sheet), [0], list[str]()
    for (before, _), (at, total), (_, after) in zip(rows, rows[1:], rows[2:], strict=False):
        earlier.append(bare(sheet.lines[before].cell(sheet.totals_column[0])))
        if at > before + 1 and starts_again(earlier, total, after):
            starts.append(before + 1)
            earlier = []
    if len(starts) == 1:
        return [sheet]
    parts = [sheet.lines[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]
    untitled = replace(sheet, title="")
    later = replace(untitled, above=())
    return [_with_lines(later if n else untitled, lines) for n, lines in enumerate(parts)]


def _continues(sheet: Sheet, part: Sheet) -> bool:
    """A page break, a blank line or a subheading often cuts a table in two."""
    before, after = _totals(sheet), _totals(part)
    if after and not before and len(sheet.lines) == 1:
        return not after[0][0] and len(sheet.lines[0].cells) == len(part.lines[0].cells)
    if not (before and after and follows(before[-1][1], after[0][1])):
        return False
    ours, theirs = (
        {said.dice for line in each.lines[: rows[0][0]] for said in stated_in(" ".join(line.cells))}
        for each, rows in ((sheet, before), (part, after))
    )
    same_dice = not (ours and theirs) or ours == theirs
    same_column = sheet.totals_column[0] == part.totals_column[0]
    shares_totals = any(overlap(total, later) for _, total in before for _, later in after[:2])
    return same_dice and same_column and not shares_totals
