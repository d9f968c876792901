"""Replies for the 1.0.0 module, which can show only the words that it was released with."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from bleedout.rules.cards import Text, text
from bleedout.rules.plain import from_data, to_data
from bleedout.storage.wording import say

# The module sends these back as they are. Of a state's words, only its question's are translated.
SENT_BACK = ("figure", "event")


@cache
def _known() -> dict[str, list[str]]:
    """Each key that the module has words for, with the values that those words need."""
    known: dict[str, list[str]] = json.loads(
        Path(__file__).with_name("protocol_1_keys.json").read_bytes()
    )
    return known


def translated(data: Any, names: Mapping[str, str]) -> Any:
    """A reply's JSON data, with newer texts written out in English."""
    if isinstance(data, list):
        return [translated(each, names) for each in data]
    if not isinstance(data, dict):
        return data
    if data.keys() == {"key", "values"}:
        return to_data(_text(from_data(Text, data), names))
    if "options_schema" in data and f"{data['id']}.name" in _known():
        data = _as_released(data)
    if isinstance(card := data.get("card"), dict):
        names = {"name": card["name"], "helper": card["helper"] or ""}
    return {key: v if key in SENT_BACK else translated(v, names) for key, v in data.items()}


def _text(words: Text, names: Mapping[str, str]) -> Text:
    needs = _known().get(words.key)
    if needs is not None and words.values.keys() >= set(needs):
        values = {k: _text(v, names) if isinstance(v, Text) else v for k, v in words.values.items()}
        return Text(words.key, values)
    english = say(words, names)
    # We have no words for it either. Whoever added its ruleset may have added them to the module.
    return words if english == words.key else text("asTyped", text=english)


def _as_released(book: dict[str, Any]) -> dict[str, Any]:
    """Leave out the newer actions, options and tables, whose words the module looks up itself."""
    known, ruleset, schema = _known(), book["id"], book["options_schema"]
    options = {
        name: option
        for name, option in schema["properties"].items()
        if f"{ruleset}.option.{name}.name" in known
    }
    return book | {
        "actions": [action for action in book["actions"] if action["label"]["key"] in known],
        "options_schema": schema | {"properties": options},
        "tables": [name for name in book["tables"] if f"{ruleset}.table.{name}" in known],
    }
