"""The module's types and words, held against the daemon and against its own code."""

import json
import re

import pytest
from pydantic import BaseModel

from bleedout.bundled import MODULE
from bleedout.engine import protocol, rules_window, state
from bleedout.model import cards, figure, questions, view
from bleedout.model.data import Frozen, Mutable
from bleedout.rulesets.catalogue import RULESETS

WORDS = json.loads((MODULE / "lang" / "en.json").read_bytes())["BLEEDOUT"]
WIRE = (MODULE / "scripts" / "core" / "protocol.d.ts").read_text(encoding="utf-8")
INTERFACES = re.findall(r"^    interface (\w+) \{\n(.*?)^    \}", WIRE, re.M | re.S)
MODELS = {
    name: model
    for module in (cards, figure, questions, view, state, protocol, rules_window)
    for name, model in vars(module).items()
    if isinstance(model, type) and issubclass(model, BaseModel | Frozen | Mutable)
}
SOURCES = [*MODULE.glob("scripts/**/*.js"), *MODULE.glob("templates/*.hbs")]


def fields_of(model):
    return model.model_fields if issubclass(model, BaseModel) else model.__dataclass_fields__


def has_words(key):
    node = WORDS
    for part in key.split("."):
        node = node.get(part, {}) if isinstance(node, dict) else {}
    return isinstance(node, str)


def test_the_modules_types_have_the_daemons_fields():
    assert len(INTERFACES) > 20
    for name, body in INTERFACES:
        assert set(re.findall(r"^      (\w+)\??:", body, re.M)) == set(fields_of(MODELS[name])), (
            name
        )


def test_every_key_in_the_module_has_words():
    code = "".join(file.read_text(encoding="utf-8") for file in SOURCES)
    keys = re.findall(r"""(?:\bt\(\s*"|["']BLEEDOUT\.)([\w.]+)["']""", code)
    keys += [f"refused.{key}" for key in re.findall(r'new Refusal\("(\w+)"', code)]
    assert len(keys) > 100
    assert [key for key in keys if not has_words(key)] == []


@pytest.mark.parametrize("ruleset", RULESETS.values())
def test_every_option_has_a_name_a_hint_and_its_choices(ruleset):
    for name, schema in ruleset.options_type.model_json_schema()["properties"].items():
        for part in ("name", "hint", *schema.get("enum", ())):
            key = f"option.{name}.{part}"
            assert ruleset.words.get(key) or has_words(f"{ruleset.id}.{key}"), key


def test_the_modules_logic_names_no_ruleset():
    quoted = re.compile("|".join(rf"""["'`]{name}["'`.]""" for name in RULESETS))
    logic = (file for file in SOURCES if not {"systems", "migrations.js"} & {*file.parts})
    assert [file.name for file in logic if quoted.search(file.read_text(encoding="utf-8"))] == []
