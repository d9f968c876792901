"""Odds counted from the rules themselves, held against sums worked out apart from them."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

from bleedout.engine.forecast import MOST_WORK, chances
from bleedout.engine.protocol import AskForecast, Patient
from bleedout.model.base import Validated
from bleedout.model.cards import percent, text
from bleedout.model.data import Mutable
from bleedout.model.figure import Dose, Figure, Helper, Sheet
from bleedout.model.questions import Refusal, tick
from bleedout.model.view import Action
from bleedout.odds import moves
from bleedout.odds.chain import least_chances
from bleedout.odds.fall import after_a_fall
from bleedout.odds.survival import NoOdds, survival
from bleedout.rules.chance import NO_DICE, Budget
from bleedout.rules.ruleset import Moment, Ruleset
from tests.engine.game import Ally, Game, dying_grom, dying_lorens
from tests.odds.formulas import formula


def rules_of(game):
    return game.rules.at(Moment(game.figure, game.sheet, game.turn, NO_DICE))


@pytest.mark.parametrize("automatic", [False, True])
@pytest.mark.parametrize("ally", [None, Ally(doses=2), Ally(iq=15, talents=("master",), doses=1)])
def test_the_count_matches_the_formula_of_tft(ally, automatic):
    game, helper = dying_grom(-7, automatic_results=automatic), ally and ally.as_helper()
    for step in (game.end_turn, lambda: game.rescue(Ally(), *[6] * 5), game.end_turn):
        assert survival(rules_of(game), helper) == formula(rules_of(game), helper)
        step()


@pytest.mark.parametrize("option", ["each_round", "once", "never"])
@pytest.mark.parametrize("ally", [None, Ally(iq=11)])
def test_the_count_matches_the_formula_of_glog(ally, option):
    game, helper = dying_lorens(3, self_stabilise=option), ally and ally.as_helper()
    for step in (game.end_turn, lambda: game.rescue(Ally(), 20), lambda: None):
        assert survival(rules_of(game), helper) == formula(rules_of(game), helper)
        step()


def crowd(count):
    """No two are alike."""
    talents = ((), ("physicker",), ("master",))
    allies = (
        Ally(f"A{n}", 5 + n % 4, doses=1 + n * 7 % 103, talents=talents[n % 3])
        for n in range(count)
    )
    return [ally.as_helper() for ally in allies]


def long_tft(**options):
    return dying_grom(-1, death_at=-100, **options)


def long_glog(**options):
    game = dying_lorens(**options)
    game.override("set_clock", rounds=99)
    game.override("set_death_dice", death_dice=100)
    return game


def glog_with_no_clock_yet(**options):
    game = dying_grom(scores={"str": 13, "con": 99})
    game.use("glog", **options)
    game.refresh()
    return game


@pytest.mark.parametrize(
    ("fall", "options"),
    [
        (long_tft, {}),
        (long_tft, {"automatic_results": True}),
        (long_glog, {}),
        (long_glog, {"self_stabilise": "once"}),
        (glog_with_no_clock_yet, {"self_stabilise": "never"}),
    ],
)
def test_the_longest_clock_and_the_largest_crowd_get_exact_odds(fall, options, monkeypatch):
    monkeypatch.setattr(moves, "MEMORY", type(moves.MEMORY)())
    game, helpers = fall(**options), crowd(100)
    asked = AskForecast(
        ref=0, patients=[Patient(state=game.state, sheet=game.sheet)], helpers=helpers
    )
    found, rules = game.ask(asked).chances[game.uuid], rules_of(game)
    promised = [formula(rules, helper) for helper in helpers]
    assert (found.why, found.aided) == (None, percent(max(promised)))
    assert [survival(rules, helper) for helper in helpers[:12]] == promised[:12]


def test_the_largest_party_gets_its_odds_in_the_rules_window(monkeypatch):
    monkeypatch.setattr(moves, "MEMORY", type(moves.MEMORY)())
    rules, work, helpers = Game("tft", death_at=-100).rules, Budget(MOST_WORK), crowd(12)
    for st in range(6, 18):
        sheet = Sheet(name="Grom", hp=st, max_hp=st, scores={"str": st})
        lives = after_a_fall(rules.ruleset, rules.options, rules.tables, sheet, work)
        assert chances(lives, helpers).why is None


class Depth(Mutable):
    depth: int = 0


class Slope(Ruleset[Validated, Depth]):
    """Each turn a d3 takes it a step up, or on 1 and 2 a step down. A dose is a step up."""

    id, notes_type, turn_notes = "toy", Depth, ()
    actions = (Action(name="rescue", label=text("toy.aid"), by="helper", blanks=(tick("dose"),)),)

    def end_turn(self):
        self._step(-1 if self.roll("slope", 1, 3, text("toy.roll")).total == 3 else 1)

    def rescue(self, dose):
        if not (dose and self.rescuer().dose):
            raise Refusal("toy.noDose")
        self.moment.dose_spent = True
        self._step(-1)

    def _step(self, step):
        self.notes.depth += step
        if self.notes.depth in (-2, self.score("con")):
            self.figure.condition = "stable" if step < 0 else "dead"


def on_a_slope(ruleset=Slope, **scores):
    sheet = Sheet(name="Grom", hp=0, max_hp=5, scores=scores)
    return ruleset(Moment(Figure(hp=0, condition="dying"), sheet, 7, NO_DICE), Validated(), {})


def with_doses(count):
    return Helper(uuid="ally", name="Ally", dose=Dose(item="dose", name="Dose", carried=count))


@pytest.mark.parametrize("bottom", [1, 3, 40])
def test_a_rule_that_loops_is_solved_exactly(bottom):
    """It is the gambler's ruin."""
    assert survival(on_a_slope(con=bottom), None) == F(2**bottom - 1, 2 ** (bottom + 2) - 1)


def test_a_helper_in_a_loop_spends_doses_wisely():
    """Kept for the last step it would give 3/7. Spent at once, the walk starts a step higher."""
    assert survival(on_a_slope(con=2), with_doses(1)) == F(7, 15)


def test_going_round_in_a_circle_is_no_way_out_but_a_second_try_is():
    ways = {
        "stalled": [{"dead": F(1)}, {"stalled": F(1)}],
        "retries": [{"dead": F(1)}, {"retries": F(1, 2), "safe": F(1, 3), "dead": F(1, 6)}],
        "safe": [{}],
    }
    found = [least_chances(start, "dead", ways.get, Budget())[start] for start in ways]
    assert found == [1, F(1, 3), 0]


def test_a_figure_that_nothing_ever_kills_lives():
    assert survival(on_a_slope(type("Idle", (Ruleset,), {"id": "toy"})), None) == 1


def test_a_missing_score_is_named_and_not_guessed():
    with pytest.raises(NoOdds) as caught:
        survival(on_a_slope(), None)
    assert caught.value.reason == text("odds.needs", what=text("score.con"))


def test_a_rule_that_is_too_large_says_so_whatever_is_remembered(monkeypatch):
    monkeypatch.setattr(moves, "MOST_STEPS", 200)
    for _ in range(3):
        with pytest.raises(NoOdds, match=r"odds\.tooLarge"):
            survival(on_a_slope(con=77), None)


def test_counting_leaves_the_figure_as_it_was_and_plays_nothing_twice(monkeypatch):
    rules = on_a_slope(con=4)
    rules.notes.depth = 1
    before, first = replace(rules.figure), survival(rules, None)
    monkeypatch.delattr(Slope, "_step")
    assert (survival(rules, None), rules.figure, rules.notes.depth) == (first, before, 1)


def test_memory_has_a_limit(monkeypatch):
    monkeypatch.setattr(moves, "MOST_BYTES_REMEMBERED", 10_000)
    assert survival(on_a_slope(con=30), None) == F(2**30 - 1, 2**32 - 1)
    assert len(moves.MEMORY.entries) < 20
