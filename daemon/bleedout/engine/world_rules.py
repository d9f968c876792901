"""One world's choice of ruleset, options and tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pydantic import ValidationError

from bleedout.engine.protocol import PROTOCOL, Problem, Rulebook, RulesSet, SetRules
from bleedout.rules.catalogue import RULESETS
from bleedout.rules.model import Model
from bleedout.rules.ruleset import AnyRuleset, Moment
from bleedout.rules.tables import Table
from bleedout.rules.validation import complaint, nearest

ShippedTables = Callable[[str], Table]


@dataclass(frozen=True)
class WorldRules:
    ruleset: type[AnyRuleset] | None
    options: Model
    tables: Mapping[str, Table]
    stamp: str
    people_roll: bool

    @classmethod
    def read(cls, message: SetRules, shipped: ShippedTables) -> "WorldRules":
        people_roll = message.rolls == "owner"
        if message.ruleset is None:
            return cls(None, Model(), {}, message.stamp, people_roll)
        ruleset = find_ruleset(message.ruleset)
        try:
            options = ruleset.options_type.model_validate(message.options, strict=True)
        except ValidationError as error:
            cause = complaint(error, ruleset.options_type.model_fields)
            raise Problem("rules", f"options.{cause}") from None
        if unknown := message.tables.keys() - set(ruleset.table_names):
            raise Problem("rules", f"{ruleset.id} has no table called {min(unknown)!r}.")
        names = ruleset.table_names if ruleset.ships_tables else message.tables
        tables = {name: message.tables.get(name) or shipped(name) for name in names}
        return cls(ruleset, options, tables, message.stamp, people_roll)

    def receipt(self, ref: int) -> RulesSet:
        names = self.ruleset.item_names(self.options) if self.ruleset else {}
        return RulesSet(ref=ref, item_names=names)

    def at(self, moment: Moment) -> AnyRuleset:
        if self.ruleset is None:
            raise Problem("rules", "This world's rules are switched off.")
        try:
            return self.ruleset(moment, self.options, self.tables)
        except ValidationError as error:
            raise Problem("state", f"state.figure.notes.{complaint(error)}") from None


def find_ruleset(name: str) -> type[AnyRuleset]:
    if name not in RULESETS:
        known = ", ".join(RULESETS)
        raise Problem("rules", f"ruleset: {name!r} is not one of {known}.{nearest(name, RULESETS)}")
    return RULESETS[name]


def rulebooks(protocol: int = PROTOCOL) -> tuple[Rulebook, ...]:
    """A module of protocol 1 can't show a ruleset's own words, so it gets none that has some."""
    return tuple(rulebook(each) for each in RULESETS.values() if protocol > 1 or not each.words)


def rulebook(ruleset: type[AnyRuleset]) -> Rulebook:
    return Rulebook(
        id=ruleset.id,
        options_schema=ruleset.options_type.model_json_schema(),
        actions=ruleset.actions,
        hit_blanks=ruleset.hit_blanks,
        healing_blanks=ruleset.healing_blanks,
        tables=ruleset.table_names,
        home_systems=ruleset.home_systems,
        offered_on=ruleset.offered_on,
        ships_tables=ruleset.ships_tables,
        words=dict(ruleset.words),
        scores=ruleset.declared_scores(),
        counters=ruleset.counters,
        downloadable=ruleset.source is not None,
    )
