"""Excel's .xlsx and LibreOffice's .ods."""

import io
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from bleedout.model.table import TableError
from bleedout.tables.sheet import MAX_BYTES, MAX_COLUMNS, MAX_LINES, TOO_LONG, Line, Sheet

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_UNPACKED = 4 * 1024 * 1024
MAX_SHEETS = 50
# Enough beyond the limit to see that it is broken.
_COLUMNS_READ = 2 * MAX_COLUMNS
# The left, top, right and bottom of a merged cell, counted from 1.
_Area = tuple[int, int, int, int]
_TABLE, _TEXT, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "office")
)


def sheets(data: bytes) -> list[Sheet]:
    # Imported here because most runs never see a GM's file.
    from xml.etree.ElementTree import fromstring
    from zipfile import ZipFile

    try:
        with ZipFile(io.BytesIO(data)) as archive:
            # No member unpacks to more than it declares.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise TableError(
                    f"The workbook unpacks to over {MAX_UNPACKED // 1024**2} MB, far more than "
                    "a table needs: copy the table's cells and paste them."
                )
            if "xl/workbook.xml" in archive.namelist():
                return _within_limit(_xlsx(data))
            if "content.xml" in archive.namelist():
                return _within_limit(_ods(fromstring(archive.read("content.xml"))))
    except TableError:
        raise
    # A damaged workbook makes these libraries raise errors of every kind.
    except Exception:
        raise TableError("The workbook is damaged: open it and save it again.") from None
    raise TableError(
        "The file is an archive or a document, not an .xlsx or .ods workbook: "
        "copy the table out of it, and paste that."
    )


def _within_limit(found: Iterable[Sheet]) -> list[Sheet]:
    """A cell can be repeated without end in a few bytes, so what is read is counted too."""
    kept, size = [], 0
    for sheet in found:
        kept.append(sheet)
        size += sum(len(cell) + 1 for line in sheet.lines for cell in line.filled)
        if len(kept) > MAX_SHEETS or size > MAX_BYTES:
            raise TableError(
                f"The workbook has over {MAX_SHEETS} sheets or {MAX_BYTES // 1024} KB of text, "
                "far more than a table needs: copy the table's cells and paste them."
            )
    return kept


def _xlsx(data: bytes) -> Iterator[Sheet]:
    from xml.etree.ElementTree import parse

    from openpyxl import load_workbook
    from openpyxl.worksheet.cell_range import CellRange

    with warnings.catch_warnings(action="ignore"):
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            if sheet.sheet_state == "visible":
                rows = sheet.iter_rows(1, 2 * MAX_LINES, 1, _COLUMNS_READ, values_only=True)
                grid = {
                    number: ["" if value is None else str(value) for value in row]
                    for number, row in enumerate(rows, 1)
                    if row.count(None) < len(row)
                }
                # openpyxl gives merges only by making every cell of them, however many that is.
                with sheet._get_source() as source:  # type: ignore[attr-defined]
                    merges = parse(source).iterfind(".//{*}mergeCell")
                areas = (CellRange(merge.attrib["ref"]).bounds for merge in merges)
                yield _sheet(grid, areas, sheet.title)


def _sheet(grid: dict[int, list[str]], merges: Iterable[_Area], title: str) -> Sheet:
    """A merged cell counts for every row and column that it covers, where the row has any words."""
    numbers = list(grid)
    if numbers and numbers[-1] > MAX_LINES:
        raise TableError(TOO_LONG)
    for left, top, right, bottom in islice(merges, MAX_LINES):
        if top in grid and left <= MAX_COLUMNS and (words := grid[top][left - 1]):
            width = min(right, MAX_COLUMNS) - left + 1
            for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                grid[number][left - 1 : left - 1 + width] = [words] * width
    return Sheet([Line(f"row {number}", cells) for number, cells in grid.items()], title)


def _ods(content: "Element") -> Iterator[Sheet]:
    for table in content.iter(f"{_TABLE}table"):
        grid: dict[int, list[str]] = {}
        merges: list[_Area] = []
        number = 1
        for row in table.iter(f"{_TABLE}table-row"):
            cells = _ods_cells(row, number, merges)
            repeats = _count(row, "rows-repeated")
            if any(cells):
                grid |= dict.fromkeys(range(number, number + min(repeats, MAX_LINES + 1)), cells[:])
            number += repeats
        yield _sheet(grid, merges, table.get(f"{_TABLE}name", ""))


def _count(element: "Element", what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _ods_cells(row: "Element", number: int, merges: list[_Area]) -> list[str]:
    """Adds the row's merged cells to `merges`."""
    cells: list[str] = []
    for cell in row:
        # A date may be shown as "7-12", and must not pass for the range that was typed.
        words = cell.get(f"{_OFFICE}date-value") or "\n".join(
            map(_ods_words, cell.findall(f"{_TEXT}p"))
        )
        wide, tall = _count(cell, "columns-spanned"), _count(cell, "rows-spanned")
        if wide * tall > 1:
            merges.append((len(cells) + 1, number, len(cells) + wide, number + tall - 1))
        cells += [words] * min(_count(cell, "columns-repeated"), _COLUMNS_READ - len(cells))
    return cells + [""] * (_COLUMNS_READ - len(cells))


def _ods_words(element: "Element") -> str:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " "
    inner = (_ods_words(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
