"""The module's words, held against the daemon and against its own code."""

import json
import re

import pytest

from bleedout.bundled import MODULE
from bleedout.rulesets.catalogue import RULESETS

WORDS = json.loads((MODULE / "lang" / "en.json").read_bytes())["BLEEDOUT"]
SOURCES = [*MODULE.glob("scripts/**/*.js"), *MODULE.glob("templates/*.hbs")]


def has_words(key):
    node = WORDS
    for part in key.split("."):
        node = node.get(part, {}) if isinstance(node, dict) else {}
    return isinstance(node, str)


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
    logic = (file for file in SOURCES if not {"systems", "migrations.js"} & set(file.parts))
    assert [file.name for file in logic if quoted.search(file.read_text(encoding="utf-8"))] == []
