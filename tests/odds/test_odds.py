"""Every figure that is shown, held against the real rules played over every fall of the dice."""

from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, permutations

import pytest

from bleedout.engine.protocol import AskForecast, Patient
from bleedout.model.cards import percent
from bleedout.model.data import to_json
from bleedout.model.dice import Source
from bleedout.odds.survival import survival
from bleedout.odds.tables import odds_tables
from bleedout.rules.ruleset import Moment
from tests.engine.game import Ally, Game, dying_grom, dying_lorens, outcomes, table_of

WAYS = {
    "Anyone": ((), False, 5),
    "Anyone + dose": ((), True, 4),
    "Physicker": (("physicker",), False, 4),
    "Physicker + dose": (("physicker",), True, 3),
    "Master": (("master",), False, 3),
    "Master + dose": (("master",), True, 2),
}


def tables(game):
    return odds_tables(game.rules.ruleset, game.rules.options, game.rules.tables)


def promised(game, ally=None):
    rules = game.rules.at(Moment(game.figure, game.sheet, game.turn, Source(None)))
    return survival(rules, ally and ally.as_helper())


def conditions(game, play):
    return outcomes(game, lambda *dice: (play(*dice), game.figure.condition)[1])


def rescue_chance(game, ally, dice, **values):
    """Five dice fall 7,776 ways, so each set of faces is played once and counted by its orders."""
    game.checks_replies = False
    state, doses, ways = game.state, ally.doses, 0
    for faces in combinations_with_replacement(range(1, 7), dice):
        game.rescue(ally, *faces, **values)
        ways += len(set(permutations(faces))) * (game.figure.condition == "stable")
        game.state, ally.doses = state, doses
    return Fraction(ways, 6**dice)


def chance_to_live(game, ally=None):
    """Plays to the end, with the ally trying in each turn."""
    results, known = {}, {}

    def after(step):
        def play(*dice):
            step(*dice)
            key = (to_json(game.figure), game.turn)
            results[key] = game.result
            return key

        return outcomes(game, play).items()

    def lives(key):
        if key not in known:
            game.result, game.state, game.turn = results[key], results[key].state, key[1]
            known[key] = from_here()
        return known[key]

    def may_try():
        offer = game.offer("rescue")
        return ally and not offer.blocked and ally.facts["uuid"] not in offer.help.tried

    def from_here():
        if game.figure.condition != "dying":
            return Fraction(game.figure.condition != "dead")
        step = partial(game.rescue, ally) if may_try() else game.end_turn
        return sum(chance * lives(key) for key, chance in after(step))

    return from_here()


class TestNewDeathAndDying:
    def test_st_13_survives_a_wound_181_times_in_216(self):
        game = Game("tft")
        found = conditions(game, lambda *dice: game.hit(19, *dice))
        assert (found["stable"], 1 - found["dead"]) == (Fraction(10, 216), Fraction(181, 216))

    def test_iq_8_saves_a_life_56_times_in_7776_or_70_in_1296_with_a_dose(self):
        game, ally = dying_grom(), Ally(doses=1)
        assert rescue_chance(game, ally, 5) == Fraction(56, 7776)
        assert rescue_chance(game, ally, 4, dose=True) == Fraction(70, 1296)

    @pytest.mark.parametrize(("st", "automatic"), [(18, False), (17, True)])
    def test_the_wound_table_and_the_card(self, st, automatic):
        game = Game("tft", scores={"str": st}, automatic_results=automatic)
        found = conditions(game, lambda *dice: game.hit(14, *dice))
        assert tables(game)[0].rows[str(st)] == [found[c] for c in ("stable", "dying", "dead")]
        assert f"({percent(1 - found['dead'])})" in game.card

    @pytest.mark.parametrize(("iq", "automatic"), [(8, True)])
    def test_the_rescue_table_and_the_players_lookup(self, iq, automatic):
        game = dying_grom(automatic_results=automatic)
        ways, table = game.offer("rescue").help.ways, tables(game)[2]
        for column, (talents, dose, dice) in WAYS.items():
            found = rescue_chance(game, Ally(iq=iq, doses=1, talents=talents), dice, dose=dose)
            way = next(x for x in ways if (x.talent, x.dose) == (next(iter(talents), None), dose))
            assert (way.explain.values["dice"], way.odds[iq]) == (dice, percent(found))
            assert table.rows[str(iq)][table.columns.index(column)] == found

    @pytest.mark.parametrize(("waited", "tried"), [(0, False), (1, False), (1, True)])
    def test_the_chance_to_live_with_a_rescuer(self, waited, tried):
        game, ally = dying_grom(-8), Ally(iq=9, talents=("master",))
        if waited:
            game.end_turn()
        if tried:
            game.rescue(ally, 6, 6, 6)
        assert promised(game, ally) == chance_to_live(game, ally)

    def test_doses_are_counted_until_they_run_out(self):
        game = dying_grom(-6)
        fails = (1 - Fraction(70, 1296)) ** 2 * (1 - Fraction(56, 7776)) ** 3
        assert promised(game, Ally(doses=2)) == 1 - fails

    def test_the_depth_table_is_the_wound_followed_by_each_turns_attempt(self):
        game, table = Game("tft"), tables(Game("tft"))[1]
        wound = conditions(game, lambda *dice: game.hit(19, *dice))
        five_attempts = 1 - (1 - rescue_chance(dying_grom(), Ally(iq=10), 5)) ** 5
        expected = wound["stable"] + wound["dying"] * five_attempts
        assert table.rows["13"][table.columns.index("ST -6")] == expected


class TestDeathAndDismemberment:
    def test_a_fatal_wound_is_survived_unaided_124781_times_in_279936(self):
        found = sum(chance_to_live(dying_lorens(face)) for face in range(1, 7)) / 6
        assert found == tables(Game("glog"))[2].rows["+0"][0] == Fraction(124781, 279936)

    @pytest.mark.parametrize("option", ["each_round", "once", "never"])
    def test_the_fatal_wound_table_with_an_ally(self, option):
        games = [dying_lorens(n, scores={"con": 3}, self_stabilise=option) for n in range(1, 7)]
        found = sum(chance_to_live(game, Ally(iq=14)) for game in games) / 6
        table = tables(games[0])[2]
        assert table.rows["-2"][table.columns.index("INT 14")] == found

    @pytest.mark.parametrize("option", ["each_round", "once", "never"])
    @pytest.mark.parametrize(("waited", "tried"), [(0, True), (1, False), (2, True)])
    def test_the_chance_to_live_from_any_point(self, option, waited, tried):
        game, ally = dying_lorens(3, self_stabilise=option), Ally(iq=11)
        for turn in range(waited):
            game.end_turn(*[6] * (turn > 0 and option != "never"))
        if tried:
            game.rescue(ally, 20)
        assert promised(game, ally) == chance_to_live(game, ally)

    @pytest.mark.parametrize("tried", [False, True])
    def test_the_chance_to_live_of_a_figure_that_fell_under_other_rules(self, tried):
        game, ally = dying_grom(scores={"str": 13, "con": 3}), Ally(iq=11)
        game.use("glog")
        game.refresh()
        if tried:
            game.rescue(ally, 20)
        assert promised(game, ally) == chance_to_live(game, ally)

    @pytest.mark.parametrize("strictly", [False, True])
    @pytest.mark.parametrize("score", [3, 10, 17])
    def test_the_check_table_the_lookup_and_the_exertion_button(self, score, strictly):
        game = dying_lorens(strictly_under=strictly)
        lookup = game.offer("rescue").help.ways[0].odds
        saved = conditions(game, lambda *dice: game.rescue(Ally(iq=score), *dice))["stable"]
        game = Game("glog", scores={"con": score}, table=table_of(), strictly_under=strictly)
        game.override("set_death_dice", death_dice=1)
        note = game.offer("exert").note
        passed = conditions(game, lambda *dice: game.act("exert", *dice))["up"]
        assert (lookup[score], note.values["odds"]) == (percent(saved), percent(passed))
        assert tables(game)[3].rows[str(score)] == [passed, saved]

    @pytest.mark.parametrize(("held", "damage"), [(0, 20), (1, 16)])
    def test_the_injury_tables(self, held, damage):
        game = Game("glog", hp=50)
        game.override("set_death_dice", death_dice=held)
        found = conditions(game, lambda *dice: game.hit(damage, *dice, critical=True))
        shown = [t.rows[str(held)][t.columns.index(f"+{damage}")] for t in tables(game)[:2]]
        assert shown == [found["dead"], found["dying"]]


def test_the_forecast_names_the_best_rescuer_who_is_up():
    game = dying_lorens(2)
    allies = [Ally("Dim", 6), Ally("Keen", 16), Ally("Out", 18, condition="stable"), Ally("No", 0)]
    patient = Patient(state=game.state, sheet=game.sheet)
    asked = AskForecast(ref=0, patients=[patient], helpers=[ally.as_helper() for ally in allies])
    chances = game.ask(asked).chances[game.uuid]
    assert chances.rescuer == "Keen"
    assert chances.aided == percent(chance_to_live(game, allies[1]))
    assert chances.unaided == percent(chance_to_live(dying_lorens(2)))


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        ("0", "0%"),
        ("1", "100%"),
        ("1/99999", "<0.01%"),
        ("9999/10000", ">99.9%"),
        ("56/7776", "0.72%"),
    ],
)
def test_rounding_never_promises_a_certainty(chance, shown):
    assert percent(Fraction(chance)) == shown
