"""Which form a file is in, and which of its tables is meant."""

from bleedout.model.decoding import NotText, decoded
from bleedout.model.phrases import quoted
from bleedout.model.table import TableError, range_in
from bleedout.model.table_dice import TableDice
from bleedout.tables import delimited, lists, markdown, roll_tables, workbooks
from bleedout.tables.left_out import left_out
from bleedout.tables.parts import tables_in
from bleedout.tables.reading import Reading
from bleedout.tables.rows import read_sheet
from bleedout.tables.sheet import MAX_BYTES, MAX_LINES, TOO_LONG, Line, Sheet, bare, is_total
from bleedout.tables.stated import stated_above

MOST_CHOICES = 100
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old Office file, or one with a password: save it as a plain .xlsx",
    b"%PDF": "a PDF: copy the table's text out of it, and paste that",
    b"{\\rtf": "rich text: copy the table out of it, and paste that",
}


class SeveralTables(TableError):
    def __init__(self, names: list[str]) -> None:
        listed = "; ".join(f"{number}, {name}" for number, name in enumerate(names[:12], 1))
        more = "; and more" if len(names) > 12 else ""
        super().__init__(f"The file holds {len(names)} tables, so choose one: {listed}{more}.")
        self.names = names[:MOST_CHOICES]


def read_file(data: bytes, which: int | None = None, dice: TableDice | None = None) -> Reading:
    """The table in a GM's file, or the one numbered `which` from 1. Raises TableError.

    `dice` take the place of any that it states.
    """
    if len(data) > MAX_BYTES:
        raise TableError(
            f"The file is over {MAX_BYTES // 1024} KB, far more than a table needs: "
            "save or paste only the table."
        )
    for start, what in _OTHER_FILES.items():
        if data.startswith(start):
            raise TableError(f"The file is {what}.")
    if data.startswith(b"PK\x03\x04"):
        sheets = workbooks.sheets(data)
        source = [
            (f"{line.place} of {quoted(sheet.title)}" if sheets[1:] else line.place, line)
            for sheet in sheets
            for line in sheet.lines
        ]
        return _read_one([t for sheet in sheets for t in tables_in([sheet])], source, which, dice)
    try:
        return read_text(decoded(data), which, dice)
    except NotText:
        raise TableError(
            "The file is neither text nor a workbook: save it as UTF-8, or as .xlsx."
        ) from None


def read_text(source: str, which: int | None = None, dice: TableDice | None = None) -> Reading:
    text = source.replace("\r\n", "\n").replace("\r", "\n")
    if roll_tables.is_json(text):
        return roll_tables.read_export(text, dice)
    # A spreadsheet may save thousands of empty rows.
    if any(map(str.isalnum, "".join(text.split("\n")[MAX_LINES:]))):
        raise TableError(TOO_LONG)
    tables, cells = _tables_in(text)
    lines = cells or [Line(f"line {n}", [line]) for n, line in enumerate(text.split("\n"), 1)]
    return _read_one(tables, [(line.place, line) for line in lines], which, dice)


def _read_one(
    tables: list[Sheet], source: list[tuple[str, Line]], which: int | None, dice: TableDice | None
) -> Reading:
    """`source` is every line of the file, with its place there."""
    offered = _offered(tables)
    if which is None and len(offered) > 1:
        raise SeveralTables([_name(sheet) for sheet in offered])
    if not 1 <= (which or 1) <= len(offered):
        raise TableError(f"There is no table number {which}: the file holds {len(offered)}.")
    chosen = offered[(which or 1) - 1]
    reading = read_sheet(chosen, dice)
    # The sheets of a workbook have the same places, so their lines are told apart by identity.
    held = {id(line) for sheet in offered for line in (*sheet.lines, *sheet.cut_from)}
    covered = {place for sheet in offered for place in sheet.covers}
    for place, line in source:
        if id(line) not in held and line.place not in covered:
            reading.left_out += left_out(Line(place, line.cells), reading.table)
    for number, sheet in enumerate(offered, 1):
        if sheet is not chosen:
            cells = [cell for line in sheet.lines for cell in line.cells]
            reading.left_out += left_out(Line(f"table {number}", cells), None)
    return reading


def _tables_in(text: str) -> tuple[list[Sheet], list[Line]]:
    """Markdown tables if there are any; else cells or lists, whichever finds more totals.

    With them come the file's rows, if it is cut into cells.
    """
    tables = tables_in(markdown.sheets(text))
    numbered, bulleted = lists.sheets(text)
    if any(map(_totals, tables)):
        taken = {place for table in tables for place in table.covers}
        rolled = [each for each in numbered if _is_rolled(each) and not each.covers & taken]
        return tables + rolled, []
    cells, fault = delimited.sheet(text)
    if _ranges(cells) >= max(map(_totals, numbered), default=2 if bulleted else 1):
        if fault:
            raise fault
    elif numbered or bulleted:
        taken = {place for each in numbered for place in each.covers}
        rolled = [each for each in bulleted if _is_rolled(each) and not each.covers & taken]
        return (numbered + rolled if numbered else bulleted), []
    return tables_in([cells]), cells.lines


def _is_rolled(sheet: Sheet) -> bool:
    """Whether a list is a table, and not just some steps to follow."""
    return stated_above(sheet.above[-1:], lambda dice: False) is not None


def _totals(sheet: Sheet) -> int:
    return sheet.totals_column[1]


def _ranges(sheet: Sheet) -> int:
    """Without dates, which the first words of a list's item may resemble."""
    column = sheet.totals_column[0]
    return sum(bool(line.cells[1:] and range_in(bare(line.cell(column)))) for line in sheet.lines)


def _offered(sheets: list[Sheet]) -> list[Sheet]:
    # One number among a sheet's notes doesn't make it a rival to a real table.
    found = [sheet for sheet in sheets if _totals(sheet) > 1]
    # Nor does a list of prices, whose numbers don't come first.
    found = [sheet for sheet in found if _leads_with_totals(sheet)] or found
    return found or [max(sheets, key=_totals, default=Sheet([]))]


def _leads_with_totals(sheet: Sheet) -> bool:
    return sum(is_total(line.filled[0]) for line in sheet.lines if line.filled) > 1


def _name(sheet: Sheet) -> str:
    first = next(line for line in sheet.lines if line.filled)
    return f"{quoted(sheet.title or ' '.join(first.filled))} at {first.place}"
