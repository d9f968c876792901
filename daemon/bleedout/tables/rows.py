"""From a sheet of cells to a table: its rows, its grid and its dice."""

import re
from collections import Counter

from bleedout.model.phrases import quoted
from bleedout.model.table import (
    MAX_GRID_COLUMNS,
    Cell,
    Row,
    TableError,
    check_row_count,
    check_rows,
    parse_range,
    range_in,
)
from bleedout.model.table_dice import TableDice
from bleedout.tables import effects
from bleedout.tables.columns import KEPT, TOTALS, Column, grid_heading, is_overflow, settle
from bleedout.tables.effects import Effects
from bleedout.tables.layout import find_layout
from bleedout.tables.left_out import left_out
from bleedout.tables.reading import Reading
from bleedout.tables.sheet import (
    MAX_COLUMNS,
    Line,
    Sheet,
    bare,
    is_date,
    several_ranges,
)
from bleedout.tables.stated import spans, stated_above, stated_in, unstated

_DURATION = re.compile(r"(?:for )?[0-9d+-]+ ?(?:round|turn)s?\b", re.I)


def read_sheet(sheet: Sheet, typed: TableDice | None = None) -> Reading:
    _check_width(sheet.lines)
    lines = [Line(at, list(map(_clean, cells[:MAX_COLUMNS]))) for at, cells in sheet.lines]
    lines = [line for line in lines if any(re.search(r"[^-:=+\s]", cell) for cell in line.cells)]
    titles, header, body, kinds, ours, skipped = find_layout(lines)
    check_row_count(len(body))
    body = [_said_once(line, header, kinds) for line in body]
    columns = _columns(header, body, kinds)
    remarks = settle(columns, ours)
    tagged = effects.uses_tags(
        cell for each in columns if each.kind != "notes" for cell in each.cells
    )
    rows = []
    for line in body:
        with effects.reading(line.place):
            rows += [(line.place, row) for row in _read_row(line, columns, tagged)]
    heading = next(each.heading for each in columns if each.kind in TOTALS)
    above = [sheet.title, *sheet.above, *(" ".join(line.filled) for line in titles)]
    cells = [row for _, row in rows]
    stated = stated_above([heading], bool) or stated_above(
        [*above, *(words for words in header.filled if _names_the_roll(words, cells))],
        lambda dice: len(dice.chances()) == len(rows) if sheet.counted else spans(dice, cells),
    )
    dice = typed or (stated.dice if stated else unstated(cells))
    remarks += stated.remarks if stated and not typed else []
    if sheet.counted and dice and len(dice.chances()) == len(rows):
        rows = [
            (place, row.model_copy(update={"low": total, "high": total}))
            for (place, row), total in zip(rows, dice.chances(), strict=True)
        ]
    if empty := [place for place, row in rows if not (row.text or row.has_effects or row.columns)]:
        remarks.append(f"Nothing is written in {', '.join(empty[:10])}.")
    table = effects.assemble(rows, dice)
    table = table.model_copy(update={"keeps_prose": any(KEPT in each for each in header.cells)})
    notes = [Line(f"column {quoted(c.heading)}", c.cells) for c in columns if c.kind == "notes"]
    unread = [each for line in titles + skipped for each in left_out(line, table)]
    return Reading(
        table, remarks, unread + [each for line in notes for each in left_out(line, None)]
    )


def _names_the_roll(heading: str, rows: list[Row]) -> bool:
    """As "Wound (2d6)" may, over the words. "Days (1d4)" doesn't."""
    return any(spans(said.dice, rows) for said in stated_in(heading))


def _clean(written: str) -> str:
    return "\n".join(filter(None, map(effects.tidy, written.splitlines()))) if written else ""


def _check_width(lines: list[Line]) -> None:
    for line in lines:
        if any(line.cells[MAX_COLUMNS:]):
            raise TableError(
                f"In {line.place}, there are more than {MAX_COLUMNS} columns, which is the limit: "
                "remove those that the table doesn't need."
            )


def _said_once(line: Line, header: Line, kinds: list[str | None]) -> Line:
    cells = [
        ""
        if n and cell == line.cells[n - 1] and is_overflow(cell, kinds[n - 1], header.cell(n))
        else cell
        for n, cell in enumerate(line.cells)
    ]
    return Line(line.place, cells)


def _columns(header: Line, body: list[Line], kinds: list[str | None]) -> list[Column]:
    lengths = Counter(len(line.cells) for line in body)
    usual = max(lengths, key=lambda length: (lengths[length], -length))
    columns = [
        Column(bare(header.cell(n)), kinds[n], [line.cell(n) for line in body if line.cell(n)])
        for n in range(min(MAX_COLUMNS, len(header.cells) or usual))
    ]
    # A stray cell to the right of the headings is a mistake, and no column.
    while columns and header.cells and not (columns[-1].heading or columns[-1].kind):
        if 2 * len(columns[-1].cells) > len(body):
            break
        columns.pop()
    # Some programs end every row but the header with a separator.
    longest = max(len(header.cells) or usual, min(lengths) if body[1:] else 0)
    for line in body:
        if len(line.cells) > longest or any(line.cells[len(columns) :]):
            raise _cell_too_many(line)
    for column in columns:
        if (
            not (column.heading or column.kind)
            and column.cells
            and all(map(range_in, column.cells))
        ):
            raise TableError(
                f"In {body[0].place}, there is a second column of numbers and no header row to say "
                "what it holds: put headings such as Total, Text and Death Dice above the table."
            )
    return columns


def _cell_too_many(line: Line) -> TableError:
    return TableError(
        f"In {line.place}, there is a cell too many, or one with no heading. If a comma or other "
        'separator belongs to a cell, as in "Shaken, 1 round", put quotation marks around that '
        "cell; in Markdown, write \\| for a bar."
    )


def _read_row(line: Line, columns: list[Column], tagged: bool) -> list[Row]:
    """One row for each of the line's ranges."""
    draft, totals, grid = Effects(tagged=tagged), {}, []
    for n, column in enumerate(columns):
        cell = line.cell(n)
        if column.kind == "grid":
            grid.append((f"column {quoted(column.heading)}", _grid_cell(column, cell, tagged)))
        elif cell and column.kind in TOTALS:
            totals[column.kind] = bare(cell)
        elif cell and column.kind != "notes":
            _check_not_split(cell, column, columns[n - 1] if n and line.cell(n - 1) else None)
            column.read(draft, cell)
    draft.take_at_its_word()
    ranges = [{"total": each} for each in several_ranges(totals.get("total", ""))] or [totals]
    return [draft.row(*_read_totals(each), _grid(grid)) for each in ranges]


def _check_not_split(cell: str, column: Column, left: Column | None) -> None:
    """A row whose last cells are left out has room for a cell that a comma has split."""
    if left and left.kind in ("statuses", "effects") and column.kind and _DURATION.match(cell):
        raise TableError(
            f"{quoted(cell)} is under {quoted(column.heading)}, but seems to belong to the cell "
            'before it: put quotation marks around a cell such as "Shaken, 1 round".'
        )


def _grid_cell(column: Column, cell: str, tagged: bool) -> Cell:
    totals, label = grid_heading(column.heading) or ("", "")
    draft = Effects(tagged=tagged)
    Column(label, None, []).read(draft, cell)
    draft.take_at_its_word(cell)
    return draft.cell(*parse_range(totals))


def _grid(cells: list[tuple[str, Cell]]) -> tuple[Cell, ...]:
    if len(cells) > MAX_GRID_COLUMNS:
        raise TableError(f"The grid has {len(cells)} columns: use {MAX_GRID_COLUMNS} or fewer.")
    if not any(cell.text or cell.has_effects for _, cell in cells):
        return ()
    cells.sort(key=lambda named: named[1].start)
    check_rows(cells)
    return tuple(cell for _, cell in cells)


def _read_totals(cells: dict[str, str]) -> tuple[int | None, int | None]:
    for cell in cells.values():
        if is_date(cell):
            raise TableError(
                f"{quoted(cell)} looks like a range that the spreadsheet turned into a date: "
                'type the range again with "to", like 7 to 12.'
            )
    start = cells.get("total") or cells.get("from")
    if not start:
        raise TableError("The total is missing: write one like 7, 7 to 12 or 25+.")
    return parse_range(f"{start} to {cells['to']}" if "to" in cells else start)
