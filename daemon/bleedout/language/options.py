"""A rule file's options, as a model that checks what a GM fills in."""

from functools import partial
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    create_model,
    model_validator,
)

from bleedout.language.format import Option, RuleFile
from bleedout.language.names import ALLY, ALLY_HEALTH, OF_THE_BLOW, SHEET_SCORES
from bleedout.model.base import Validated
from bleedout.model.cards import text
from bleedout.model.data import to_data
from bleedout.model.formulas import MAX_LENGTH, Name, has_dice, parse
from bleedout.model.table import MAX_STATUS_NAME
from bleedout.model.validation import Explained, nearest


def options_model(file: RuleFile) -> type[Validated]:
    def needs_are_met(options: Validated) -> Validated:
        for name, option in file.options.items():
            if option.needs and getattr(options, name) and not getattr(options, option.needs):
                cause = Explained(
                    f'this needs {option.needs} ("{file.options[option.needs].name}")'
                )
                fault: Any = {"type": "value_error", "loc": (name,), "ctx": {"error": cause}}
                raise ValidationError.from_exception_data("Options", [fault | {"input": None}])
        return options

    fields: dict[str, Any] = {name: _field(file, each) for name, each in file.options.items()}
    validators: Any = {"_needs": model_validator(mode="after")(needs_are_met)}
    return create_model("Options", __base__=Validated, __validators__=validators, **fields)


def _field(file: RuleFile, option: Option) -> tuple[Any, Any]:
    extra: dict[str, Any] = {}
    if option.kind:
        extra["format"] = "formula" if option.is_formula else option.kind
    if option.suggest:
        extra["suggestions"] = [
            {"value": value, "label": to_data(text(f"{file.id}.{label.key}"))}
            for value, label in option.suggest.items()
        ]
    return _kind(file, option), Field(option.default, json_schema_extra=extra)


def _kind(file: RuleFile, option: Option) -> Any:
    if option.choices:
        return Literal[tuple(option.choices)]
    if isinstance(option.default, bool):
        return bool
    if isinstance(option.default, int) and not option.kind:
        return Annotated[int, Field(ge=option.low, le=option.high)]
    longest = MAX_STATUS_NAME if option.kind == "status" else MAX_LENGTH
    typed = Annotated[str, Field(max_length=longest), BeforeValidator(_as_text)]
    if option.is_formula:
        return Annotated[typed, AfterValidator(partial(_checked_formula, file, option))]
    return typed


def _as_text(value: object) -> object:
    return str(value).strip() if type(value) in (int, str) else value


def _checked_formula(file: RuleFile, option: Option, written: str) -> str:
    if not written:
        return written
    formula, scores = parse(written), (*SHEET_SCORES, *file.scores)
    allies = [ALLY + score for score in (*scores, *ALLY_HEALTH)]
    known = ["hp", "max_hp", *OF_THE_BLOW, *scores, *(allies if option.ally else ())]
    for each in formula.names:
        if each.name in allies and not option.ally:
            raise Explained(f"no ally takes part in this, so it can't use {each.name}")
        if each.name not in known:
            raise Explained(f"there is no name {each.name}.{nearest(each.name, known)}")
        if each != Name(each.name):
            raise Explained(f"{each.name} can only be used as a number here")
    if option.kind == "test" and not formula.is_test:
        raise Explained("a test compares two things. Write it like 1d20 >= 12")
    if option.kind != "test" and formula.is_test:
        raise Explained("this is a number, so it can't be a comparison")
    if option.kind == "formula" and has_dice(formula.tree):
        raise Explained("this is never rolled, so it can't have dice")
    return written
