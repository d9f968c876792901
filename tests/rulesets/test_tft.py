"""New Death and Dying, in the order of docs/rules.md."""

import pytest

from tests.engine.game import HELPER, Ally, Game, dying_grom, stable_grom

FAILS = (6, 6, 6, 6, 6)


def faces(count, total):
    return [total // count + (n < total % count) for n in range(count)]


class TestWounds:
    def test_a_figure_with_any_st_left_is_up_and_gets_no_card(self):
        game = Game("tft")
        game.hit(12)
        assert (game.now, game.result.card) == ((1, "up"), None)

    def test_exactly_zero_is_unconscious_with_no_roll_and_no_bleeding(self):
        game = Game("tft")
        game.hit(13)
        game.end_turn()
        game.end_turn()
        assert game.now == (0, "unconscious")

    @pytest.mark.parametrize(("hp", "options"), [(-10, {}), (-40, {}), (-3, {"death_at": -3})])
    def test_a_wound_down_to_the_limit_kills_with_no_roll(self, hp, options):
        game = Game("tft", **options)
        game.hit(13 - hp)
        assert game.now == (hp, "dead")

    @pytest.mark.parametrize(("hp", "options"), [(-9, {}), (-14, {"death_at": -15})])
    def test_a_wound_just_short_of_the_limit_gets_its_roll(self, hp, options):
        assert dying_grom(hp, **options).now == (hp, "dying")

    @pytest.mark.parametrize(
        ("total", "condition"),
        [(3, "stable"), (5, "stable"), (6, "dying"), (13, "dying"), (14, "dead")],
    )
    def test_below_zero_three_dice_are_rolled_against_full_st(self, total, condition):
        game = Game("tft")
        game.hit(19, *faces(3, total))
        assert game.now == (-6, condition)

    def test_five_is_stable_even_when_it_is_over_st(self):
        game = Game("tft", hp=3, scores={"str": 3})
        game.hit(4, 1, 2, 2)
        assert game.now == (-1, "stable")

    @pytest.mark.parametrize("fallen", [stable_grom, dying_grom])
    @pytest.mark.parametrize(("total", "after"), [(4, "stable"), (10, "dying"), (18, "dead")])
    def test_each_new_wound_rolls_whatever_the_condition(self, fallen, total, after):
        game = fallen(-4)
        game.hit(1, *faces(3, total))
        assert game.now == (-5, after)

    @pytest.mark.parametrize(("score", "after"), [("con", "dead"), ("max_hp", "dying")])
    def test_another_score_can_stand_for_st(self, score, after):
        game = Game("tft", scores={"str": 3, "con": 9}, st_score=score)
        game.hit(14, 3, 3, 4)
        assert game.now == (-1, after)

    def test_the_card_shows_the_dice_the_target_and_the_odds(self):
        assert "13 or less (83.8%): [3] [3] [4] = 10, passed" in dying_grom().card


class TestBleeding:
    def test_it_starts_after_the_turn_of_the_fall_and_kills_at_the_limit_with_no_roll(self):
        game, seen = dying_grom(-7), []
        for _ in range(4):
            game.end_turn()
            seen.append(game.now)
        assert seen == [(-7, "dying"), (-8, "dying"), (-9, "dying"), (-10, "dead")]

    def test_a_further_wound_gives_no_new_turn_of_grace(self):
        game = dying_grom(-4)
        game.end_turn()
        game.hit(1, 3, 3, 3)
        game.end_turn()
        assert game.now == (-6, "dying")

    def test_a_stable_figure_that_is_wounded_has_a_turn_of_grace(self):
        game = stable_grom(-4)
        game.end_turn()
        game.hit(1, 3, 3, 3)
        game.end_turn()
        assert game.now == (-5, "dying")

    def test_the_stable_do_not_bleed(self):
        game = stable_grom(-4)
        game.end_turn()
        game.end_turn()
        assert (game.now, game.result.view.ticking) == ((-4, "stable"), False)


class TestSavingALife:
    @pytest.mark.parametrize(
        ("talents", "dose", "dice"),
        [
            ((), False, 5),
            ((), True, 4),
            (("physicker",), False, 4),
            (("master",), False, 3),
            (("physicker", "master"), False, 3),
            (("physicker", "master"), True, 2),
        ],
    )
    @pytest.mark.parametrize(("total", "after"), [(8, "stable"), (9, "dying")])
    def test_talents_and_a_dose_take_dice_off_five_against_iq(
        self, talents, dose, dice, total, after
    ):
        game, ally = dying_grom(), Ally(doses=2, talents=talents)
        game.rescue(ally, *faces(dice, total), dose=dose)
        assert (game.now, ally.doses, ally.prone) == ((-6, after), 2 - dose, True)

    def test_a_dose_that_the_rescuer_lacks_is_refused_and_the_attempt_is_kept(self):
        game, ally = dying_grom(), Ally()
        assert game.rescue(ally, dose=True) == "tft.refused.noDose"
        game.rescue(ally, 1, 1, 1, 1, 1)
        assert game.now == (-6, "stable")

    def test_there_is_one_attempt_a_turn_whoever_makes_it(self):
        game = dying_grom()
        game.rescue(Ally(), *FAILS)
        assert game.offer("rescue").blocked
        assert game.rescue(Ally("Leech")) == "tft.refused.attemptUsed"
        game.end_turn()
        assert not game.offer("rescue").blocked

    def test_a_figure_that_falls_at_minus_six_gets_five_attempts(self):
        game, attempts = dying_grom(-6), 0
        while game.figure.condition == "dying":
            game.rescue(Ally(), *FAILS)
            game.end_turn()
            attempts += 1
        assert attempts == 5

    def test_a_player_out_of_reach_is_told_to_move(self):
        assert dying_grom().rescue(Ally(adjacent=False), by=HELPER) == "tft.refused.tooFar"

    @pytest.mark.parametrize(
        ("options", "click"), [({}, {}), ({"reach": "remind"}, {"by": HELPER})]
    )
    def test_the_gm_or_a_world_that_only_reminds_gets_a_note_instead(self, options, click):
        game = dying_grom(**options)
        game.rescue(Ally(adjacent=False), *FAILS, **click)
        assert "isn't beside Grom" in game.card

    def test_the_names_of_talents_and_doses_come_from_the_options(self):
        rules = Game("tft", physicker_names="Medic", master_names="Doc", dose_names="Kit").rules
        names = {"physicker": "Medic", "master": "Doc", "dose": "Kit"}
        assert rules.ruleset.item_names(rules.options) == names


class TestTravel:
    def test_each_day_on_horseback_is_a_plain_roll(self):
        game = stable_grom()
        game.act("ride", *faces(3, 13) * 3, days=3)
        assert game.now == (-4, "stable")

    def test_a_torn_wound_stops_the_journey_and_bleeds_after_a_turn_of_grace(self):
        game = stable_grom()
        game.end_turn()
        game.act("ride", *faces(3, 13), *faces(3, 14), days=9)
        game.end_turn()
        assert game.now == (-5, "dying")
        game.end_turn()
        assert game.now == (-6, "dying")

    def test_a_wound_torn_down_to_the_limit_kills(self):
        game = stable_grom(-9)
        game.act("ride", 6, 6, 6)
        assert game.now == (-10, "dead")

    @pytest.mark.parametrize(("total", "after"), [(13, (-4, "stable")), (14, (-5, "dying"))])
    def test_rough_handling_is_one_such_roll(self, total, after):
        game = stable_grom()
        game.act("jolt", *faces(3, total))
        assert game.now == after

    @pytest.mark.parametrize("action", ["ride", "jolt"])
    def test_it_is_only_for_the_stable(self, action):
        assert dying_grom().act(action) == Game("tft").act(action) == "tft.refused.notStable"

    @pytest.mark.parametrize("action", ["ride", "jolt"])
    def test_with_checks_off_nothing_is_rolled(self, action):
        game = stable_grom(travel_checks=False)
        game.act(action)
        assert game.now == (-4, "stable")

    def test_a_ride_renews_the_turns_attempt(self):
        game = dying_grom()
        game.rescue(Ally(), 1, 1, 1, 1, 1)
        game.act("ride", 6, 6, 6)
        game.rescue(Ally(), 1, 1, 1, 1, 1)
        assert game.now == (-7, "stable")


class TestHealing:
    @pytest.mark.parametrize(
        ("fallen", "amount", "after"),
        [
            (dying_grom, 3, (-1, "dying")),
            (stable_grom, 3, (-1, "stable")),
            (dying_grom, 4, (0, "unconscious")),
            (dying_grom, 5, (1, "up")),
            (stable_grom, 5, (1, "up")),
        ],
    )
    def test_the_condition_changes_only_from_zero_up(self, fallen, amount, after):
        game = fallen(-4)
        game.heal(amount)
        assert game.now == after

    @pytest.mark.parametrize(("amount", "after"), [(1, (-5, "stable")), (0, (-6, "dying"))])
    def test_a_world_can_let_any_healing_stabilise(self, amount, after):
        game = dying_grom(healing_stabilises=True)
        game.heal(amount)
        assert game.now == after


class TestFatigue:
    @pytest.mark.parametrize("hp", [0, -3, -30])
    def test_it_knocks_out_but_never_rolls_or_kills(self, hp):
        game = Game("tft")
        game.shift(hp - 13)
        game.end_turn()
        assert game.now == (hp, "unconscious")

    def test_it_does_not_finish_off_the_dying(self):
        game = dying_grom()
        game.shift(-8)
        assert game.now == (-14, "dying")

    def test_recovering_from_it_wakes(self):
        game = Game("tft")
        game.shift(-15)
        game.shift(3)
        assert game.now == (1, "up")


class TestAutomaticResults:
    @pytest.mark.parametrize(
        ("talents", "dose", "dice", "passes", "fails"),
        [
            (("master",), True, 2, 2, 12),
            (("master",), False, 3, 5, 16),
            ((), True, 4, 8, 20),
            ((), False, 5, 11, 24),
        ],
    )
    @pytest.mark.parametrize("automatic", [True, False])
    def test_they_decide_a_rescue_only_when_switched_on(
        self, talents, dose, dice, passes, fails, automatic
    ):
        def saves(iq, total):
            game = dying_grom(automatic_results=automatic)
            game.rescue(Ally(iq=iq, doses=1, talents=talents), *faces(dice, total), dose=dose)
            return game.figure.condition == "stable"

        assert (saves(1, passes), saves(1, passes + 1)) == (automatic, False)
        assert (saves(40, fails - 1), saves(40, fails)) == (True, not automatic)

    def test_they_apply_to_wounds_and_rides(self):
        game = stable_grom(scores={"str": 30}, automatic_results=True)
        game.act("ride", *faces(3, 16))
        assert game.now == (-5, "dying")
        game.hit(1, *faces(3, 16))
        assert game.now == (-6, "dead")


def test_a_rest_heals_what_the_gm_says_and_is_not_for_the_dying():
    game = stable_grom(-4)
    game.act("rest", hp=3)
    assert game.now == (-1, "stable")
    game.act("rest", hp=99)
    assert game.now == (13, "up")
    assert dying_grom().act("rest", hp=1) == "tft.refused.cannotRest"
