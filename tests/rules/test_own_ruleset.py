"""A contributor's subclass of `Ruleset` gets dice, notes and undo with no more code."""

from dataclasses import replace

from bleedout.model.base import Count, Validated
from bleedout.model.cards import text
from bleedout.model.data import Mutable
from bleedout.rules.ruleset import Ruleset
from bleedout.rulesets.catalogue import RULESETS
from tests.server.wire import blow, event, undo


class Options(Validated):
    strikes: int = 3


class Notes(Mutable):
    strikes: Count = 0


class Strikes(Ruleset[Options, Notes]):
    id = "strikes"
    options_type = Options
    notes_type = Notes

    def end_turn(self):
        if self.figure.condition == "dying":
            self.notes.strikes += self.roll("save", 1, 6, text("strikes.save"), "owner").total
            if self.notes.strikes >= self.options.strikes:
                self.figure.condition = "dead"

    def view(self):
        return replace(super().view(), ticking=self.figure.condition == "dying")


def test_it_is_offered_played_and_undone(host, monkeypatch):
    monkeypatch.setitem(RULESETS, "strikes", Strikes)
    assert "strikes" in [book["id"] for book in host.tab().welcome["rulesets"]]
    tab = host.leader(ruleset="strikes", options={"strikes": 1})
    dying = tab.state_after(blow(13))
    dead = tab.state_after(event(dying, kind="end_turn", id="tick"))
    assert (dead["figure"]["condition"], host.thrown) == ("dead", 1)
    assert tab.state_after(undo(dead))["figure"] == dying["figure"]
