"""Reads a scenario file."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from bleedout.engine.protocol import Problem, SetRules
from bleedout.engine.world_rules import WorldRules, find_ruleset
from bleedout.model.decoding import NotText, decoded
from bleedout.model.table import Table
from bleedout.model.toml import TomlError, read_toml
from bleedout.model.validation import complaint
from bleedout.rules.ruleset import AnyRuleset
from bleedout.rulesets.catalogue import RULESETS
from bleedout.scenario import keys
from bleedout.scenario.figures import Character, read_figure, share_scores
from bleedout.scenario.keys import ScenarioError, at, checked
from bleedout.scenario.steps import Step, StepReader
from bleedout.scenario.table import DICE, read_table
from bleedout.storage.shipped import shipped

MAX_BYTES = 1024 * 1024
MAX_NAME = 100
MOST = {"figures": 100, "steps": 10_000}
DOCUMENT = {
    "format": keys.kind_of("1", lambda it: type(it) is int and it == 1, 1),
    "ruleset": keys.words(longest=1_000),
    "options": keys.table({}),
    "table": keys.list_of(dict, "rows, each in { }", None),
    "table_dice": DICE,
    "figures": keys.table(),
    "steps": keys.list_of(dict, "steps, each in { }"),
}
# Gives the ruleset for what a scenario names.
FindRuleset = Callable[[str], type[AnyRuleset]]


class Scenario:
    def __init__(self, data: bytes, find: FindRuleset = find_ruleset) -> None:
        document = _document(data)
        try:
            self.ruleset = find(document["ruleset"])
            self.rules_message = rules_message(
                self.ruleset, _options(document["options"]), self._tables(document)
            )
            self.rules = WorldRules.read(self.rules_message, shipped)
        except ValidationError as error:
            raise ScenarioError(complaint(error)) from None
        except Problem as error:
            raise ScenarioError(str(error)) from None
        self.figures = [self._figure(*each) for each in document["figures"].items()]
        share_scores(self.figures, self.ruleset)
        self.steps: list[Step] = []
        reader = StepReader(self.ruleset, document["figures"])
        for number, step in enumerate(document["steps"], 1):
            with at(f"step {number}: "):
                self.steps.append(reader.read(step))

    def _figure(self, name: str, written: object) -> Character:
        if not 0 < len(name) <= MAX_NAME:
            raise ScenarioError(f"figures: a name should have 1 to {MAX_NAME} characters.")
        if not isinstance(written, dict):
            raise ScenarioError(f"figures.{name}: should be a table such as {{ hp = 8 }}.")
        with at(f"figures.{name}."):
            return read_figure(name, written, self.ruleset)

    def _tables(self, document: Mapping[str, Any]) -> dict[str, Table]:
        rows, dice = document["table"], document["table_dice"]
        if rows is None and dice:
            raise ScenarioError("table_dice: there is no `table` to roll them on.")
        if rows is None:
            return {}
        if not self.ruleset.table_names:
            raise ScenarioError(f"table: the {self.ruleset.id} rules have no tables.")
        with at("table: "):
            return dict.fromkeys(self.ruleset.table_names, read_table(rows, dice))


def rules_message(
    ruleset: type[AnyRuleset], options: dict[str, Any], tables: dict[str, Table]
) -> SetRules:
    """What a world with these rules would send."""
    files = {ruleset.id: ruleset.source} if ruleset.source and ruleset.id not in RULESETS else {}
    return SetRules(
        ref=0, ruleset=ruleset.id, stamp="play", options=options, tables=tables, files=files
    )


def _document(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise ScenarioError("a scenario may be 1 MB at most.")
    try:
        document = checked(read_toml(decoded(data)), DOCUMENT)
    except (NotText, TomlError) as error:
        raise ScenarioError(str(error)) from None
    for key, most in MOST.items():
        if (count := len(document[key])) > most:
            raise ScenarioError(
                f"it has {count:,} {key}, and a scenario may have {most:,} at most."
            )
    return document


def _options(written: Mapping[str, Any]) -> dict[str, Any]:
    options = dict(written)
    # Every figure in a scenario is covered, so this option is only checked.
    if options.pop("covers", "players") not in ("players", "everyone"):
        raise ScenarioError('options.covers: should be "players" or "everyone".')
    return options
