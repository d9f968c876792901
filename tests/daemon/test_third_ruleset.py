"""A new ruleset is one class and a line in the catalogue."""

from fractions import Fraction

import pytest

from bleedout.rules.cards import text
from bleedout.rules.catalogue import RULESETS
from bleedout.rules.model import Model
from bleedout.rules.plain import Mutable
from bleedout.rules.ruleset import COMMON_ACTIONS, Ruleset
from bleedout.rules.view import Action, View
from tests.daemon.wire import blow, event, undo


class Options(Model):
    strikes: int = 3


class Notes(Mutable, omit_defaults=True):
    strikes: int = 0


class Strikes(Ruleset[Options, Notes]):
    id = "toy"
    options_type, notes_type = Options, Notes
    actions = (Action(name="pray", label=text("toy.pray"), by="owner"), *COMMON_ACTIONS)

    def wound(self, blow):
        self.shift(self.figure.hp - blow.amount)
        if self.figure.hp <= 0:
            self.figure.condition = "dying"

    def heal(self, cure):
        self.shift(self.healed(self.figure.hp, cure.amount))

    def shift(self, hp):
        self.figure.hp = hp

    def end_turn(self):
        self.notes.strikes += self.roll("save", 1, 20, text("toy.save")).total < 10
        if self.notes.strikes >= self.options.strikes:
            self.figure.condition = "dead"

    def pray(self):
        self.stabilised()

    def stabilised(self):
        self.figure.condition = "stable"

    def take_over(self):
        self.notes = Notes()

    def view(self):
        return View(ticking=self.figure.condition == "dying")

    def survival(self, helper):
        return Fraction(1, 2)

    def vitals(self, doses):
        return {}

    @classmethod
    def odds_tables(cls, options, tables):
        return []


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setitem(RULESETS, "toy", Strikes)


def test_it_gets_options_actions_dice_and_undo_from_the_same_server(host):
    tab = host.leader(ruleset="toy", options={"strikes": 1})
    assert "strikes" in tab.welcome["rulebooks"][-1]["options_schema"]["properties"]
    tick = event(tab.state_after(blow()), kind="end_turn", id="tick")
    dead = tab.state_after(tick)
    assert (tab.state_after(tick), host.thrown) == (dead, 1)
    assert (dead["figure"]["condition"], dead["figure"]["notes"]) == (
        "dead",
        {"toy": {"strikes": 1}},
    )
    back = tab.state_after(undo(dead))
    pray = event(
        back, kind="action", action="pray", id="p", by={"owner": True}, revision=back["revision"]
    )
    assert tab.state_after(pray)["figure"]["condition"] == "stable"
