"""Dataclasses that pydantic checks whenever they are read from outside."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar, dataclass_transform

from pydantic import ConfigDict, TypeAdapter
from pydantic_core import to_json, to_jsonable_python

__all__ = ["Frozen", "Mutable", "from_data", "from_json", "to_data", "to_json", "without_defaults"]

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Frozen:
    """A subclass is a frozen dataclass."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    def __init_subclass__(cls, frozen: bool = True, kw_only: bool = False) -> None:
        dataclass(frozen=frozen, kw_only=kw_only)(cls)


@dataclass_transform(field_specifiers=(field,))
class Mutable:
    """A subclass is a dataclass, in which `[]` and `{}` are safe defaults."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        for name in cls.__annotations__:
            if isinstance(default := getattr(cls, name, None), list | dict | set):
                setattr(cls, name, field(default_factory=default.copy))
        dataclass(kw_only=kw_only)(cls)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_data(value: object) -> Any:
    """As the dicts and lists that its JSON would be read into."""
    return to_jsonable_python(value)


def without_defaults(value: Mutable) -> Any:
    kind: type = type(value)
    return _adapter(kind).dump_python(value, mode="json", exclude_defaults=True, warnings=False)


def from_json(kind: type[T], source: str | bytes) -> T:
    key: type = kind
    value: T = _adapter(key).validate_json(source)
    return value


def from_data(kind: type[T], data: object) -> T:
    return from_json(kind, to_json(data))
