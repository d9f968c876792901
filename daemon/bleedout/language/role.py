"""What the objects that play a rule file have in common: one figure, in one event."""

from bleedout.language.format import RuleFile
from bleedout.language.notes import Notes
from bleedout.model.base import Validated
from bleedout.rules.statuses import HoldsStatuses


class Role:
    def __init__(self, ruleset: HoldsStatuses[Validated, Notes], file: RuleFile) -> None:
        self.ruleset, self.file = ruleset, file
        self.moment, self.figure, self.options = ruleset.moment, ruleset.figure, ruleset.options

    @property
    def notes(self) -> Notes:
        return self.ruleset.notes
