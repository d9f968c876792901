"""Offers and changed rolls, under any ruleset."""

import pytest

from bleedout.engine import events
from bleedout.model.cards import Line, text
from bleedout.model.questions import Choice
from bleedout.rules.offers import offer
from bleedout.rules.ruleset import Ruleset
from bleedout.rulesets.catalogue import RULESETS
from tests.engine.game import GM, OWNER, STRANGER, Ally, Game, dying_grom

REROLL = Choice(value="reroll", label=text("toy.reroll"))
SAM = events.Sender(owner=True, name="Sam")
ROBIN = events.Sender(gm=True, name="Robin")


class Toy(Ruleset):
    """On each own turn the dying die on a d20 under 10. Anyone with luck may reroll once."""

    id = "toy"

    def own_turn(self):
        passed = self._save("save")
        options = [REROLL] * bool(self.scores.get("luck"))
        if not passed and offer(self.moment, "luck", text("toy.ask"), options):
            passed = self._save("second")
        self.figure.condition = "dying" if passed else "dead"

    def _save(self, label):
        roll = self.roll(label, 1, 20, text("toy.save"))
        self.show(Line(text("toy.save"), roll, passed=roll.total >= 10))
        return roll.total >= 10


@pytest.fixture
def game(monkeypatch, no_odds):
    monkeypatch.setitem(RULESETS, "toy", Toy)
    game = Game("toy", scores={"luck": 1})
    game.hit(13)
    return game


def own_turn(game, *dice):
    return game.send(game.event(events.OwnTurn), dice)


def choose(game, value, *dice, by=OWNER):
    return game.answer(*dice, by=by, **{game.asked[1]: value})


def edit_sheet(game, **fields):
    game.sheet = game.sheet.model_copy(update=fields)


def change(game, *dice, by=ROBIN, ally=None, **values):
    click = game.click(
        events.Correct, game.state.undo.revision, by, values={"roll": True, **values}
    )
    return game.send(click, dice, ally=ally)


class TestOffers:
    @pytest.mark.parametrize(
        ("value", "dice", "condition"), [("reroll", [15], "dying"), ("no", [], "dead")]
    )
    def test_nothing_counts_until_the_owner_answers(self, game, value, dice, condition):
        own_turn(game, 3)
        assert (game.now, game.asked[0]) == ((0, "dying"), "owner")
        assert choose(game, value, by=STRANGER) == "refused.notYours"
        choose(game, value, *dice)
        assert (game.now, game.asked, game.result.card.thrown) == ((0, condition), None, 1)

    def test_with_nothing_to_offer_there_is_no_pause(self, game):
        edit_sheet(game, scores={})
        own_turn(game, 3)
        assert game.now == (0, "dead")

    def test_what_was_not_offered_cannot_be_taken(self, game):
        own_turn(game, 3)
        assert choose(game, "wish") == "badAnswer.choice"

    def test_one_that_can_no_longer_be_paid_for_is_refused_and_stays_open(self, game):
        own_turn(game, 3)
        edit_sheet(game, scores={})
        game.refresh()
        assert (choose(game, "reroll"), game.now) == ("badAnswer.cannotPay", (0, "dying"))
        choose(game, "no", by=GM)
        assert game.now == (0, "dead")

    @pytest.mark.parametrize(
        ("habit", "dice", "condition"), [("always", [3, 15], "dying"), ("never", [3], "dead")]
    )
    def test_an_owner_can_have_it_always_or_never_taken(self, game, habit, dice, condition):
        edit_sheet(game, habits={"reroll": habit})
        own_turn(game, *dice)
        assert (game.now, game.asked) == ((0, condition), None)

    def test_undo_takes_back_the_answer_and_keeps_the_die(self, game):
        own_turn(game, 3)
        choose(game, "no")
        game.undo()
        assert (game.now, game.asked[0]) == ((0, "dying"), "owner")
        choose(game, "reroll", 15)
        assert (game.now, game.state.had_turn, game.asked) == ((0, "dying"), True, None)

    @pytest.mark.parametrize("habit", ["always", "never"])
    def test_a_habit_never_answers_an_offer_that_a_person_has_been_asked(self, game, habit):
        own_turn(game, 3)
        choose(game, "no")
        edit_sheet(game, habits={"reroll": habit})
        game.undo()
        assert "- reroll:" in game.card
        choose(game, "reroll", 15)
        assert (game.now, game.asked) == ((0, "dying"), None)


class TestChangedRolls:
    def test_an_owner_adds_advantage_and_dice_with_one_press(self, game):
        game.use("toy", rolls="owner")
        own_turn(game)
        assert game.answer(by=SAM, dice0="roll", bonus="lots") == "badAnswer.bonus"
        game.answer(2, 7, 2, by=SAM, dice0="roll", edge=1, bonus="1d4 + 1")
        roll = game.result.card.lines[-1].roll
        assert (roll.faces, roll.dropped, roll.total, game.now) == ((7,), (2,), 10, (0, "dying"))
        assert "Sam added advantage" in game.card
        assert "[7] (dropped 2) +3 = 10" in game.card

    @pytest.mark.parametrize(
        ("values", "dice"), [({"bonus": "7"}, []), ({"edge": 1}, [12]), ({"again": True}, [12])]
    )
    def test_the_gm_changes_a_fatal_roll_and_the_turn_is_played_once(self, game, values, dice):
        edit_sheet(game, scores={})
        own_turn(game, 3)
        assert change(game, by=OWNER, **values) == "refused.gmOnly"
        change(game, *dice, **values)
        assert (game.now, game.state.turn, game.state.had_turn) == ((0, "dying"), 0, True)
        assert "Robin" in game.card

    def test_a_changed_roll_that_still_fails_is_offered_afresh(self, game):
        edit_sheet(game, scores={})
        own_turn(game, 3)
        edit_sheet(game, scores={"luck": 1})
        change(game, bonus="1")
        assert (game.now, game.asked[0]) == ((0, "dying"), "owner")

    def test_where_low_is_good_a_change_is_in_the_rollers_favour(self):
        game = Game("tft")
        game.hit(15, 5, 5, 5)
        change(game, bonus="2")
        assert game.now == (-2, "dying")
        change(game, 1, 1, 2, edge=1)
        assert game.now == (-2, "stable")

    def test_a_rescue_with_its_last_dose_can_be_rolled_again_for_the_same_dose(self):
        game, ally = dying_grom(), Ally(doses=1)
        game.rescue(ally, 6, 6, 6, 6, dose=True)
        change(game, 1, 1, 1, 1, ally=ally, again=True)
        assert (game.now, ally.doses) == ((-6, "stable"), 0)

    def test_those_who_are_away_are_rolled_for(self, game):
        game.use("toy", rolls="owner")
        game.send(game.event(events.OwnTurn), [12], absent=("owner",))
        assert (game.asked, game.state.had_turn) == (None, True)


@pytest.mark.parametrize(
    ("before", "thrown", "after", "more"),
    [({"save_dice": "1d4"}, (2, 1), {}, (15,)), ({}, (2,), {"save_dice": "1d4"}, (1, 15))],
)
def test_an_offer_can_be_taken_though_the_rolls_bonus_dice_have_changed(
    before, thrown, after, more
):
    game = Game("5e", hp=10)
    edit_sheet(game, dice=before)
    game.override("set_counter_inspiration", count=1)
    game.hit(10, critical=False)
    own_turn(game, *thrown)
    edit_sheet(game, dice=after)
    choose(game, "inspiration", *more)
    assert (game.asked, game.result.view.counters["successes"]) == (None, 1)
