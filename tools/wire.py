"""Prints the wire's JSON Schema, from which `wire.mjs` writes the module's types and checks."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import WithDefaultSchema

from bleedout.engine.events import Event, Inbox
from bleedout.engine.protocol import Forecast, Lead, Request, Resolved, RulesSet, Welcome
from bleedout.engine.rules_window import RulesWindowReply
from bleedout.model.figure import Helper

# The messages whose parts the module has types for.
Replies = Welcome | RulesSet | Lead | Resolved | Forecast | RulesWindowReply


class WithEveryDefault(GenerateJsonSchema):
    def get_default_value(self, schema: WithDefaultSchema) -> Any:
        factory: Any = schema.get("default_factory")
        return factory() if factory else super().get_default_value(schema)


def schema_of(kind: Any) -> dict[str, Any]:
    return TypeAdapter(kind).json_schema(schema_generator=WithEveryDefault)


def wire() -> dict[str, Any]:
    """A reply and a helper have every field. Elsewhere the module may leave out a default."""
    whole = schema_of(Replies | Helper)["$defs"].keys() - schema_of(Event)["$defs"].keys()
    schema = schema_of(Replies | Request)
    for name, model in schema["$defs"].items():
        if fields := model.get("properties"):
            needed = fields if name in whole else ("kind", *model.get("required", ()))
            model["required"] = [field for field in fields if field in needed]
    schema["$defs"]["Change"] = schema_of(Inbox)["items"]
    return schema


if __name__ == "__main__":
    print(json.dumps(wire()))
