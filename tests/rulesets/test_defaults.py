"""A ruleset in Python needs only the methods that are its own."""

from bleedout.engine.world_rules import ruleset_infos
from bleedout.model.cards import text
from bleedout.rules.ruleset import Ruleset
from bleedout.rulesets.catalogue import RULESETS
from tests.engine.game import Game


class Coin(Ruleset):
    id = "coin"
    words = {"name": "A coin", "toss": "The toss"}  # noqa: RUF012

    def own_turn(self):
        face = self.roll("toss", 1, 3, text("coin.toss")).total
        self.say("coin.toss")
        self.figure.condition = ("dead", "dying", "stable")[face - 1]


def test_one_method_gets_cards_odds_healing_and_undo(monkeypatch):
    monkeypatch.setitem(RULESETS, "coin", Coin)
    assert ruleset_infos()[-1].words["name"] == "A coin"
    game = Game("coin")
    game.hit(20)
    assert (game.now, game.result.view.own_turn) == ((0, "dying"), True)
    game.end_turn(2)
    assert game.card.splitlines()[1:] == ["The toss", "HP 0 of 13 | 50% to live unaided"]
    game.end_turn(1)
    game.undo()
    game.heal(3)
    assert game.now == (3, "up")
