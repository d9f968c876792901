"""Tables as CSV files, however a spreadsheet has saved them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest

from bleedout.rules.tables import (
    Row,
    Table,
    TableError,
    check_row_count,
    folded,
    parse_range,
    quoted,
)
from bleedout.tables import effects
from bleedout.tables.effects import Draft

MAX_BYTES = 256 * 1024
HEADER = ("Total", "Text", "Death Dice", "Statuses", "Injury", "Losses", "Outcome")

_HEADER_WITHIN = 100  # rows
_MAX_COLUMNS = 50
_HEADINGS = {
    "total": r"totals?|roll|range|roll total",
    "from": r"from|low|min",
    "to": r"to|high|max",
    "text": r"text|description|result",
    "dice": effects.DICE,
    "statuses": r"status(?:es)?|conditions?",
    "injury": r"(?:lasting )?injur(?:y|ies)",
    "losses": r"(?:score )?loss(?:es)?",
    "outcome": r"outcomes?",
    "effects": r"effects?|tags",
    "notes": r"(?:\w+ )?(?:notes?|comments?|remarks?)(?: .*)?|source|page|id",
}
_EFFECT_COLUMNS: dict[str, Callable[[Draft, str], None]] = {
    "dice": Draft.add_dice,
    "statuses": Draft.add_statuses,
    "injury": Draft.add_injury,
    "losses": Draft.add_losses,
    "outcome": Draft.add_outcome,
    "effects": Draft.add_effects,
}

_MONTH = r"(?!to\b|or\b|and\b)[^\W\d]{3,10}\.?"  # in any language
_DATE = re.compile(
    rf"\d\d?\.?[-/ ]{_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/]\d+(?:[-/]\d+)?"
    r"|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w* \d+(?:,? \d+)?"
    r"|\d+([-/.]) ?\d+\1 ?\d+(?:[ T].*)?|\d\d?/\d+|\d\d?\.(?:0[1-9]|1[0-2])|\d+月\d+日"
    r"|[2-6]\d{4}(?:[.,]0+)?",  # a date shown as its count of days since 1900
    re.I,
)
_FORMULA = re.compile(r"'*[=+\-@]")
_FORMULA_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|ERROR!|DIV/0!)|Err:\d+")


def read_csv(data: bytes) -> Table:
    """The table in a GM's file. Raises TableError."""
    if len(data) > MAX_BYTES:
        raise TableError(
            f"The file is over {MAX_BYTES // 1024} KB, far more than a table needs: "
            "save only the sheet with the table, as CSV."
        )
    # Imported here because most runs never see a GM's file.
    from charset_normalizer import from_bytes

    # Left to consider every code page, it takes short Western files for other alphabets.
    decoded = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"],
        threshold=1.0,
        preemptive_behaviour=False,
    ).best()
    if decoded is None:
        raise TableError('The file is not text: save it from your spreadsheet as "CSV UTF-8".')
    return _read_text(str(decoded))


def write_csv(table: Table) -> str:
    """Text to save as UTF-8, line ends untouched. Excel needs its leading byte-order mark."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(HEADER)
    writer.writerows(map(_as_text, _write_row(row)) for row in table.rows)
    return "\ufeff" + out.getvalue()


def _read_text(text: str) -> Table:
    # Excel hides a "sep=" line, so it must not count as a row.
    text = re.sub(r"\Asep=.(?:\r\n?|\n)", "", text)
    delimiter, header_number, header = _find_header(text)
    kinds = [_kind(heading) for heading in header]
    _check_header(header_number, kinds)
    records = [
        (f"row {number}", cells)
        for number, cells in _records(text, delimiter)
        if number > header_number and cells != header and not _is_caption(cells, kinds)
    ]
    check_row_count(len(records))
    rows = []
    for place, cells in records:
        with effects.reading(place):
            rows.append((place, _read_row(cells, header, kinds)))
    return effects.assemble(
        rows, "fill in a Death Dice, Statuses, Injury, Losses or Outcome column"
    )


def _reader(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Rows that hold something, numbered as a spreadsheet shows them."""
    number = 0
    try:
        # Strict, or an unclosed quotation mark would swallow the rest of the table.
        for number, record in enumerate(_reader(text, delimiter, strict=True), 1):
            if any(cells := [_clean(cell) for cell in record]):
                yield number, cells
    except csv.Error:
        raise TableError(
            f"In row {number + 1}, a cell that starts with a quotation mark doesn't end with one: "
            "remove the mark, or save the file from a spreadsheet."
        ) from None


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter that reveals a header, with that header's row number and headings."""
    for delimiter in ",;\t|":
        with suppress(csv.Error):
            records = islice(_reader(text, delimiter, strict=False), _HEADER_WITHIN)
            for number, record in enumerate(records, 1):
                headings = record[:_MAX_COLUMNS]
                kinds = {_kind(cell) for cell in headings if cell} - {None}
                if kinds & {"total", "from"} and len(kinds) > 1:
                    return delimiter, number, [_clean(cell) for cell in headings]
    raise TableError(
        f"The file has no header row: put the headings {', '.join(HEADER)} above the table, "
        "and save it as CSV, not as a workbook."
    )


def _kind(heading: str) -> str | None:
    words = " ".join(re.findall(r"[^\W_]+", folded(heading[:100])))
    return next((kind for kind, names in _HEADINGS.items() if re.fullmatch(names, words)), None)


def _check_header(number: int, kinds: list[str | None]) -> None:
    totals = sorted(kind for kind in kinds if kind in ("total", "from", "to"))
    if totals not in (["total"], ["from", "to"]):
        raise TableError(
            f"In row {number}, the headings don't make clear where the totals are: "
            "keep one column headed Total, or a pair headed From and To."
        )


def _is_caption(cells: list[str], kinds: list[str | None]) -> bool:
    """A subheading or footnote: only notes, or words alone where a total would be."""
    filled = [
        (kind, cell)
        for kind, cell in zip_longest(kinds[: len(cells)], cells)
        if cell and kind != "notes"
    ]
    if not filled:
        return True
    kind, words = filled[0]
    is_words = re.fullmatch(r"(?:[#*`]|[^\W\d])[^\[]*", words) and not _is_date(words)
    return len(filled) == 1 and kind in ("total", "from") and bool(is_words)


def _read_row(cells: list[str], header: list[str], kinds: list[str | None]) -> Row:
    draft = Draft()
    totals = {}
    for index, cell in enumerate(cells):
        kind = kinds[index] if index < len(kinds) else None
        if not cell or kind == "notes":
            continue
        if kind is None:
            raise _unknown_column(cell, header[index] if index < len(header) else "")
        if kind in ("total", "from", "to"):
            totals[kind] = cell
        else:
            _read_cell(draft, kind, cell)
    return draft.row(*_read_totals(totals))


def _read_cell(draft: Draft, kind: str, cell: str) -> None:
    if _FORMULA_ERROR.fullmatch(cell):
        raise TableError(
            f"{quoted(cell)} shows that the spreadsheet took the cell for a formula: type it "
            "again after an apostrophe, or write a loss like DEX -1."
        )
    # In a list of effects, each line of a cell is one item.
    words = draft.take_tags(cell if kind in ("text", "injury") else cell.replace("\n", "; "))
    if kind == "text":
        draft.add_text(words)
    elif not effects.is_blank(words):
        _EFFECT_COLUMNS[kind](draft, words)


def _read_totals(cells: dict[str, str]) -> tuple[int | None, int | None]:
    for cell in cells.values():
        if _is_date(cell):
            raise TableError(
                f"{quoted(cell)} looks like a range that the spreadsheet turned into a date: "
                'type the range again with "to", like 7 to 12.'
            )
    start = cells.get("total") or cells.get("from")
    if not start:
        raise TableError("The total is missing: write one like 7, 7 to 12 or 25+.")
    return parse_range(f"{start} to {cells['to']}" if "to" in cells else start)


def _is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(folded(cell[:60])))


def _unknown_column(cell: str, heading: str) -> TableError:
    # Any such cell may be an effect, and a table that quietly lacks one is worse than a refusal.
    if heading:
        return TableError(
            f"{quoted(cell)} is under {quoted(heading)}, a heading that Bleedout doesn't know: "
            f"use one of {', '.join(HEADER)}, or call the column Notes to have it ignored."
        )
    return TableError(
        f"{quoted(cell)} is in a column with no heading: give it one (Notes to have it ignored), "
        "or put quotation marks around any text that has a comma."
    )


def _write_row(row: Row) -> list[str]:
    return [
        row.totals,
        effects.write_prose(row.text),
        str(row.death_dice),
        effects.write_statuses(row.statuses),
        _write_injury(row.injury),
        # The score comes first because a spreadsheet takes "-1 DEX" for a formula.
        "; ".join(f"{loss.score.upper()} -{loss.amount}" for loss in row.losses),
        (row.outcome or "").capitalize(),
    ]


def _write_injury(injury: str) -> str:
    if injury and effects.is_blank(injury):
        return effects.write_tag(f"Injury: {injury}")
    return effects.write_prose(injury)


def _as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _clean(written: str) -> str:
    """A cell without stray spaces, or the apostrophe that kept it text."""
    cell = "\n".join(filter(None, map(effects.tidy, written.splitlines())))
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
