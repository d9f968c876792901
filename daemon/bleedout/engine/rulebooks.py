"""Rule files and options, as the Rules window uploads, downloads and tries them."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from bleedout.engine.protocol import Asks, Chances, Problem, Rulebook, RuleFiles
from bleedout.engine.world_rules import ShippedTables
from bleedout.rules.cards import Text
from bleedout.rules.figure import Helper, Sheet
from bleedout.rules.model import Id, Model
from bleedout.rules.tables import Table


class CheckRuleFile(Asks):
    """An uploaded file in base64, and those that the world already has."""

    type: Literal["check_rule_file"] = "check_rule_file"
    file: str
    files: RuleFiles = Field(default_factory=dict)


class AboutRules(Asks):
    ruleset: Id
    options: dict[Id, JsonValue] = Field(default_factory=dict)
    files: RuleFiles = Field(default_factory=dict)


class ExportRuleFile(AboutRules):
    type: Literal["export_rule_file"] = "export_rule_file"


class Member(Model):
    """One of the party, as one who might fall and as one who might help."""

    sheet: Sheet
    helper: Helper


class TryRules(AboutRules):
    type: Literal["try_rules"] = "try_rules"
    tables: dict[Id, Table] = Field(default_factory=dict)
    party: Annotated[tuple[Member, ...], Field(max_length=12)] = ()


class RuleFileChecked(Asks):
    type: Literal["rule_file_checked"] = "rule_file_checked"
    rulebook: Rulebook
    # The text to store.
    source: str


class RuleFileExported(Asks):
    type: Literal["rule_file_exported"] = "rule_file_exported"
    # What to call the file.
    name: str
    source: str


class RulesTried(Asks):
    type: Literal["rules_tried"] = "rules_tried"
    # By option. With any fault there are no sentences and no chances.
    faults: dict[str, str]
    sentences: tuple[Text, ...] = ()
    # Of living through a fall, for each of the party in order.
    chances: tuple[Chances, ...] = ()


RulebookRequest = CheckRuleFile | ExportRuleFile | TryRules
RulebookReply = RuleFileChecked | RuleFileExported | RulesTried


def answer(message: RulebookRequest, shipped: ShippedTables) -> RulebookReply:
    raise Problem("rule_file", "This daemon reads no rule files.")
