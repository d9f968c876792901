"""Tables as the results of a Foundry RollTable: prose, then effects as [tags]."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from bleedout.rules.tables import MAX_TOTAL, Row, Table, TableError, check_row_count
from bleedout.tables import effects


class Result(BaseModel):
    """One result of a RollTable, as plain text. Limits are checked in reading, to name the row."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    low: int
    high: int
    text: str


def read_results(results: Sequence[Result]) -> Table:
    """The table that a RollTable describes. Raises TableError."""
    check_row_count(len(results))
    rows = []
    for number, result in enumerate(results, 1):
        with effects.reading(f"result {number} ({result.low} to {result.high})"):
            rows.append((f"result {number}", _read_result(result)))
    return effects.assemble(
        rows, "put tags such as [2 DD] or [Fatal] after the text of its results"
    )


def write_results(table: Table) -> list[Result]:
    # A RollTable's range must have an upper end.
    return [
        Result(
            low=max(row.start, -MAX_TOTAL),
            high=MAX_TOTAL if row.high is None else row.high,
            text=_write_text(row),
        )
        for row in table.rows
    ]


def _read_result(result: Result) -> Row:
    if result.high < result.low:
        raise TableError("The range runs backwards: put the lower total first.")
    if abs(result.low) > MAX_TOTAL:
        raise TableError(f"The range is out of bounds: keep totals within {MAX_TOTAL}.")
    draft = effects.Draft()
    draft.add_text(draft.take_tags(result.text))
    return draft.row(result.low, None if result.high >= MAX_TOTAL else result.high)


def _write_text(row: Row) -> str:
    parts = [
        effects.write_prose(row.text),
        f"[{row.death_dice} DD]" if row.death_dice else "",
        *map(effects.write_status_tag, row.statuses),
        *(f"[-{loss.amount} {loss.score.upper()}]" for loss in row.losses),
        effects.write_tag(f"Injury: {row.injury}") if row.injury else "",
        f"[{row.outcome.capitalize()}]" if row.outcome else "",
    ]
    return " ".join(filter(None, parts))
