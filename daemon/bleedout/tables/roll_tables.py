"""Foundry's RollTables, old and new. A result is prose, and then effects as [tags]."""

import re
from collections.abc import Sequence
from itertools import groupby

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from bleedout.model.phrases import quoted
from bleedout.model.table import MAX_TOTAL, Row, Table, TableError, check_row_count
from bleedout.model.table_dice import TableDice
from bleedout.tables import effects, writing
from bleedout.tables.markdown import from_html
from bleedout.tables.reading import Reading


class TableResult(BaseModel):
    """One result of a RollTable, as plain text. Limits are checked in reading, to name the row."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    low: int
    high: int
    text: str


class _Exported(BaseModel):
    """A result as any version of Foundry exports it."""

    range: tuple[int, int]
    type: int | str = "text"
    name: str | None = None
    description: str | None = None
    text: str | None = None
    uuid: str | None = Field(None, alias="documentUuid")
    collection: str | None = Field(
        None, validation_alias=AliasChoices("documentCollection", "collection")
    )
    id: str | None = Field(None, validation_alias=AliasChoices("documentId", "resultId"))

    @property
    def link(self) -> str | None:
        if self.type in (0, "0", "text"):
            return None
        if self.uuid or not (self.collection and self.id):
            return self.uuid
        return f"{'Compendium.' if '.' in self.collection else ''}{self.collection}.{self.id}"

    @property
    def words(self) -> str:
        name, words = self.name or "", from_html(self.description or self.text or "")
        # The dnd5e system's references to its rules mean nothing elsewhere.
        words = re.sub(r"&[Rr]eference\[(?:\w+=)?(\w++)[^\[\]]*+\](?:\{([^{}]*)\})?", _label, words)
        if self.link:
            name, words = (name, words) if name else (words, "")
            return f"@UUID[{self.link}]{{{re.sub('[{}]', '', name)}}} {words}"
        return words if name in words else effects.joined(name, words)


class _Export(BaseModel):
    formula: str | None = None
    results: list[_Exported]


def _label(reference: re.Match[str]) -> str:
    return reference[2] or reference[1]


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*["}]', text) or re.search(r'"results": ?\[', text))


def read_export(text: str, typed: TableDice | None = None) -> Reading:
    try:
        # An export that is shared in a post stands between code fences.
        export = _Export.model_validate_json(text.strip().strip("`").removeprefix("json"))
    except ValidationError as error:
        raise _not_an_export(error) from None
    check_row_count(len(export.results))
    results = []
    numbered = sorted(enumerate(export.results, 1), key=lambda each: each[1].range)
    for (low, high), group in groupby(numbered, key=lambda each: each[1].range):
        same = [(number, result.words, result.link) for number, result in group]
        # Foundry draws every result of a range, which is how a text comes with its Item.
        if sum(not link for _, _, link in same) <= 1 and len(same) < len(numbered):
            same = [(same[0][0], " ".join(words for _, words, _ in same), None)]
        results += [
            (number, TableResult(low=low, high=high, text=words)) for number, words, _ in same
        ]
    dice, remarks = (typed, []) if typed else _dice((export.formula or "").strip())
    return Reading(_table(results, dice), remarks, as_written=_table(results, dice, False))


def _dice(formula: str) -> tuple[TableDice | None, list[str]]:
    dice = TableDice.read(formula)
    if dice or not formula:
        return dice, []
    dice = TableDice.read(re.sub(r"[+-] ?@[\w.]+", "", formula))
    instead = f"only its {dice} is kept" if dice else "the table has no dice of its own"
    return dice, [f"Bleedout can't roll the formula {quoted(formula)}, so {instead}."]


def _not_an_export(error: ValidationError) -> TableError:
    fault = error.errors()[0]
    match fault["loc"]:
        case ("results", int(index), key, *_):
            return TableError(f"In result {index + 1}, the {key} is missing or can't be read.")
        case _ if fault["type"] == "json_invalid":
            return TableError(
                f"The file is not whole JSON ({fault['ctx']['error']}): export the table again."
            )
    return TableError(
        "The file is JSON, but not one RollTable: right-click the table in Foundry "
        "and choose Export Data."
    )


def read_results(results: Sequence[TableResult]) -> Table:
    """The table that a RollTable describes. Raises TableError."""
    check_row_count(len(results))
    return _table(list(enumerate(results, 1)), None)


def _table(
    results: list[tuple[int, TableResult]], dice: TableDice | None, at_its_word: bool = True
) -> Table:
    tagged = effects.uses_tags(result.text for _, result in results)
    rows = []
    for number, result in results:
        with effects.reading(f"result {number} ({result.low} to {result.high})"):
            rows.append((f"result {number}", _read_result(result, tagged, at_its_word)))
    return effects.assemble(rows, dice)


def _read_result(result: TableResult, tagged: bool, at_its_word: bool) -> Row:
    low, high = result.low, result.high
    if high < low:
        raise TableError("The range runs backwards: put the lower total first.")
    if low > MAX_TOTAL or high < -MAX_TOTAL:
        raise TableError(f"The range is out of bounds: keep totals within {MAX_TOTAL}.")
    draft = effects.Effects(tagged=tagged)
    draft.add_text(draft.take_tags(result.text))
    if at_its_word:
        draft.take_at_its_word()
    if high >= MAX_TOTAL:
        return draft.row(max(low, -MAX_TOTAL), None)
    return draft.row(None if low <= -MAX_TOTAL else low, high)


def write_results(table: Table) -> list[TableResult]:
    # A RollTable's range must have both ends.
    return [
        TableResult(
            low=max(row.start, -MAX_TOTAL),
            high=MAX_TOTAL if row.high is None else row.high,
            text=writing.exported(row),
        )
        for row in table.rows
    ]
