"""What is true of a figure under these rules. Both the rules and the view ask."""

from bleedout.rules.statuses import HoldsStatuses
from bleedout.rulesets.glog import odds
from bleedout.rulesets.glog.notes import Notes
from bleedout.rulesets.glog.options import Options


class Facts(HoldsStatuses[Options, Notes]):
    def dead(self) -> bool:
        return self.figure.condition == "dead"

    def in_grace(self) -> bool:
        return self.notes.became_dying == self.moment.turn

    def tried(self) -> tuple[str, ...]:
        return self.notes.tried_by if self.notes.tried_in == self.moment.turn else ()

    def at_risk(self) -> bool:
        up = self.figure.condition == "up"
        return up and self.notes.death_dice > 0 and self.options.exertion_checks

    def must_check(self) -> bool:
        return self.at_risk() and self.notes.exerted != self.moment.turn

    def could_be_magical(self) -> bool:
        notes = self.notes
        return notes.unexplained_healing >= 2 and notes.death_dice > 0 and not self.dead()

    def _sheet_modifier(self) -> int | None:
        """The sheet's own CON modifier, moved by any CON lost that the sheet can't show yet."""
        shown, now = self.moment.sheet.scores, self.scores
        if "con_mod" not in shown or "con" not in shown:
            return shown.get("con_mod")
        return shown["con_mod"] + odds.con_modifier(now["con"]) - odds.con_modifier(shown["con"])
