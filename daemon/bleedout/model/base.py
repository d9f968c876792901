"""The base of every model, and the limits on what may be sent."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_AMOUNT = 9_999
MAX_HEALTH = 1_000_000
MAX_DAYS = 366
MAX_DEATH_DICE = 100
MAX_SCORE = 99
MAX_COUNT = 10**9
MAX_VALUES = 1_000
MAX_NESTING = 16
NESTS = frozenset({dict, list, tuple})

Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Health = Annotated[int, Field(ge=-MAX_HEALTH, le=MAX_HEALTH)]
Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
Id = Annotated[str, Field(min_length=1, max_length=200)]
Name = Annotated[str, Field(max_length=200)]
Condition = Literal["up", "unconscious", "dying", "stable", "dead"]

# What a person fills in: a number, a tick, a choice, some text, or the faces of dice.
Value = bool | int | Annotated[str, Field(max_length=20_000)] | list[int]
Values = Annotated[dict[Id, Value], Field(max_length=MAX_VALUES)]


def shallow(data: dict[str, Any]) -> dict[str, Any]:
    """Whatever is stored must be readable again from inside a journal record."""
    nests: list[tuple[Any, int]] = [(data, 1)]
    for nest, depth in nests:
        if depth > MAX_NESTING:
            raise ValueError(f"may be nested {MAX_NESTING} deep at most")
        for inner in nest.values() if type(nest) is dict else nest:
            if type(inner) in NESTS:
                nests.append((inner, depth + 1))
    return data


class Validated(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
