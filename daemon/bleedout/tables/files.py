"""Which form a file is in, and which of its tables is meant."""

from bleedout.rules.tables import TableError, quoted, range_in
from bleedout.tables import delimited, lists, markdown, roll_tables, workbooks
from bleedout.tables.rows import read_sheet
from bleedout.tables.sheet import MAX_BYTES, Reading, Sheet, bare, is_total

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


def read_file(data: bytes, which: int | None = None) -> Reading:
    """The table in a GM's file, or the one numbered `which` from 1. Raises TableError."""
    if len(data) > MAX_BYTES:
        raise TableError(
            f"The file is over {MAX_BYTES // 1024} KB, far more than a table needs: "
            "save or paste only the table."
        )
    for start, what in _OTHER_FILES.items():
        if data.startswith(start):
            raise TableError(f"The file is {what}.")
    if data.startswith(b"PK\x03\x04"):
        return read_sheet(_chosen(workbooks.sheets(data), which))
    return read_text(_decoded(data), which)


def read_text(source: str, which: int | None = None) -> Reading:
    text = source.replace("\r\n", "\n").replace("\r", "\n")
    if roll_tables.is_json(text):
        return roll_tables.read_export(text)
    return read_sheet(_chosen(_sheets_in(text), which))


def _decoded(data: bytes) -> str:
    # Imported here because most runs never see a GM's file.
    from charset_normalizer import from_bytes

    # Left to consider every code page, it takes short Western files for other alphabets.
    readings = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"],
        threshold=1.0,
        preemptive_behaviour=False,
    )
    if not readings:
        raise TableError("The file is neither text nor a workbook: save it as UTF-8, or as .xlsx.")
    # Bytes that are good UTF-8 are meant as that, even where their signs look odd to the library.
    return str(min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset))


def _sheets_in(text: str) -> list[Sheet]:
    """Markdown tables if there are any; else cells or lists, whichever finds more totals."""
    tables = markdown.sheets(text)
    if any(map(_totals, tables)):
        return tables
    cells, fault = delimited.sheet(text)
    numbered, bulleted = lists.sheets(text)
    if _ranges(cells) >= max(map(_totals, numbered), default=2 if bulleted else 1):
        if fault:
            raise fault
        return [cells]
    return numbered or bulleted or [cells]


def _totals(sheet: Sheet) -> int:
    return sheet.totals_column[1]


def _ranges(sheet: Sheet) -> int:
    """Without dates, which the first words of a list's item may resemble."""
    column = sheet.totals_column[0]
    return sum(bool(line.cells[1:] and range_in(bare(line.cell(column)))) for line in sheet.lines)


def _chosen(sheets: list[Sheet], which: int | None) -> Sheet:
    # One number among a sheet's notes doesn't make it a rival to a real table.
    found = [sheet for sheet in sheets if _totals(sheet) > 1]
    # Nor does a list of prices, whose numbers don't come first.
    found = [sheet for sheet in found if _leads_with_totals(sheet)] or found
    found = found or [max(sheets, key=_totals, default=Sheet([]))]
    if which is None and len(found) > 1:
        raise SeveralTables([_name(sheet) for sheet in found])
    if not 1 <= (which or 1) <= len(found):
        raise TableError(f"There is no table number {which}: the file holds {len(found)}.")
    return found[(which or 1) - 1]


def _leads_with_totals(sheet: Sheet) -> bool:
    return sum(is_total(line.filled[0]) for line in sheet.lines if line.filled) > 1


def _name(sheet: Sheet) -> str:
    first = next(line for line in sheet.lines if line.filled)
    return f"{quoted(sheet.title or ' '.join(first.filled))} at {first.place}"
