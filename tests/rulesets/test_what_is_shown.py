"""What cards and views say must be true, and must keep a secret countdown."""

from pathlib import Path

import pytest

from bleedout.engine.protocol import SetRules
from bleedout.engine.world_rules import WorldRules
from bleedout.storage.shipped import shipped
from bleedout.storage.wording import say
from tests.engine.game import HELPER, OWNER, Ally, Game, dying_grom, dying_lorens, table_of

HEALER = {"scores": {"heal": 1, "int": 10, "dex": 10, "wis": 10}}


def fallen(ruleset, *dice, amount=13, **rules):
    game = Game(ruleset, scores={"str": 13, "con": 9, "level": 3, "luck": 9}, **rules)
    game.hit(amount, *dice)
    return game


def in_the_open(game):
    """What is said to those who may not know the countdown."""
    card, names = game.result.card, {"name": "Grom", "helper": "Brunka"}
    lines = (*card.lines, *game.result.view.standing)
    return " ".join(say(line.text, names) for line in lines if not line.countdown)


def rescore(game, **scores):
    game.sheet = game.sheet.model_copy(update={"scores": game.sheet.scores | scores})
    game.refresh()


class TestTheCountdown:
    @pytest.mark.parametrize(
        ("fall", "each_turn"),
        [
            (lambda: dying_grom(-8), ()),
            (lambda: dying_lorens(clock=3), (6,)),
            (lambda: fallen("wwn"), ()),
            (lambda: fallen("dcc"), ()),
        ],
    )
    def test_it_is_the_number_of_turns_that_end_before_death(self, fall, each_turn):
        game = fall()
        turns = game.result.view.countdown.turns
        game.end_turn()
        for left in range(turns - 1, 0, -1):
            countdown = game.result.view.countdown
            assert (countdown.turns, countdown.short) == (left, str(left))
            game.end_turn(*each_turn)
        assert turns > 2
        assert (game.now[1], game.result.view.countdown) == ("dead", None)

    def test_with_no_clock_it_is_the_counter_that_kills(self):
        game = fallen("5e")
        game.hit(1, critical=True)
        countdown = game.result.view.countdown
        assert (countdown.short, countdown.turns, say(countdown.text)) == (
            "2/3", None, "Failures: 2"
        )  # fmt: skip

    @pytest.mark.parametrize("fall", [dying_grom, lambda: fallen("deaths_door", amount=19)])
    def test_the_depth_of_a_wound_or_a_healing_would_give_it_away(self, fall):
        game = fall()
        assert "19" in game.card and "19" not in in_the_open(game)
        game.heal(2)
        assert "healed for 2" in game.card
        assert game.figure.hp >= 0 or "2" not in in_the_open(game)

    def test_so_would_a_test_that_gets_harder_each_round(self):
        game = fallen("wwn")
        assert game.offer("rescue").countdown
        game.rescue(Ally(**HEALER), 1, 1)
        assert "Heal check" in game.card and "Heal check" not in in_the_open(game)

    def test_but_not_a_test_that_stays_the_same(self):
        game = fallen("5e")
        assert not game.offer("rescue").countdown
        game.rescue(Ally(**HEALER), 1)
        assert "Medicine" in in_the_open(game)


class TestTheWords:
    @pytest.mark.parametrize(
        ("st", "automatic", "target"), [(4, False, 5), (13, False, 13), (17, True, 15)]
    )
    def test_a_roll_names_the_highest_total_that_passes(self, st, automatic, target):
        game = Game("tft", hp=st, scores={"str": st}, automatic_results=automatic)
        game.hit(st + 1, 1, 1, 1)
        assert f"3/ST to survive: {target} or less" in game.card

    @pytest.mark.parametrize(
        ("fall", "dice"),
        [(dying_grom, (6,) * 5), (dying_lorens, (20,)), (lambda: fallen("5e"), (1,))],
    )
    def test_a_failed_rescue_names_the_rescuer(self, fall, dice):
        game = fall()
        game.rescue(Ally(**HEALER), *dice)
        assert game.card.startswith("Brunka fails to save Grom")

    def test_a_harmless_blow_is_no_injury(self):
        game = dying_lorens()
        game.use("glog", table=table_of(text="A near miss."))
        game.hit(1, 1, 1, 1)
        assert game.card.startswith("Grom is still dying")
        for row, title in (({}, "still standing"), ({"death_dice": 1}, "injured")):
            game = Game("glog", table=table_of(text="Ow.", **row))
            game.hit(13, 1)
            assert game.card.startswith(f"Grom is {title}")

    def test_a_test_of_the_allys_health_has_odds(self):
        source = Path(__file__).parents[2] / "daemon/bleedout/rulesets/5e.toml"
        file = source.read_text(encoding="utf-8").replace('id = "5e"', 'id = "toy"')
        file = file.replace("1d20 + ally_medicine_dice + ally_medicine >= 10", "1d100 <= ally_hp")
        game = Game("5e")
        chosen = SetRules(ref=0, ruleset="toy", stamp="toy", files={"toy": file})
        game.rules = WorldRules.read(chosen, shipped)
        game.hit(13)
        way = game.offer("rescue").help.ways[0]
        assert (way.bonus, way.odds[7], way.odds[64]) == ((("hp",),), "7%", "64%")


class TestAChangedSheet:
    def test_the_view_follows_with_no_card_and_nothing_to_undo(self):
        game = Game("glog", scores={"con": 13}, table=table_of(death_dice=1))
        game.hit(13, 1)
        undo = game.state.undo
        assert game.result.view.basis == {"con": 13, "max_hp": 13}
        rescore(game, con=10)
        assert "50% to pass" in say(game.offer("exert").note)
        assert (game.result.card, game.state.undo) == (None, undo)

    def test_an_open_question_follows_and_stays_open(self):
        game = Game("tft", rolls="owner")
        game.hit(17)
        rescore(game, str=10)
        assert "10 or less (50%)" in say(game.state.question.question.prompt)
        assert (game.result.card, game.result.retire) == (None, None)
        game.answer(by=OWNER, dice0=[4, 4, 3])
        assert game.now == (-4, "dead")


class TestOneClick:
    def test_it_chooses_and_rolls(self):
        game = dying_grom()
        game.use("tft", rolls="owner")
        game.rescue(Ally(), 1, 1, 1, 1, 1, by=HELPER, rollNow=True)
        assert (game.now[1], game.asked) == ("stable", None)

    def test_it_never_rolls_for_someone_else(self):
        game = dying_grom()
        game.override("stabilise")
        game.use("tft", rolls="owner")
        game.act("jolt", rollNow=True)
        assert game.asked == ("owner", "dice0")
