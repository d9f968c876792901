"""The odds of `5e` with its features, held against a count of every face."""

from fractions import Fraction as F
from itertools import product
from random import Random

import pytest

from bleedout.engine import events
from bleedout.engine.forecast import MOST_WORK, chances
from bleedout.engine.preview import AskPreview
from bleedout.model.cards import percent, text
from bleedout.odds import moves
from bleedout.odds.fall import after_a_fall
from bleedout.odds.survival import survival
from bleedout.rules.chance import Budget
from tests.engine.game import Ally, Game
from tests.engine.test_offers import choose, edit_sheet, own_turn
from tests.odds.death_saves import check, lives
from tests.odds.test_choices import shown, standing, triage
from tests.odds.test_counted_odds import rules_of

TRACKS = ("inspiration", "death_ward", "relentless_endurance", "rage_uses")
BLESS_AND_BANE = (4, -4)
WORST = {"dice": (4, -4, 8), "lucky": 1, "inspiration": 1, "save_edge": -1, "save_min": 2}


@pytest.fixture(autouse=True)
def _nothing_remembered(monkeypatch):
    monkeypatch.setattr(moves, "MEMORY", type(moves.MEMORY)())


def hero(dice=(), old=False, **features):
    scores = {name: n for name, n in features.items() if name not in TRACKS}
    game = Game("5e", scores={"con": 10, "level": 11, **scores}, edition="2014" if old else "2024")
    formula = "".join(f"{'+' if sides > 0 else '-'}1d{abs(sides)}" for sides in dice).lstrip("+")
    counters = {name: n for name, n in features.items() if name in TRACKS}
    edit_sheet(game, counters=counters, dice={"save_dice": formula, "con_save_dice": formula})
    return game


def fallen(**features):
    game = hero(**features)
    game.hit(13, critical=False)
    return game


def through_a_fall(game, work=None):
    rules = game.rules
    return after_a_fall(rules.ruleset, rules.options, {}, game.sheet, work or Budget(MOST_WORK))


@pytest.mark.parametrize(
    ("feature", "chance"), [("lucky", F(4344166869, 6400000000)), ("inspiration", F(7697, 10000))]
)
def test_the_two_known_fractions(feature, chance):
    assert survival(rules_of(fallen(**{feature: 1})), None) == lives(**{feature: 1}) == chance


def combinations(count):
    settings = {
        "old": (False, True),
        "dice": ((), (4,), (-4,), BLESS_AND_BANE),
        **dict.fromkeys(("lucky", "defy_death", "periapt", "inspiration"), (0, 1)),
        "save_edge": (-1, 0, 1),
        "save_min": (1, 5),
        "save_bonus": (-2, 0),
    }
    every = [dict(zip(settings, each, strict=True)) for each in product(*settings.values())]
    return Random(5).sample([x for x in every if not (x["periapt"] and x["old"])], count)


@pytest.mark.parametrize("features", [WORST, {"old": True, "periapt": 1}, *combinations(16)])
def test_any_combination_is_exact_on_a_card_and_with_a_helper(features):
    game = fallen(**features)
    assert standing(game) == percent(lives(**features))
    assert survival(rules_of(game), None) == lives(**features)
    scores = {"medicine": -1, "medicine_edge": -1, "medicine_min": 2, "lucky": 1}
    ally = Ally(scores=scores, dice={"medicine_dice": "1d4"}).as_helper()
    aid = check(-1, 10, edge=-1, lucky=1, least=2, dice=(4,))
    assert survival(rules_of(game), ally, work=Budget(MOST_WORK)) == lives(aid, **features)


def test_what_may_stop_a_fall_counts_in_the_rules_window():
    rage = {"relentless_rage": 1, "rage_uses": 1, "con_save": 2, "lucky": 1}
    passes = check(2, 15, lucky=1, dice=BLESS_AND_BANE)
    otherwise = lives(dice=BLESS_AND_BANE, lucky=1)
    assert through_a_fall(hero(BLESS_AND_BANE, **rage))(None) == passes + (1 - passes) * otherwise
    for track in ("death_ward", "relentless_endurance"):
        assert through_a_fall(hero(**{track: 1}))(None) == 1


def test_an_inspired_party_of_six_gets_its_odds_in_the_rules_window():
    work = Budget(MOST_WORK)
    allies = [Ally(f"A{n}", scores={"medicine": n}).as_helper() for n in range(5)]
    party = [hero(BLESS_AND_BANE, inspiration=1, save_bonus=n) for n in range(5)]
    for game in (*party, hero(**WORST, relentless_rage=1)):
        assert chances(through_a_fall(game, work), allies).why is None


def test_spare_the_dying_saves_and_revivify_comes_too_late():
    game = fallen(party_revivify=1)
    cleric, priest = (Ally(scores={"medicine": -20, x: 1}) for x in ("spare_the_dying", "revivify"))
    assert (triage(game, cleric), triage(game, priest)) == (("59.5%", "100%"), ("59.5%", "59.5%"))
    own_turn(game, 1)
    game.hit(1, critical=False)
    assert (game.now, triage(game, priest)) == ((0, "dead"), ("0%", "0%"))


def test_inspirations_odds_know_which_dice_stay():
    """With two failures and two successes, this save is the last."""
    game = fallen(dice=(4,), inspiration=1, save_edge=-1)
    edit_sheet(game, counters={"inspiration": 1, "failures": 2, "successes": 2})
    own_turn(game, 3, 12, 2)
    assert shown(game) == {"inspiration": percent(F(13, 20)), "no": "0%"}


def test_each_way_to_stay_up_shows_what_the_next_would_add():
    game = fallen(relentless_rage=1, relentless_endurance=1, con_save=0)
    assert shown(game) == {"relentless_rage": "100%", "no": "100%"}
    choose(game, "relentless_rage", 9)
    assert shown(game) == {"relentless_endurance": "100%", "no": "59.5%"}


def test_the_old_inspiration_shows_its_odds_before_the_roll():
    game = fallen(old=True, inspiration=1)
    edit_sheet(game, counters={"inspiration": 1, "failures": 2, "successes": 2})
    own_turn(game)
    assert shown(game) == {"inspiration": percent(1 - F(9, 20) ** 2), "no": "55%"}


def test_a_long_backlog_of_the_worst_has_its_odds():
    game = fallen(**WORST)
    request = game.request(game.event(events.EndTurn), present=12, mode="backlog")
    [warning] = game.ask(AskPreview(ref=0, request=request, inbox=())).warnings[:1]
    assert warning == text("catchUp.risky", odds=percent(1 - lives(**WORST)))
