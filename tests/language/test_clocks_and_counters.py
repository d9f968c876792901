"""A rule file's clock, timers and counters kill when they should, and only then."""

import pytest

from tests.engine.game import Ally, Game, own_rule

FALL = '[[on.fall]]\nbecome = "dying"\nset.rounds_left = 3\n'


class TestAClockSetToZero:
    @pytest.mark.parametrize(
        ("steps", "condition"),
        [
            ('[[on.healing]]\nbecome = "up"\nset.rounds_left = 0', "up"),
            ('[[on.healing]]\nbecome = "stable"\nset.rounds_left = 0', "stable"),
            ('[[on.healing]]\nbecome = "unconscious"\nset.rounds_left = 0', "unconscious"),
            ('[[on.healing]]\nset.rounds_left = 0\nthen = { become = "up" }', "up"),
            ('[[on.healing]]\nset.rounds_left = 0\n[[on.healing]]\nbecome = "up"', "up"),
            ('[[on.healing]]\nbecome = "up"\n[[on.up]]\nset.rounds_left = 0', "up"),
        ],
    )
    def test_it_is_stopped_for_a_figure_that_is_saved(self, steps, condition):
        game = own_rule(FALL + steps)
        game.hit(13)
        for _ in range(2):
            game.heal(2)
            assert (game.figure.condition, game.notes.rounds_left) == (condition, None)

    def test_it_has_run_out_for_one_that_is_still_dying(self):
        game = own_rule(FALL + "[[on.hit_while_down]]\nset.rounds_left = 0")
        game.hit(13)
        game.hit(1)
        assert game.now == (0, "dead")

    def test_an_allys_action_can_do_either(self):
        rescue = '[actions.rescue]\nname = "Cut"\ntest = "1d2 == 2"\nset.rounds_left = 0\n'
        for die, condition in ((2, "stable"), (1, "dead")):
            game = own_rule(FALL + rescue + 'pass = { become = "stable" }')
            game.hit(13)
            game.rescue(Ally(), die)
            assert game.now == (0, condition)


class TestTimers:
    def test_the_dead_count_the_rounds_of_a_status_for_the_dead_and_no_other(self):
        game = own_rule("""
            statuses.warm = { name = "Warm", while = "dead", then = { say = "Too late." } }
            statuses.dazed = { name = "Dazed" }
            on.fall = [{ gain = "dazed", rounds = 2 }, { become = "dead" }]
            on.dead = { gain = "warm", rounds = 10 }
        """)
        game.hit(13)
        for _ in range(11):
            assert game.result.view.ticking
            game.end_turn()
        assert "Too late." in game.card and not game.result.view.ticking
        assert [(each.name, each.rounds) for each in game.notes.statuses] == [("dazed", 3)]

    def fevered(self, each_time):
        game = own_rule(f"""
            statuses.fever = {{ name = "Fever", then = {{ gain = "fever", {each_time} }} }}
            on.blow = {{ gain = "fever", hours = 1 }}
        """)
        game.hit(1)
        return game

    def test_a_status_can_renew_itself_for_weeks(self):
        game = self.fevered('hours = 1, say = "The fever burns."')
        game.act("wait", days=21, minutes=20)
        assert (game.notes.statuses[0].minutes, game.card.count("burns")) == (40, 1)
        game = self.fevered('hours = 1, roll = "1d6"')
        game.act("wait", *[3] * 21 * 24, days=21)
        assert sum(bool(line.roll) for line in game.result.card.lines) == 21 * 24

    def test_a_span_that_holds_too_much_is_refused_whole(self):
        game = self.fevered("minutes = 1")
        assert game.act("wait", days=366) == "ruleFile.refused.longWait"


class TestExhaustionOnTheSheet:
    @pytest.fixture(params=["house", "own"])
    def game(self, request):
        if request.param == "house":
            return Game("house", status_on_fall="exhaustion", clock="3")
        return own_rule("""
            counters.exhaustion = { name = "Exhaustion" }
            on.fall = { become = "dying", add.exhaustion = 1 }
            on.healing = { become = "up" }
        """)

    def level(self, game, level=None):
        if level is not None:
            game.sheet = game.sheet.model_copy(update={"counters": {"exhaustion": level}})
        return game.result and game.result.view.counters["exhaustion"]

    def test_the_sixth_level_kills_and_there_is_no_seventh(self, game):
        self.level(game, 5)
        game.hit(13)
        assert (game.now, self.level(game, 6)) == ((0, "dead"), 6)
        assert "Exhaustion 6 is death" in game.card
        game.override("revive")
        game.refresh()
        assert game.now == (1, "up")
        game.hit(1)
        assert (game.now, self.level(game)) == ((0, "dead"), 6)

    def test_so_it_does_when_it_is_set_by_hand(self, game):
        self.level(game, 5)
        game.override("set_counter_exhaustion", count=9)
        assert (game.figure.condition, self.level(game, 6)) == ("dead", 6)
        game.undo()
        game.refresh()
        assert game.figure.condition == "dead"

    def test_but_not_when_the_rules_first_see_it(self, game):
        self.level(game, 6)
        game.refresh()
        assert game.now == (13, "up")

    def test_a_sheet_that_keeps_no_exhaustion_sets_no_limit(self, game):
        game.override("set_counter_exhaustion", count=7)
        assert (game.now, self.level(game)) == ((13, "up"), 7)


def test_an_ally_who_ends_a_danger_is_named_though_the_file_gives_no_title():
    game = own_rule("""
        statuses.bleeding = { name = "Bleeding", danger = true, then = { become = "dead" } }
        on.blow = { gain = "bleeding", hours = 1 }
        actions.rescue = { name = "Sew", if = "bleeding", test = "d2 > 1", pass.end = "bleeding" }
    """)
    game.hit(1)
    game.rescue(Ally("Shuren"), 1)
    assert game.card.startswith("Shuren fails to save Grom")
    game.rescue(Ally(), 2)
    assert game.card.startswith("Brunka saves Grom")
