"""The values that every event builds by the dozen.

As pydantic models they would cost more than the event's disk sync. So they are msgspec structs,
which are built unchecked, and pydantic checks them whenever they are read from outside.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NotRequired, TypeVar

import msgspec
from msgspec.structs import asdict, fields
from pydantic import ConfigDict, GetCoreSchemaHandler, TypeAdapter, with_config
from pydantic_core import CoreSchema, core_schema
from typing_extensions import TypedDict

T = TypeVar("T")

# `vars` is for the pydantic models among them, whose attributes are exactly their fields.
to_json = msgspec.json.Encoder(enc_hook=vars).encode
_validator: Callable[[type], Any] = cache(lambda kind: TypeAdapter(kind).validator)


def to_data(value: object) -> Any:
    """As the dicts and lists that its JSON would be read into."""
    return msgspec.json.decode(to_json(value))


def from_json(kind: type[T], source: str | bytes) -> T:
    value: T = _validator(kind).validate_json(source)
    return value


def from_data(kind: type[T], data: object) -> T:
    return from_json(kind, to_json(data))


class _Checked:
    __slots__ = ()

    @classmethod
    def __get_pydantic_core_schema__(
        cls: Any, _: object, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        built = core_schema.call_schema(handler.generate_schema(_as_typed_dict(cls)), cls)
        return core_schema.json_or_python_schema(
            built,
            core_schema.no_info_before_validator_function(
                lambda value: asdict(value) if isinstance(value, cls) else value, built
            ),
            serialization=core_schema.plain_serializer_function_ser_schema(to_data),
        )


class Plain(msgspec.Struct, _Checked, frozen=True):
    pass


class Mutable(msgspec.Struct, _Checked):
    pass


@cache
def _as_typed_dict(plain: type[msgspec.Struct]) -> Any:
    types = {f.name: f.type if f.required else NotRequired[f.type] for f in fields(plain)}
    shape = TypedDict(plain.__name__, types)  # type: ignore[misc]
    return with_config(ConfigDict(extra="forbid"))(shape)
