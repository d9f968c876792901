"""The scenario format."""

import re
import tomllib
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, model_validator

from bleedout.engine.protocol import Problem, SetRules
from bleedout.engine.world_rules import WorldRules, find_ruleset
from bleedout.rules.model import MAX_AMOUNT, MAX_DAYS, MAX_DEATH_DICE, Amount, Condition, Health
from bleedout.rules.tables import Row, Table, TableError, parse_range
from bleedout.rules.validation import complaint, nearest
from bleedout.storage.shipped import shipped

MAX_BYTES = 1024 * 1024
# The TOML reader's time grows with the square of a dotted key's length.
KEY = r"""[\w-]++|"(?:[^"\\\n]|\\.){0,200}+"|'[^'\n]{0,200}+'"""
LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{KEY})[ \t]*+){{50}}")
FigureName = Annotated[str, Field(min_length=1, max_length=100)]


class ScenarioError(Exception):
    pass


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class FigureSheet(Strict):
    hp: Annotated[int, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
    max_hp: Amount | None = None
    iq: Amount | None = None
    talent: Literal["physicker", "master"] | None = None
    doses: Amount = 0
    con: Amount | None = None
    intelligence: Amount | None = Field(None, alias="int")

    @model_validator(mode="after")
    def _starts_up(self) -> Self:
        if self.hp < 0:
            raise ValueError("figures start up, so hp can't be below 0")
        if self.max_hp is not None and self.hp > self.max_hp:
            raise ValueError(f"hp ({self.hp}) is above max_hp ({self.max_hp})")
        return self


class Expect(Strict):
    refused: bool | None = None
    hp: Health | None = None
    condition: Condition | None = None
    doses: Amount | None = None
    death_dice: Amount | None = None
    rounds_left: Amount | None = None


class BaseStep(Strict):
    do: str
    dice: Annotated[list[int], Field(max_length=10_000)] | None = None
    expect: Expect = Expect()


class FigureStep(BaseStep):
    who: FigureName


class Damage(FigureStep):
    amount: Amount
    type: Literal[
        "slashing", "piercing", "bludgeoning", "claws", "fire", "lightning", "acid", "cold",
        "necrotic",
    ] = "slashing"  # fmt: skip
    critical: bool = False
    maximum: bool = False


class Heal(FigureStep):
    amount: Amount
    magical: bool = False


class EndTurn(BaseStep):
    who: FigureName | None = None


class Rescue(FigureStep):
    by: FigureName
    dose: bool = False


class Ride(FigureStep):
    days: Annotated[int, Field(ge=1, le=MAX_DAYS)] = 1


class Rest(FigureStep):
    hours: Amount
    hp: Amount = 0


Step = FigureStep | EndTurn
STEPS: dict[str, type[Step]] = {
    "damage": Damage,
    "heal": Heal,
    "end_turn": EndTurn,
    "rescue": Rescue,
    "ride": Ride,
    "exert": FigureStep,
    "rest": Rest,
    "undo": FigureStep,
}
ACTIONS = ("rescue", "ride", "exert", "rest")


class TableRow(Strict):
    total: str | int
    death_dice: Annotated[int, Field(ge=0, le=MAX_DEATH_DICE)] = 0
    outcome: Literal["fatal", "dead"] | None = None
    text: str = ""


class Document(Strict):
    format: Literal[1] = 1
    ruleset: str
    options: dict[str, JsonValue] = Field(default_factory=dict)
    table: list[TableRow] | None = None
    figures: Annotated[dict[FigureName, FigureSheet], Field(max_length=100)]
    steps: Annotated[list[dict[str, Any]], Field(max_length=10_000)]


KEYS = {
    field.alias or name
    for model in (Document, FigureSheet, Expect, TableRow, *STEPS.values())
    for name, field in model.model_fields.items()
}


class Scenario:
    def __init__(self, data: bytes) -> None:
        try:
            document = Document.model_validate(_parse(data))
            self.rules_message = _rules(document)
            self.rules = WorldRules.read(self.rules_message, shipped)
        except ValidationError as error:
            raise ScenarioError(complaint(error, KEYS)) from None
        except (Problem, TableError) as error:
            raise ScenarioError(str(error)) from None
        self.ruleset = find_ruleset(document.ruleset)
        self.figures = document.figures
        self.steps = [self._step(number, step) for number, step in enumerate(document.steps, 1)]

    def _step(self, number: int, fields: dict[str, Any]) -> Step:
        try:
            step = _step_type(fields.get("do")).model_validate(fields)
            self._check(step)
        except ValidationError as error:
            raise ScenarioError(f"step {number}: {complaint(error, KEYS)}") from None
        except ScenarioError as error:
            raise ScenarioError(f"step {number}: {error}") from None
        return step

    def _check(self, step: Step) -> None:
        for key in ("who", "by"):
            name = getattr(step, key, None)
            if name is not None and name not in self.figures:
                raise ScenarioError(
                    f"{key}: no figure is called {name!r}.{nearest(name, self.figures)}"
                )
        if step.who is None and step.expect.model_fields_set - {"refused"}:
            raise ScenarioError("who: missing, so it isn't clear whom `expect` is about.")
        if step.do not in ACTIONS:
            return
        action = next((each for each in self.ruleset.actions if each.name == step.do), None)
        if action is None:
            raise ScenarioError(f"do: the {self.ruleset.id} rules have no {step.do!r}.")
        if isinstance(step, Rescue) and step.dose and not action.blanks:
            raise ScenarioError(f"dose: the {self.ruleset.id} rules have no doses.")


def _parse(data: bytes) -> dict[str, Any]:
    source = _decoded(data)
    try:
        if LONG_KEY.search(source):
            raise RecursionError
        document = tomllib.loads(source)
        _check_numbers(document)
    except RecursionError:
        raise ScenarioError("its brackets or keys are nested too deeply.") from None
    except ValueError as error:
        raise ScenarioError(f"this isn't valid TOML: {error}{_line_of(error, source)}") from None
    return document


def _decoded(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ScenarioError("a scenario may be 1 MB at most.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ScenarioError("this isn't UTF-8 text. Save it again as UTF-8.") from None


def _check_numbers(value: object) -> None:
    """TOML stops at 64 bits. Python's reader doesn't, and can't print all that it reads."""
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError("a number is too large.")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_numbers(inner)


def _line_of(error: ValueError, source: str) -> str:
    """The text at the fault, in ASCII, which shows up a pasted fence or an invisible character."""
    place = re.search(r"line (\d+), column (\d+)", str(error))
    if not place:
        return ""
    line, start = source.split("\n")[int(place[1]) - 1], max(0, int(place[2]) - 30)
    return f", near {line[start : start + 60]!a}."


def _step_type(do: object) -> type[Step]:
    if do is None:
        raise ScenarioError("do: missing.")
    if not isinstance(do, str) or do not in STEPS:
        raise ScenarioError(
            f"do: {do!r} is not one of {', '.join(STEPS)}.{nearest(str(do), STEPS)}"
        )
    return STEPS[do]


def _rules(document: Document) -> SetRules:
    names = find_ruleset(document.ruleset).table_names
    options = dict(document.options)
    # Every figure in a scenario is covered, so this option is only checked.
    if options.pop("covers", "players") not in ("players", "everyone"):
        raise ScenarioError('options.covers: should be "players" or "everyone".')
    if document.table is not None and not names:
        raise ScenarioError(f"table: the {document.ruleset} rules have no tables.")
    tables = {} if document.table is None else dict.fromkeys(names, _table(document.table))
    return SetRules(ref=0, ruleset=document.ruleset, stamp="play", options=options, tables=tables)


def _table(rows: list[TableRow]) -> Table:
    try:
        return Table(rows=tuple(sorted(map(_row, rows), key=lambda row: row.low)))
    except ValidationError as error:
        raise ScenarioError(f"table: {complaint(error)}") from None
    except TableError as error:
        raise ScenarioError(f"table: {error}") from None


def _row(row: TableRow) -> Row:
    low, high = parse_range(str(row.total))
    return Row(low=low, high=high, text=row.text, death_dice=row.death_dice, outcome=row.outcome)
